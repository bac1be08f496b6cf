/* Chooses the comparisons whose operands are worth logging, and the constants to log with them.
 *
 * A compiler turns a switch into a tree of comparisons, jump tables and bit tests, and a range into
 * a subtraction and one comparison. A run passes only some of those, and their operands are not the
 * subject's own. So the first comparison stands for all that test the same value before the next
 * counter, and lists each constant that the value could have been. */
#ifndef BEDIV_CC_ASSEMBLY_SITES_H
#define BEDIV_CC_ASSEMBLY_SITES_H

#include "blocks.h"

struct site {
    size_t statement;
    uint64_t *cases; /* none if the instruction's own operands tell all */
    size_t case_count;
    uint64_t offset; /* what has been added to the value, where the instruction finds it */
    bool is_source;  /* that operand holds the value, and not the destination */
};

struct sites {
    struct site *items; /* in the order of their statements */
    size_t count;
};

struct sites sites_find(const struct blocks *blocks);
void sites_free(struct sites *sites);

#endif
