/* The campaign's findings: one for each bug, saved under failures/, confirmed and shrunk. */
#ifndef BEDIV_TRIAGE_FINDINGS_H
#define BEDIV_TRIAGE_FINDINGS_H

#include "triage/reproducer.h"

struct moment {
    double seconds;
    uint64_t run; /* 0 for a saved case that failed before the search began */
};

struct finding {
    struct failure failure;        /* as the report has it */
    uint64_t count, earlier_count; /* the first includes the second, which is of earlier starts */
    struct moment first;
    bool reproducible;
    struct text report;
    char *folder; /* if the campaign has none, there is no report either */

    bool is_news;            /* it has been saved in this start */
    bool is_pending;         /* it waits to be confirmed and shrunk */
    struct choices original; /* until then */
};

struct findings {
    struct finding *items;
    size_t count;
    struct reproducer reproducer;
    const struct worker
        *last_failed_worker; /* it ended in the newest one, unless it has been started since */
};

void findings_init(struct findings *findings, struct shared *shared,
                   const struct settings *settings, size_t capacity);
void findings_free(struct findings *findings);

/* NULL if there is none. A pointer lasts until a finding is added. */
struct finding *findings_get(const struct findings *findings, const char *id);

/* Adds one that is not there yet, with a count of 1. It has a folder if the campaign has. */
struct finding *findings_append(struct findings *findings, const char *id, enum failure_kind kind);

/* Adds a finding of an earlier start, as its folder describes it, unless it is here already. NULL
 * if the user has removed that folder. */
struct finding *findings_recall(struct findings *findings, const char *id, enum failure_kind kind);

/* Takes in the failure that `worker` has just ended in. A doubtful one must fail in the lab too. No
 * case on disk is ever overwritten, and one that cannot be saved is printed whole. */
bool findings_add(struct findings *findings, const struct worker *worker, struct moment now,
                  struct error *error);

/* The lab has just run one of a finding's own two cases, and it failed as it used to. */
bool findings_renew(struct findings *findings, const char *id, bool is_shrunk, struct error *error);

/* Confirms and shrinks one pending finding, which may bring others to light. */
bool findings_are_pending(const struct findings *findings);
bool findings_investigate(struct findings *findings, struct error *error);

#endif
