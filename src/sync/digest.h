/* What a shard tells the others, in one file: each branch's counts, and for each case of its corpus
 * its features. So a reader opens only the cases that would be new coverage to it.
 * docs/formats.md describes the file. */
#ifndef BEDIV_SYNC_DIGEST_H
#define BEDIV_SYNC_DIGEST_H

#include "base/error.h"
#include "base/view.h"
#include "corpus/corpus.h"
#include "coverage/branches.h"
#include "diversity/trace_counts.h"

enum { DIGEST_VERSION = 1, DIGEST_MAX_SIZE = 256 << 20 };

/* Whose a digest is. */
struct campaign_id {
    uint64_t build, property;
};

/* Branches have the reader's numbers. Those of modules that it has not loaded are left out. */
struct digest {
    struct digest_count {
        uint32_t branch;
        float all, valid;
    } * counts;
    size_t count_count;
    struct digest_case {
        uint64_t name;
        uint32_t first, end; /* its features */
        bool is_valid,
            has_more_features; /* than those: objectives, or in a module that is left out */
    } * cases;
    size_t case_count;
    uint32_t *features;
    size_t feature_count;
};

/* Lists a case that has been saved, unless it was lost or has no features. */
void digest_add_case(struct digest *digest, uint64_t name, struct features features);
void digest_drop_case(struct digest *digest, uint64_t name);

/* Of `own`, only the cases are written. */
void digest_write(struct campaign_id campaign_id, const struct branches *branches,
                  const struct trace_counts *counts, const struct digest *own, FILE *stream);

/* Free the digest whatever the result. The error is the end of a sentence about the file. */
bool digest_parse(struct digest *digest, struct view file, struct campaign_id expected,
                  const struct branches *branches, struct error *error);
void digest_free(struct digest *digest);

#endif
