/* Says which parts of a shrunk case do not matter to its failure. Shrinking leaves every part at
 * its simplest, so a reader cannot tell a 0 that must be 0 from one that could be anything.
 *
 * Each argument, part of one, span and draw is varied, the outer ones first, as Hypothesis does.
 * One valid run that does not fail in the same way shows that it matters. Those that are left are
 * then varied all at once, which is both the stronger claim and the cheaper, as each failure costs
 * a process. They are the *free* regions. */
#ifndef BEDIV_SHRINK_EXPLAIN_H
#define BEDIV_SHRINK_EXPLAIN_H

#include "shrink/shrink.h"

struct explanation {
    size_t runs; /* with all of them varied; each failed */
    size_t count;
    struct free_region {
        uint32_t first, end;
        uint32_t part; /* its number in the record, or 0 if it is made of listed draws */
    } regions[MOST_REGIONS];
};

/* The judge's record is that of the failing case, with its parts and draws listed. */
struct explanation explain_failure(struct judge *judge, const struct choices *failing);

#endif
