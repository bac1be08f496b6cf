#include "campaign/lab.h"

#include "base/clock.h"
#include "campaign/host.h"

#include <stdlib.h>

/* While shrinking, a case counts as a hang after this share of --timeout, unless the failing case
 * itself was nearly as slow. */
#define SHARE_OF_TIMEOUT 0.02
#define SHORTEST_TIMEOUT 0.02
#define SLOWER_THAN_FAILURE 3

struct alias {
    char ids[2][FAILURE_ID_SIZE];
};

void lab_init(struct lab *lab, struct shared *shared, const struct settings *settings,
              size_t capacity)
{
    *lab = (struct lab){.settings = settings};
    trial_init(&lab->trial, shared, settings, capacity);
}

void lab_free(struct lab *lab)
{
    worker_free(&lab->trial.worker);
    for (size_t i = 0; i < lab->stray_count; i++)
        script_free(&lab->strays[i].script);
    free(lab->strays);
    free(lab->aliases);
}

void lab_add_alias(struct lab *lab, const char *old_id, const char *new_id)
{
    lab->aliases = memory_grow(lab->aliases, lab->alias_count, sizeof *lab->aliases);
    struct alias *alias = &lab->aliases[lab->alias_count++];
    snprintf(alias->ids[0], FAILURE_ID_SIZE, "%s", old_id);
    snprintf(alias->ids[1], FAILURE_ID_SIZE, "%s", new_id);
}

struct failure lab_examine(const struct lab *lab, const struct worker *worker)
{
    struct failure failure = failure_examine(worker);
    for (size_t i = 0; i < lab->alias_count; i++) {
        const struct alias *alias = &lab->aliases[i];
        if (strcmp(failure.id, alias->ids[0]) == 0)
            memcpy(failure.id, alias->ids[1], sizeof failure.id);
        else if (strcmp(failure.id, alias->ids[1]) == 0)
            memcpy(failure.id, alias->ids[0], sizeof failure.id);
    }
    return failure;
}

static enum ending run_afresh(struct lab *lab, const struct script *script, struct error *error)
{
    double start = clock_seconds();
    trial_reset(&lab->trial, lab->settings->timeout, true);
    enum ending ending = trial_run(&lab->trial, &(struct proposal){.script = *script}, error);
    worker_stop(&lab->trial.worker);
    lab->last_seconds = clock_seconds() - start;
    return ending;
}

/* A SIGKILL is the case's own doing only if it comes again. */
enum ending lab_reproduce(struct lab *lab, const struct script *script, struct error *error)
{
    enum ending ending = run_afresh(lab, script, error);
    return failure_was_sigkill(&lab->trial.worker) ? run_afresh(lab, script, error) : ending;
}

bool lab_confirm(struct lab *lab, const struct script *script, const struct failure *failure)
{
    if (lab_reproduce(lab, script, &(struct error){0}) != ENDING_FAILURE)
        return false;
    struct failure again = lab_examine(lab, &lab->trial.worker);
    bool is_same = strcmp(again.id, failure->id) == 0 ||
                   (again.kind == FAILURE_TIMEOUT && failure->kind == FAILURE_TIMEOUT);
    failure_free(&again);
    return is_same;
}

struct bench {
    struct judge judge;
    struct lab *lab;
    const char *id;
    double deadline;
    uint64_t runs_left;
    bool is_cold; /* each case gets a fresh process */
};

static void keep_stray(struct lab *lab, const char *id)
{
    struct script script = record_script(&lab->trial.worker.c.record);
    for (size_t i = 0; i < lab->stray_count; i++)
        if (strcmp(lab->strays[i].id, id) == 0)
            return;
    if (!script_is_sound(&script))
        return;
    lab->strays = memory_grow(lab->strays, lab->stray_count, sizeof *lab->strays);
    struct stray *stray = &lab->strays[lab->stray_count++];
    memcpy(stray->id, id, sizeof stray->id);
    stray->script = script_duplicate(&script);
}

static enum ruling judge_proposal(struct judge *judge, const struct proposal *proposal)
{
    struct bench *bench = (struct bench *)judge;
    struct lab *lab = bench->lab;
    if (!bench->runs_left || clock_seconds() > bench->deadline || host_interrupted())
        return RULING_OUT_OF_BUDGET;
    bench->runs_left--;
    if (bench->is_cold)
        worker_stop(&lab->trial.worker);
    if (trial_run(&lab->trial, proposal, &(struct error){0}) != ENDING_FAILURE)
        return RULING_OTHERWISE;
    struct failure failure = lab_examine(lab, &lab->trial.worker);
    bool is_same = strcmp(failure.id, bench->id) == 0;
    if (!is_same)
        keep_stray(lab, failure.id);
    failure_free(&failure);
    return is_same ? RULING_SAME_FAILURE : RULING_OTHERWISE;
}

static bool shrink_under(struct bench *bench, double timeout, const struct script *script,
                         const struct failure *failure, struct shrunk *result)
{
    trial_reset(&bench->lab->trial, timeout, false);
    if (shrink(&bench->judge, script, result) && lab_confirm(bench->lab, &result->script, failure))
        return true;
    script_free(&result->script);
    return false;
}

/* A case that is only slow shrinks to one that passes the short timeout and not the whole. It then
 * gets the rest of the budget under the whole. A case that reads uninitialised memory shrinks to
 * one that fails only after others, and then gets the rest with a fresh process for each try. */
bool lab_shrink(struct lab *lab, const struct script *script, const struct failure *failure,
                double seconds, uint64_t runs, struct shrunk *result)
{
    double whole = lab->settings->timeout;
    double timeout = MAX(SHORTEST_TIMEOUT, SHARE_OF_TIMEOUT * whole);
    bool is_hang = failure->kind == FAILURE_TIMEOUT;
    if (!is_hang)
        timeout = MAX(timeout, SLOWER_THAN_FAILURE * lab->last_seconds);
    struct bench bench = {{judge_proposal, &lab->trial.worker.c.record, lab->trial.bounds},
                          lab,
                          failure->id,
                          clock_seconds() + seconds,
                          runs};
    if (shrink_under(&bench, MIN(timeout, whole), script, failure, result))
        return true;
    bench.is_cold = !is_hang;
    return (!is_hang || timeout < whole) &&
           shrink_under(&bench, is_hang ? whole : MIN(timeout, whole), script, failure, result);
}
