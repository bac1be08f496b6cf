/* The trials that a comparison calls for. A trial's folder is named by all that its result depends
 * on, so one that is there and finished need not run again. */
#ifndef BEDIV_TOOL_COMPARE_PLAN_H
#define BEDIV_TOOL_COMPARE_PLAN_H

#include "commands.h"

struct plan {
    struct planned {
        char *folder, *label;
        uint64_t seed;
        struct strings command; /* ends in NULL */
    } * trials;
    size_t count;
    double seconds; /* that each may take, or infinity */
};

/* The trials are in the order of their seeds, so that a change in the machine's load falls on all
 * strategies alike. Free the plan whatever the result. */
bool plan_make(struct plan *plan, const struct call *call, const struct strings *harnesses,
               const char *out, struct error *error);
void plan_free(struct plan *plan);

#endif
