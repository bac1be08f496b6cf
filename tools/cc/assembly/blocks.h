/* The flow graph of a file of assembly. One block stands for all code outside: it leads to each
 * function and to each label whose address is taken, and whatever may leave its function leads to
 * it. That includes a call, which may throw or exit.
 *
 * The failing side of a sanitizer's check has no edges, so that the graph has the same branches
 * with the checks as without them. */
#ifndef BEDIV_CC_ASSEMBLY_BLOCKS_H
#define BEDIV_CC_ASSEMBLY_BLOCKS_H

#include "statements.h"

enum { BLOCK_OUTSIDE };
enum direction { BACKWARD, FORWARD };

struct block {
    size_t first, end; /* of its statements; a counter is the first instruction of its block */
    size_t function;   /* the statement that starts its function */
    struct neighbours {
        uint32_t *items;
        size_t count;
    } neighbours[2]; /* in each direction */
    bool is_failing;
    bool ends_in_check; /* it branches to a failing block */
};

struct blocks {
    struct statements statements;
    struct block *items;
    size_t count;
};

/* If `checks_trap`, any trap is taken for a failed check. */
struct blocks blocks_of(struct statements statements, bool checks_trap);
void blocks_free(struct blocks *blocks);

#endif
