/* A list of findings. A finding stands for one bug: all the failures that have one ID. */
#ifndef BEDIV_TRIAGE_FINDINGS_H
#define BEDIV_TRIAGE_FINDINGS_H

#include "base/units.h"
#include "triage/failure_id.h"

/* The files in a finding's folder. */
#define FINDING_ORIGINAL "original.case"
#define FINDING_SHRUNK "shrunk.case"
#define FINDING_FORMER "former-" /* and then a number and ".case" */
#define FINDING_REPORT "report.txt"
#define FINDING_HISTORY "history.json"
#define FINDING_INPUT "input"
#define FINDING_COPY "copy" /* a folder for the input, if a replay would change that */

struct moment {
    double seconds;
    uint64_t run; /* 0 for a saved case that failed before the search began */
};

/* As of the last session that checked it. The first three still fail. */
enum finding_state {
    FINDING_NEW,
    FINDING_BACK, /* after it was fixed */
    FINDING_KNOWN,
    FINDING_FIXED,
    FINDING_STALE,
    FINDING_STATE_COUNT
};

/* The dates are as units_date gives them, and `fixed` is empty unless it has not failed since. */
struct finding_history {
    enum finding_state state;
    struct label first_seen, last_seen, fixed, checked;
    uint64_t first_build, last_build;
    uint64_t count, returns;
};

struct finding {
    struct failure failure;        /* as the report has it */
    uint64_t count, earlier_count; /* the first includes the second, of earlier sessions */
    struct moment first;
    bool reproducible;
    char *folder; /* NULL if it is not saved */

    /* In a list from history.h. */
    struct finding_history history;
    bool is_listed;     /* by --known */
    uint64_t sightings; /* this and the next two are of this session */
    bool is_checked, is_just_fixed;

    /* For triage.c. */
    struct text report;      /* if this session has written one */
    bool is_new;             /* it has been saved in this session */
    bool is_pending;         /* it waits to be confirmed and shrunk */
    bool is_postponed;       /* it waits for the time to be shrunk */
    struct choices original; /* until then */
};

/* The zero value is empty. */
struct findings {
    struct finding *items;
    size_t count;
};

void findings_free(struct findings *findings);

/* NULL if there is none. A pointer lasts until a finding is added. */
struct finding *findings_get(const struct findings *findings, const char *id);

/* Adds one that is not there yet, with a count of 1. Its folder is under `parent`, which may be
 * NULL. */
struct finding *findings_append(struct findings *findings, const char *id, const char *parent);

void finding_set_cause(struct finding *finding, struct view cause, struct view place);

/* The name of the case that a finding's folder has a report of. */
const char *finding_case_name(const char *folder);

#endif
