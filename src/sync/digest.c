#include "sync/digest.h"

#include "base/checksummed.h"

#define KIND "bediv-digest"
#define MOST_COUNTED 1e18

static void put_counts(struct checksummed_writer *out, const struct trace_counts *counts,
                       size_t end)
{
    for (size_t branch = 0; branch < end; branch++) {
        struct abundance abundance = trace_counts_abundance(counts, branch);
        if (abundance.all > 0) {
            checksummed_put_word(out, branch + 1);
            checksummed_put_word(out, double_bits(abundance.all));
            checksummed_put_word(out, double_bits(abundance.valid));
        }
    }
    checksummed_put_word(out, 0);
}

void digest_add_case(struct digest *digest, uint64_t name, struct features features)
{
    if (!name || !features.count)
        return;
    uint32_t first = (uint32_t)digest->feature_count;
    for (size_t i = 0; i < features.count; i++)
        APPEND(digest->features, digest->feature_count, features.hits[i]);
    APPEND(digest->cases, digest->case_count,
           (struct digest_case){name, first, first + features.count, features.is_valid});
}

void digest_drop_case(struct digest *digest, uint64_t name)
{
    size_t i = digest->case_count;
    while (i && digest->cases[i - 1].name != name)
        i--;
    if (i)
        digest->cases[i - 1].name = 0;
}

static void put_cases(struct checksummed_writer *out, const struct digest *own)
{
    for (size_t i = 0; i < own->case_count; i++) {
        const struct digest_case *item = &own->cases[i];
        if (!item->name)
            continue;
        checksummed_put_word(out, (uint64_t)(item->end - item->first) << 1 | item->is_valid);
        checksummed_put_word(out, item->name);
        for (size_t n = item->first; n < item->end; n++)
            checksummed_put_half(out, own->features[n]);
    }
    checksummed_put_word(out, 0);
}

void digest_write(struct campaign_id campaign_id, const struct branches *branches,
                  const struct trace_counts *counts, const struct digest *own, FILE *stream)
{
    struct checksummed_writer *out = checksummed_write(stream, KIND, DIGEST_VERSION);
    checksummed_put_word(out, campaign_id.build);
    checksummed_put_word(out, campaign_id.property);
    const struct branch_range *range = NULL;
    for (size_t cursor = 0; (range = branches_next(branches, &cursor));) {
        if (!range->count)
            continue;
        checksummed_put_word(out, range->count);
        checksummed_put_word(out, range->key);
        checksummed_put_word(out, range->first);
    }
    checksummed_put_word(out, 0);
    put_counts(out, counts, branches_end(branches));
    put_cases(out, own);
    checksummed_finish(out);
}

/* ---- Reading ---- */

/* Where a module's branches start, for the writer and for the reader. */
struct mapped_module {
    uint32_t theirs, ours, count;
};

struct reader {
    struct checksummed_reader in;
    struct mapped_module modules[MODULE_LIMIT];
    size_t module_count;
};

static int by_their_start(const void *a, const void *b)
{
    const struct mapped_module *x = a;
    const struct mapped_module *y = b;
    return COMPARE(x->theirs, y->theirs);
}

static void take_modules(struct reader *reader, const struct branches *branches)
{
    size_t listed = 0;
    for (uint64_t count;
         (count = checksummed_take_word(&reader->in, listed < MODULE_LIMIT ? BRANCH_LIMIT : 0));
         listed++) {
        const struct branch_range *range =
            branches_find(branches, checksummed_take_word(&reader->in, UINT64_MAX));
        uint32_t first = (uint32_t)checksummed_take_word(&reader->in, BRANCH_LIMIT - count);
        if (range && range->count == count)
            reader->modules[reader->module_count++] =
                (struct mapped_module){first, range->first, range->count};
    }
    qsort(reader->modules, reader->module_count, sizeof *reader->modules, by_their_start);
}

static int compare_with_module(const void *key, const void *item)
{
    uint32_t branch = *(const uint32_t *)key;
    const struct mapped_module *module = item;
    return branch < module->theirs ? -1 : branch - module->theirs >= module->count;
}

static bool translate(const struct reader *reader, uint32_t *branch)
{
    const struct mapped_module *module =
        bsearch(branch, reader->modules, reader->module_count, sizeof *module, compare_with_module);
    if (module)
        *branch += module->ours - module->theirs;
    return module;
}

/* The bits of doubles that are not negative are in the order of their values. */
static float take_count(struct reader *reader)
{
    return (float)double_from_bits(checksummed_take_word(&reader->in, double_bits(MOST_COUNTED)));
}

static void take_counts(struct reader *reader, struct digest *digest)
{
    for (uint64_t number; (number = checksummed_take_word(&reader->in, BRANCH_LIMIT));) {
        struct digest_count count = {(uint32_t)number - 1, take_count(reader)};
        count.valid = take_count(reader);
        if (!translate(reader, &count.branch))
            continue;
        APPEND(digest->counts, digest->count_count, count);
    }
}

static void take_feature(struct reader *reader, struct digest *digest, struct digest_case *item)
{
    uint32_t hit = checksummed_take_half(&reader->in);
    uint32_t branch = hit_branch(hit);
    if (feature_is_objective(hit) || !translate(reader, &branch)) {
        item->has_more_features = true;
        return;
    }
    APPEND(digest->features, digest->feature_count, branch << 8 | hit_count(hit));
}

static void take_cases(struct reader *reader, struct digest *digest)
{
    for (uint64_t word; (word = checksummed_take_word(&reader->in, reader->in.rest.size));) {
        struct digest_case item = {checksummed_take_word(&reader->in, UINT64_MAX),
                                   (uint32_t)digest->feature_count, .is_valid = word & 1};
        for (uint64_t left = word >> 1; left && !reader->in.is_damaged; left--)
            take_feature(reader, digest, &item);
        item.end = (uint32_t)digest->feature_count;
        APPEND(digest->cases, digest->case_count, item);
    }
}

bool digest_parse(struct digest *digest, struct view file, struct campaign_id expected,
                  const struct branches *branches, struct error *error)
{
    struct reader reader = {0};
    *digest = (struct digest){0};
    if (!checksummed_read(&reader.in, file, KIND, DIGEST_VERSION, error))
        return false;
    uint64_t build = checksummed_take_word(&reader.in, UINT64_MAX);
    uint64_t property = checksummed_take_word(&reader.in, UINT64_MAX);
    if (!reader.in.is_damaged && (build != expected.build || property != expected.property))
        return error_set(error, "is of another %s",
                         build != expected.build ? "build of the harness" : "property");
    take_modules(&reader, branches);
    take_counts(&reader, digest);
    take_cases(&reader, digest);
    return (!reader.in.is_damaged && !reader.in.rest.size) || error_set(error, "is damaged");
}

void digest_free(struct digest *digest)
{
    free(digest->counts);
    free(digest->cases);
    free(digest->features);
    *digest = (struct digest){0};
}
