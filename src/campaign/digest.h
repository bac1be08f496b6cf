/* What a shard tells the others, in one file: each branch's counts, and for each case of its corpus
 * the coverage that it claims. So a reader opens only the cases that would be news to it.
 * docs/formats.md describes the file. */
#ifndef BEDIV_DIGEST_H
#define BEDIV_DIGEST_H

#include "base/lines.h"
#include "campaign/corpus.h"
#include "coverage/branches.h"
#include "diversity/census.h"

enum { DIGEST_VERSION = 1, DIGEST_MAX_SIZE = 256 << 20 };

/* Whose a digest is. */
struct signature {
    uint64_t build, property;
};

/* It lists the cases that have been saved. */
void digest_write(struct signature signature, const struct branches *branches,
                  const struct census *census, const struct corpus *corpus, FILE *stream);

/* Branches have the reader's numbers. Those of modules that it has not loaded are left out. */
struct digest {
    struct digest_count {
        uint32_t branch;
        float all, valid;
    } * counts;
    size_t count_count;
    struct digest_case {
        uint64_t name;
        uint32_t first, end;        /* its claims */
        bool is_valid, claims_more; /* than those, in such a module */
    } * cases;
    size_t case_count;
    uint32_t *claims;
    size_t claim_count;
};

/* Free the digest whatever the result. The error is the end of a sentence about the file. */
bool digest_parse(struct digest *digest, struct view file, struct signature expected,
                  const struct branches *branches, struct error *error);
void digest_free(struct digest *digest);

#endif
