/* Turns failures into findings. Each new one is saved at once, and later confirmed in a fresh
 * process and shrunk. Every step is on disk before the next, so an interruption loses nothing. */
#ifndef BEDIV_TRIAGE_TRIAGE_H
#define BEDIV_TRIAGE_TRIAGE_H

#include "triage/allowance.h"
#include "triage/findings.h"
#include "triage/reproducer.h"

struct triage {
    /* Set by the owner. */
    const char *folder; /* holds a folder for each finding; if NULL, they are only counted */
    double shrink_time; /* for each, in seconds */
    struct reproducer reproducer;

    struct allowance allowance;
    struct suspect {
        char id[FAILURE_ID_SIZE];
        struct choices choices;
        struct moment moment;
    } * suspects; /* doubtful slow failures that are postponed, one for each ID */
    size_t suspect_count;
    bool is_suspect_due;

    struct findings findings;
    const struct worker *last_failed_worker; /* as it ended in the newest, until it starts again */
};

/* Takes in the failure that `worker` has just ended in. A doubtful one must fail in the reproducer
 * too. No case on disk is ever overwritten, and one that cannot be saved is printed whole. */
bool triage_add(struct triage *triage, const struct worker *worker, struct moment now,
                struct error *error);

/* The same for a runaway (runaway.h), which is a failure only if the reproducer finds it so. */
bool triage_add_runaway(struct triage *triage, const struct worker *worker, struct moment now,
                        struct error *error);

/* The reproducer has just run one of a saved finding's two cases, and it failed as it used to. */
bool triage_renew(struct triage *triage, const char *id, bool is_shrunk, struct error *error);

void triage_free(struct triage *triage);

/* Whether a slow case may now have the whole timeout. */
bool triage_may_judge(const struct triage *triage);

/* Makes some postponed work pending, if there is time for it now. */
void triage_take_up_postponed(struct triage *triage);

bool triage_has_pending(const struct triage *triage);

/* Confirms and shrinks one pending finding, which may bring others to light, or judges a suspect.
 */
bool triage_investigate(struct triage *triage, struct error *error);

#endif
