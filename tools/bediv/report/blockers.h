/* A *blocker* is a condition that runs often reach, and from which one way has never been taken.
 * Behind it are the uncovered branches that this way leads to, through uncovered code and direct
 * calls. A branch that lies behind several blockers counts for each in equal parts, so that a
 * shared routine for errors does not put them all first. */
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
    double branches;                          /* behind it */
    const char *functions[BLOCKER_FUNCTIONS]; /* the largest that were never entered, or NULL */

    /* The operands that were last seen. There are several to compare with at a switch. */
    char *value;
    struct strings against;
    bool varies;
};

/* The zero value is empty. */
struct blockers {
    struct blocker *items; /* the most branches first */
    size_t count;
};

/* The sites are those of a breakdown, and the details those of the properties that they count. */
struct blockers blockers_find(const struct sites *sites, const struct breakdown *breakdown,
                              const struct details *const *details, size_t details_count);
void blockers_free(struct blockers *blockers);

#endif
