/* The stored digest of each format. Its build is gone, so only a reader that poses as that build
 * gets past its head. The figures are those of the sample's branches.csv and corpus. */
#include "sync/digest.h"
#include "base/file.h"
#include "base/hash.h"
#include "unit.h"

#define SHARD "tests/samples/shards-1/a"
#define BUILD UINT64_C(0x16970d53abb36de7)
#define MODULE_KEY UINT64_C(0x2638a8b2b0ebcf8a)

enum { COUNTERS = 620, OTHER_COUNTERS = 128 };

static struct digest read_sample(const struct branches *branches)
{
    CLEANUP(text_free) struct text file = {0};
    struct digest digest;
    struct error error;
    assert_true(file_read(SHARD "/digest", DIGEST_MAX_SIZE, &file, &error));
    assert_true(digest_parse(&digest, text_view(&file),
                             (struct campaign_id){BUILD, hash_string("ifs", 0)}, branches, &error));
    return digest;
}

/* A case's name is the hash of its file. */
static void assert_names_its_file(uint64_t name)
{
    AUTO_FREE char *path = corpus_path(SHARD "/corpus", name);
    CLEANUP(text_free) struct text file = {0};
    assert_true(file_read(path, DIGEST_MAX_SIZE, &file, &(struct error){0}));
    assert_int_equal(hash_bytes(file.data, file.size, 0), name);
}

static void format_1_has_its_counts_cases_and_features(void **state)
{
    static const struct digest_count counts[] = {{0, 8, 8},   {604, 8, 8}, {605, 4, 4},
                                                 {606, 4, 4}, {607, 4, 4}, {608, 4, 4},
                                                 {609, 4, 4}, {610, 4, 4}};
    static const struct digest_case cases[] = {
        {0x7a3906388766ae38, 0, 5}, {0xe73abbdcb88202aa, 5, 6}, {0x50622df8b8cbdaed, 6, 8}};
    static const uint32_t features[] = {0, 604, 605, 607, 609, 606, 608, 610};
    struct branches branches = branches_create(&((struct rig *)*state)->shared);
    branches_reserve(&branches, 1, OTHER_COUNTERS, "");
    branches_reserve(&branches, MODULE_KEY, COUNTERS, "");
    CLEANUP(digest_free) struct digest digest = read_sample(&branches);

    assert_int_equal(digest.count_count, LENGTH(counts));
    for (size_t i = 0; i < LENGTH(counts); i++) {
        assert_int_equal(digest.counts[i].branch, OTHER_COUNTERS + counts[i].branch);
        assert_near(digest.counts[i].all, counts[i].all, 0);
        assert_near(digest.counts[i].valid, counts[i].valid, 0);
    }
    assert_int_equal(digest.case_count, LENGTH(cases));
    for (size_t i = 0; i < LENGTH(cases); i++) {
        assert_int_equal(digest.cases[i].name, cases[i].name);
        assert_names_its_file(digest.cases[i].name);
        assert_int_equal(digest.cases[i].first, cases[i].first);
        assert_int_equal(digest.cases[i].end, cases[i].end);
        assert_true(digest.cases[i].is_valid && !digest.cases[i].has_more_features);
    }
    assert_int_equal(digest.feature_count, LENGTH(features));
    for (size_t i = 0; i < LENGTH(features); i++) {
        assert_int_equal(hit_branch(digest.features[i]), OTHER_COUNTERS + features[i]);
        assert_int_equal(hit_count(digest.features[i]), 1);
    }
}

static void a_reader_without_the_module_gets_only_the_names(void **state)
{
    struct branches branches = branches_create(&((struct rig *)*state)->shared);
    CLEANUP(digest_free) struct digest digest = read_sample(&branches);
    assert_int_equal(digest.count_count + digest.feature_count, 0);
    assert_int_equal(digest.case_count, 3);
    for (size_t i = 0; i < digest.case_count; i++)
        assert_true(digest.cases[i].has_more_features);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIGGED(format_1_has_its_counts_cases_and_features),
        RIGGED(a_reader_without_the_module_gets_only_the_names),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
