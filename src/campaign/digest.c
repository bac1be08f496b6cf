#include "campaign/digest.h"

#include "base/sealed.h"
#include "case/choice.h"

#include <stdlib.h>

#define KIND "bediv-digest"
#define MOST_COUNTED 1e18

static void put_counts(struct sealer *out, const struct census *census, size_t end)
{
    for (size_t branch = 0; branch < end; branch++) {
        struct abundance counts = census_abundance(census, branch);
        if (counts.all > 0) {
            sealer_put_word(out, branch + 1);
            sealer_put_word(out, double_bits(counts.all));
            sealer_put_word(out, double_bits(counts.valid));
        }
    }
    sealer_put_word(out, 0);
}

static void put_cases(struct sealer *out, const struct corpus *corpus)
{
    for (size_t i = 0; i < corpus->saved; i++) {
        struct claims claims = corpus_claims_of(corpus, i);
        if (!claims.count || !corpus->names[i])
            continue;
        sealer_put_word(out, (uint64_t)claims.count << 1 | claims.is_valid);
        sealer_put_word(out, corpus->names[i]);
        for (size_t n = 0; n < claims.count; n++)
            sealer_put_half(out, claims.hits[n]);
    }
    sealer_put_word(out, 0);
}

void digest_write(struct signature signature, const struct branches *branches,
                  const struct census *census, const struct corpus *corpus, FILE *stream)
{
    struct sealer *out = sealer_start(stream, KIND, DIGEST_VERSION);
    sealer_put_word(out, signature.build);
    sealer_put_word(out, signature.property);
    const struct branch_range *range = NULL;
    for (size_t cursor = 0; (range = branches_next(branches, &cursor));) {
        if (!range->count)
            continue;
        sealer_put_word(out, range->count);
        sealer_put_word(out, range->key);
        sealer_put_word(out, range->first);
    }
    sealer_put_word(out, 0);
    put_counts(out, census, branches_end(branches));
    put_cases(out, corpus);
    sealer_finish(out);
}

/* ---- Reading ---- */

/* Where a module's branches start, for the writer and for the reader. */
struct passage {
    uint32_t theirs, ours, count;
};

struct reader {
    struct unsealer in;
    struct passage passages[MODULE_LIMIT];
    size_t passage_count;
};

static int by_their_start(const void *a, const void *b)
{
    const struct passage *x = a;
    const struct passage *y = b;
    return (x->theirs > y->theirs) - (x->theirs < y->theirs);
}

static void take_modules(struct reader *reader, const struct branches *branches)
{
    size_t listed = 0;
    for (uint64_t count;
         (count = unsealer_take_word(&reader->in, listed < MODULE_LIMIT ? BRANCH_LIMIT : 0));
         listed++) {
        const struct branch_range *range =
            branches_find(branches, unsealer_take_word(&reader->in, UINT64_MAX));
        uint32_t first = (uint32_t)unsealer_take_word(&reader->in, BRANCH_LIMIT - count);
        if (range && range->count == count)
            reader->passages[reader->passage_count++] =
                (struct passage){first, range->first, range->count};
    }
    qsort(reader->passages, reader->passage_count, sizeof *reader->passages, by_their_start);
}

static int against_passage(const void *key, const void *item)
{
    uint32_t branch = *(const uint32_t *)key;
    const struct passage *passage = item;
    return branch < passage->theirs ? -1 : branch - passage->theirs >= passage->count;
}

static bool translate(const struct reader *reader, uint32_t *branch)
{
    const struct passage *passage =
        bsearch(branch, reader->passages, reader->passage_count, sizeof *passage, against_passage);
    if (passage)
        *branch += passage->ours - passage->theirs;
    return passage;
}

/* The bits of doubles that are not negative are in the order of their values. */
static float take_count(struct reader *reader)
{
    return (float)double_from_bits(unsealer_take_word(&reader->in, double_bits(MOST_COUNTED)));
}

static void take_counts(struct reader *reader, struct digest *digest)
{
    for (uint64_t number; (number = unsealer_take_word(&reader->in, BRANCH_LIMIT));) {
        struct digest_count count = {(uint32_t)number - 1, take_count(reader)};
        count.valid = take_count(reader);
        if (!translate(reader, &count.branch))
            continue;
        digest->counts = memory_grow(digest->counts, digest->count_count, sizeof count);
        digest->counts[digest->count_count++] = count;
    }
}

static void take_claim(struct reader *reader, struct digest *digest, struct digest_case *item)
{
    uint32_t hit = unsealer_take_half(&reader->in);
    uint32_t branch = hit_branch(hit);
    if (!translate(reader, &branch)) {
        item->claims_more = true;
        return;
    }
    digest->claims = memory_grow(digest->claims, digest->claim_count, sizeof hit);
    digest->claims[digest->claim_count++] = branch << 8 | hit_count(hit);
}

static void take_cases(struct reader *reader, struct digest *digest)
{
    for (uint64_t word; (word = unsealer_take_word(&reader->in, reader->in.rest.size));) {
        struct digest_case item = {unsealer_take_word(&reader->in, UINT64_MAX),
                                   (uint32_t)digest->claim_count, .is_valid = word & 1};
        for (uint64_t left = word >> 1; left && !reader->in.is_damaged; left--)
            take_claim(reader, digest, &item);
        item.end = (uint32_t)digest->claim_count;
        digest->cases = memory_grow(digest->cases, digest->case_count, sizeof item);
        digest->cases[digest->case_count++] = item;
    }
}

bool digest_parse(struct digest *digest, struct view file, struct signature expected,
                  const struct branches *branches, struct error *error)
{
    struct reader reader = {0};
    *digest = (struct digest){0};
    if (!unsealer_start(&reader.in, file, KIND, DIGEST_VERSION, error))
        return false;
    uint64_t build = unsealer_take_word(&reader.in, UINT64_MAX);
    uint64_t property = unsealer_take_word(&reader.in, UINT64_MAX);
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
    free(digest->claims);
    *digest = (struct digest){0};
}
