/* Decodes the functions that have counters, and lists where their control goes. All addresses are
 * the file's own. */
#ifndef BEDIV_FLOW_TRANSFERS_H
#define BEDIV_FLOW_TRANSFERS_H

#include "flow/edges.h"
#include "flow/image.h"

/* What starts at an address. */
enum {
    MARK_INSTRUCTION = 1,
    MARK_BLOCK = 2,
    MARK_FUNCTION = 4,
    MARK_FUNCTION_END = 8, /* the first address after one */
    MARK_STOP = 16,        /* an instruction after which control does not run on */
    MARK_RETURNING = 32,   /* a function that may return */
    MARK_ENDLESS = 64,     /* a function that has no counter, and never returns */
    MARK_DEAD_END = 128,   /* a trap, or a call of what never returns */
};

struct transfers {
    uint32_t start, end; /* of the code */
    uint8_t *marks;      /* for each address from the start to the end */

    /* From an instruction to its target. To take a function's address counts as a call. */
    struct edge_list jumps, calls;
};

struct transfers transfers_find(const struct image *image, const uint32_t *counters, size_t count);
void transfers_free(struct transfers *transfers);

#endif
