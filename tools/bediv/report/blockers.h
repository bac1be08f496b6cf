/* A *blocker* is a condition that runs often reach, and from which one way has never been taken.
 * Behind it are the uncovered branches that this way leads to, through uncovered code and the
 * functions that it names. They are counted in lines, of which each branch on a line is an equal
 * part, so copies and the labels of a switch weigh little. What lies behind several blockers counts
 * only for the one with the most behind it, so that one routine does not fill the top places. */
#ifndef BEDIV_TOOL_REPORT_BLOCKERS_H
#define BEDIV_TOOL_REPORT_BLOCKERS_H

#include "report/breakdown.h"
#include "report/details.h"

enum { BLOCKER_FUNCTIONS = 3 };

struct source_place {
    char *file, *function; /* the file is as the breakdown has it */
    unsigned line;
};

struct blocker {
    struct source_place condition, target;
    double traces;                            /* that reach the condition */
    double lines;                             /* behind it */
    const char *functions[BLOCKER_FUNCTIONS]; /* with the most of those lines, or NULL */

    /* The operands that were last seen. There are several to compare with at a switch. */
    char *value;
    struct strings against;
    bool varies;
};

/* The zero value is empty. */
struct blockers {
    struct blocker *items; /* the most lines first */
    size_t count;
};

/* What one property knows besides its coverage. */
struct blocker_evidence {
    const struct details *details;
    const struct findings
        *findings; /* of this build: the runs that fail at one pass its condition */
};

/* The sites are those of the breakdown, and there is evidence for each property that they count. */
struct blockers blockers_find(const struct sites *sites, const struct breakdown *breakdown,
                              const struct blocker_evidence *evidence, size_t count);
void blockers_free(struct blockers *blockers);

#endif
