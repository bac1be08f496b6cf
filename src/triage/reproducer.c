#include "triage/reproducer.h"

#include "base/clock.h"
#include "executor/signals.h"

#include <stdlib.h>

/* While shrinking, a case counts as a hang after this share of --timeout, unless the failing case
 * itself was nearly as slow. */
#define SHARE_OF_TIMEOUT 0.02
#define SHORTEST_TIMEOUT 0.02
#define SLOWER_THAN_FAILURE 3

struct alias {
    char ids[2][FAILURE_ID_SIZE];
};

void reproducer_init(struct reproducer *reproducer, struct shared *shared,
                     const struct settings *settings, size_t capacity)
{
    *reproducer = (struct reproducer){.settings = settings};
    runner_init(&reproducer->runner, shared, settings, capacity);
}

void reproducer_free(struct reproducer *reproducer)
{
    worker_free(&reproducer->runner.worker);
    for (size_t i = 0; i < reproducer->other_count; i++)
        choices_free(&reproducer->others[i].choices);
    free(reproducer->others);
    free(reproducer->aliases);
}

void reproducer_add_alias(struct reproducer *reproducer, const char *old_id, const char *new_id)
{
    reproducer->aliases =
        memory_grow(reproducer->aliases, reproducer->alias_count, sizeof *reproducer->aliases);
    struct alias *alias = &reproducer->aliases[reproducer->alias_count++];
    snprintf(alias->ids[0], FAILURE_ID_SIZE, "%s", old_id);
    snprintf(alias->ids[1], FAILURE_ID_SIZE, "%s", new_id);
}

struct failure reproducer_examine(const struct reproducer *reproducer, const struct worker *worker)
{
    struct failure failure = failure_examine(worker);
    for (size_t i = 0; i < reproducer->alias_count; i++) {
        const struct alias *alias = &reproducer->aliases[i];
        if (strcmp(failure.id, alias->ids[0]) == 0)
            memcpy(failure.id, alias->ids[1], sizeof failure.id);
        else if (strcmp(failure.id, alias->ids[1]) == 0)
            memcpy(failure.id, alias->ids[0], sizeof failure.id);
    }
    return failure;
}

static enum exit_reason run_afresh(struct reproducer *reproducer, const struct choices *choices,
                                   struct error *error)
{
    double start = clock_seconds();
    runner_reset(&reproducer->runner, reproducer->settings->timeout, true);
    enum exit_reason reason =
        runner_run(&reproducer->runner, &(struct proposal){.choices = *choices}, error);
    worker_stop(&reproducer->runner.worker);
    reproducer->last_seconds = clock_seconds() - start;
    return reason;
}

/* A SIGKILL is the case's own doing only if it comes again. */
enum exit_reason reproducer_reproduce(struct reproducer *reproducer, const struct choices *choices,
                                      struct error *error)
{
    enum exit_reason reason = run_afresh(reproducer, choices, error);
    return failure_was_sigkill(&reproducer->runner.worker) ? run_afresh(reproducer, choices, error)
                                                           : reason;
}

bool reproducer_confirm(struct reproducer *reproducer, const struct choices *choices,
                        const struct failure *failure)
{
    if (reproducer_reproduce(reproducer, choices, &(struct error){0}) != EXIT_REASON_FAILURE)
        return false;
    struct failure again = reproducer_examine(reproducer, &reproducer->runner.worker);
    bool is_same = strcmp(again.id, failure->id) == 0 ||
                   (again.kind == FAILURE_TIMEOUT && failure->kind == FAILURE_TIMEOUT);
    failure_free(&again);
    return is_same;
}

struct bench {
    struct judge judge;
    struct reproducer *reproducer;
    const char *id;
    double deadline;
    uint64_t runs_left;
    bool is_cold; /* each case gets a fresh process */
};

static void keep_other_failure(struct reproducer *reproducer, const char *id)
{
    struct choices choices = record_choices(&reproducer->runner.worker.c.record);
    for (size_t i = 0; i < reproducer->other_count; i++)
        if (strcmp(reproducer->others[i].id, id) == 0)
            return;
    if (!choices_is_sound(&choices))
        return;
    reproducer->others =
        memory_grow(reproducer->others, reproducer->other_count, sizeof *reproducer->others);
    struct other_failure *other_failure = &reproducer->others[reproducer->other_count++];
    memcpy(other_failure->id, id, sizeof other_failure->id);
    other_failure->choices = choices_duplicate(&choices);
}

static enum ruling judge_proposal(struct judge *judge, const struct proposal *proposal)
{
    struct bench *bench = (struct bench *)judge;
    struct reproducer *reproducer = bench->reproducer;
    if (!bench->runs_left || clock_seconds() > bench->deadline || signals_interrupted())
        return RULING_OUT_OF_BUDGET;
    bench->runs_left--;
    if (bench->is_cold)
        worker_stop(&reproducer->runner.worker);
    if (runner_run(&reproducer->runner, proposal, &(struct error){0}) != EXIT_REASON_FAILURE)
        return RULING_OTHERWISE;
    struct failure failure = reproducer_examine(reproducer, &reproducer->runner.worker);
    bool is_same = strcmp(failure.id, bench->id) == 0;
    if (!is_same)
        keep_other_failure(reproducer, failure.id);
    failure_free(&failure);
    return is_same ? RULING_SAME_FAILURE : RULING_OTHERWISE;
}

static bool shrink_under(struct bench *bench, double timeout, const struct choices *choices,
                         const struct failure *failure, struct shrunk *result)
{
    runner_reset(&bench->reproducer->runner, timeout, false);
    if (shrink(&bench->judge, choices, result) &&
        reproducer_confirm(bench->reproducer, &result->choices, failure))
        return true;
    choices_free(&result->choices);
    return false;
}

/* A case that is only slow shrinks to one that passes the short timeout and not the whole. It then
 * gets the rest of the budget under the whole. A case that reads uninitialised memory shrinks to
 * one that fails only after others, and then gets the rest with a fresh process for each try. */
bool reproducer_shrink(struct reproducer *reproducer, const struct choices *choices,
                       const struct failure *failure, double seconds, uint64_t runs,
                       struct shrunk *result)
{
    double whole = reproducer->settings->timeout;
    double timeout = MAX(SHORTEST_TIMEOUT, SHARE_OF_TIMEOUT * whole);
    bool is_hang = failure->kind == FAILURE_TIMEOUT;
    if (!is_hang)
        timeout = MAX(timeout, SLOWER_THAN_FAILURE * reproducer->last_seconds);
    struct bench bench = {
        {judge_proposal, &reproducer->runner.worker.c.record, reproducer->runner.bounds},
        reproducer,
        failure->id,
        clock_seconds() + seconds,
        runs};
    if (shrink_under(&bench, MIN(timeout, whole), choices, failure, result))
        return true;
    bench.is_cold = !is_hang;
    return (!is_hang || timeout < whole) &&
           shrink_under(&bench, is_hang ? whole : MIN(timeout, whole), choices, failure, result);
}
