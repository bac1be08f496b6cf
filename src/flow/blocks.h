/* The basic blocks of a module's instrumented functions, read from its file, with the branches that
 * each one counts.
 *
 * Many blocks have no counter, as the compilers drop those that others imply, and split a block
 * after its counter is in place. Such a block's *witnesses* are the branches whose hits show that
 * it has run: those of the blocks that it dominates or post-dominates. */
#ifndef BEDIV_FLOW_BLOCKS_H
#define BEDIV_FLOW_BLOCKS_H

#include "coverage/branches.h"
#include "flow/edges.h"

/* Its addresses are the file's own. */
struct block {
    uint32_t start, end;
    uint32_t last;     /* its last instruction */
    uint32_t function; /* that one's first block */
    bool is_dead_end;  /* it traps, or calls what never returns */
};

/* The blocks are in the order of their addresses. */
struct blocks {
    struct block *items;
    size_t count;
    uint32_t code_start;
    struct edges next, previous;
    struct edges calls, callers; /* to and from the first blocks of the functions that they name */
    struct edges branches;       /* to their indexes in the module */
    struct edges implies, implied_by; /* to and from blocks with no counter */
    uint32_t *dominator;
};

/* There are none if the file is not the module's, or is not x86-64 code. */
struct blocks blocks_read(const char *path, const struct branch_range *range);
void blocks_release(struct blocks *blocks);

/* The block that holds an address, or NO_NODE. */
uint32_t blocks_find(const struct blocks *blocks, uint64_t address);

/* As comparisons' sites are numbered (coverage/cmp_patch.h), but for the number of the object. */
enum { SITE_OFFSETS = 1 << 24 };
static inline uint32_t blocks_site_of(const struct blocks *blocks, uint32_t address)
{
    return (address - blocks->code_start) % SITE_OFFSETS;
}

/* Puts the nearest witnesses into `room`, and returns how many. A counter is its own block's. */
enum { MOST_WITNESSES = 64 };
size_t blocks_witnesses(const struct blocks *blocks, uint32_t block, uint32_t room[MOST_WITNESSES]);

/* Given a count for each branch, gives each block the highest of its witnesses', on the heap. */
double *blocks_spread(const struct blocks *blocks, const double *of_branch);

#endif
