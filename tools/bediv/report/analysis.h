/* All that a report says of one property, or of several together. */
#ifndef BEDIV_TOOL_REPORT_ANALYSIS_H
#define BEDIV_TOOL_REPORT_ANALYSIS_H

#include "commands.h"
#include "merge/merged.h"
#include "report/blockers.h"
#include "store/builds.h"

struct analysis {
    const char *name;
    struct sites sites;
    struct breakdown breakdown;
    struct details details;
    struct blockers blockers;

    /* Only of one property. It has no result if only tests have run, or after an error. */
    const struct result *result;
    struct result own_result;
    struct merged merged;     /* of its shards, if it has any */
    struct findings findings; /* of all its builds, with their histories */
    struct builds builds;
    bool is_running;
    bool is_in_sum;
    char *error;
};

/* It must stay where it is. With one property's folder, `sum` points to that one's analysis. */
struct report_data {
    struct strings folders;
    struct modules modules;
    struct analysis *properties, *sum;
    size_t count;
    bool is_project;
    struct analysis own_sum;
};

/* A project's property that cannot be read has an error of its own. Free the data whatever the
 * result. */
bool report_data_load(struct report_data *data, const struct call *call, struct error *error);
void report_data_free(struct report_data *data);

#endif
