#include "triage/reproducer.h"

#include "base/clock.h"
#include "coverage/symbolizer.h"
#include "executor/signals.h"
#include "triage/runaway.h"

/* While shrinking, a case counts as a hang after this share of --timeout, unless the failing case
 * itself was nearly as slow. */
#define SHARE_OF_TIMEOUT 0.02
#define SHORTEST_TIMEOUT 0.02
#define SLOWER_THAN_FAILURE 3

#define MOST_SECONDS_TO_EXPLAIN 3.0

/* It takes seconds to fill a large --memory, so a case that does is shrunk under lower limits. */
enum { PARTS_OF_LIMITS = 8, SMALLEST_MEMORY = 256 << 20 };

void reproducer_init(struct reproducer *self, struct shared *shared,
                     const struct exec_settings *settings, size_t choices)
{
    *self = (struct reproducer){.settings = settings,
                                .lineup = shared_alloc(shared, sizeof *self->lineup)};
    runner_init(&self->runner, shared, settings, choices);
    symbolizers_keep();
}

void reproducer_free(struct reproducer *self)
{
    worker_free(&self->runner.worker);
    for (size_t i = 0; i < self->other_count; i++)
        choices_free(&self->others[i].choices);
    free(self->others);
    identities_free(&self->identities);
    symbolizers_end();
}

struct failure reproducer_examine(struct reproducer *self, const struct worker *worker)
{
    return identities_examine(&self->identities, worker);
}

static void prepare(struct reproducer *self, bool is_unbounded)
{
    runner_reset(&self->runner, self->settings->timeout, true);
    self->runner.settings.memory = self->settings->memory;
    self->runner.worker.context.c.budget.is_unbounded = is_unbounded;
}

static enum exit_reason run_afresh(struct reproducer *self, const struct choices *choices,
                                   bool is_unbounded, struct error *error)
{
    double start = clock_seconds();
    prepare(self, is_unbounded);
    enum exit_reason reason =
        runner_run_alone(&self->runner, &(struct proposal){.choices = *choices}, error);
    self->last_seconds = clock_seconds() - start;
    return reason;
}

/* A SIGKILL is the case's own doing only if it comes again. */
enum exit_reason reproducer_run(struct reproducer *self, const struct choices *choices,
                                struct error *error)
{
    const struct worker *worker = &self->runner.worker;
    enum exit_reason reason = run_afresh(self, choices, false, error);
    if (reason == EXIT_REASON_INVALID && failure_is_runaway(worker))
        return runaway_is_counted(&self->runner, choices) ? reason
                                                          : run_afresh(self, choices, true, error);
    return failure_was_sigkill(worker) ? run_afresh(self, choices, false, error) : reason;
}

static void try_lineups(void *argument)
{
    struct reproducer *self = argument;
    struct worker_context *context = &self->runner.worker.context;
    for (struct source *source; (source = lineup_next(self->lineup, &context->c));)
        lineup_take(self->lineup, worker_run_case(context, source));
}

/* A failure counts as it is only if its try was the process's first. */
enum exit_reason reproducer_line_up(struct reproducer *self, const struct casefile *saved,
                                    struct error *error)
{
    const struct worker *worker = &self->runner.worker;
    if (saved)
        lineup_start(self->lineup, saved, true);
    for (;;) {
        size_t tries = self->lineup->tries;
        double start = clock_seconds();
        prepare(self, false);
        enum exit_reason reason = runner_run_job(&self->runner, try_lineups, self, error);
        self->last_seconds = clock_seconds() - start;
        bool is_final = reason == EXIT_REASON_FAILURE && self->lineup->tries == tries + 1 &&
                        !failure_was_sigkill(worker);
        if (is_final || (reason != EXIT_REASON_FAILURE && reason != EXIT_REASON_INVALID))
            return reason;
        struct casefile tried = casefile_of_record(worker_record(worker), "");
        CLEANUP(choices_free) struct choices choices = choices_duplicate(&tried.choices);
        reason = reproducer_run(self, &choices, error);
        if (reason != EXIT_REASON_DONE && reason != EXIT_REASON_INVALID)
            return reason;
    }
}

bool reproducer_confirm(struct reproducer *self, const struct choices *choices,
                        const struct failure *failure)
{
    if (reproducer_run(self, choices, &(struct error){0}) != EXIT_REASON_FAILURE)
        return false;
    CLEANUP(failure_free) struct failure again = reproducer_examine(self, &self->runner.worker);
    return strcmp(again.id, failure->id) == 0 ||
           (again.kind == failure->kind && failure_kind_is_past_limit(again.kind));
}

struct shrinking {
    struct judge judge;
    struct reproducer *reproducer;
    const char *id;
    double deadline;
    uint64_t runs_left;
    bool needs_fresh_process; /* each case gets a fresh process */
    bool ignores_others;
};

static void keep_other_failure(struct reproducer *self, const char *id)
{
    struct choices choices = record_choices(worker_record(&self->runner.worker));
    for (size_t i = 0; i < self->other_count; i++)
        if (strcmp(self->others[i].id, id) == 0)
            return;
    if (!choices_is_sound(&choices))
        return;
    self->others = memory_grow(self->others, self->other_count, sizeof *self->others);
    struct other_failure *other = &self->others[self->other_count++];
    memcpy(other->id, id, sizeof other->id);
    other->choices = choices_duplicate(&choices);
}

static enum proposal_outcome judge_proposal(struct judge *judge, const struct proposal *proposal)
{
    struct shrinking *shrinking = (struct shrinking *)judge;
    struct reproducer *self = shrinking->reproducer;
    if (!shrinking->runs_left || clock_seconds() > shrinking->deadline || signals_interrupted())
        return OUTCOME_OUT_OF_BUDGET;
    shrinking->runs_left--;
    if ((shrinking->needs_fresh_process ? runner_run_alone : runner_run)(
            &self->runner, proposal, &(struct error){0}) != EXIT_REASON_FAILURE)
        return OUTCOME_OTHER;
    size_t links_before = self->identities.link_count;
    CLEANUP(failure_free) struct failure failure = reproducer_examine(self, &self->runner.worker);
    bool is_same = strcmp(failure.id, shrinking->id) == 0;
    if (shrinking->ignores_others) /* they must not use up a place's share of findings */
        self->identities.link_count = links_before;
    else if (!is_same)
        keep_other_failure(self, failure.id);
    return is_same ? OUTCOME_SAME_FAILURE : OUTCOME_OTHER;
}

struct limits {
    double timeout;
    uint64_t memory;
};

static struct limits lower_limits(const struct reproducer *self, enum failure_kind kind)
{
    struct limits whole = {self->settings->timeout, self->settings->memory};
    double timeout = MAX(SHORTEST_TIMEOUT, SHARE_OF_TIMEOUT * whole.timeout);
    if (kind == FAILURE_OUT_OF_MEMORY)
        return whole.memory <= SMALLEST_MEMORY
                   ? whole
                   : (struct limits){whole.timeout / PARTS_OF_LIMITS,
                                     MAX(whole.memory / PARTS_OF_LIMITS, SMALLEST_MEMORY)};
    if (kind != FAILURE_TIMEOUT)
        timeout = MAX(timeout, SLOWER_THAN_FAILURE * self->last_seconds);
    return (struct limits){MIN(timeout, whole.timeout), whole.memory};
}

static bool shrink_under(struct shrinking *shrinking, struct limits limits,
                         const struct choices *choices, const struct failure *failure,
                         struct shrunk *result)
{
    runner_reset(&shrinking->reproducer->runner, limits.timeout, false);
    shrinking->reproducer->runner.settings.memory = limits.memory;
    if (shrink(&shrinking->judge, choices, result) &&
        reproducer_confirm(shrinking->reproducer, &result->choices, failure))
        return true;
    choices_free(&result->choices);
    return false;
}

/* A case that is only slow shrinks to one that passes the lower limits and not the whole. It then
 * gets the rest of the budget under the whole. A case that reads uninitialised memory shrinks to
 * one that fails only after others, and then gets the rest with a fresh process for each try. */
bool reproducer_shrink(struct reproducer *self, const struct choices *choices,
                       const struct failure *failure, double seconds, uint64_t runs,
                       struct shrunk *result)
{
    struct limits whole = {self->settings->timeout, self->settings->memory};
    struct limits lower = lower_limits(self, failure->kind);
    struct shrinking shrinking = {{judge_proposal, worker_record(&self->runner.worker),
                                   self->runner.bounds, self->runner.cmp_log},
                                  self,
                                  failure->id,
                                  clock_seconds() + seconds,
                                  runs};
    if (shrink_under(&shrinking, lower, choices, failure, result))
        return true;
    bool is_hang = failure->kind == FAILURE_TIMEOUT;
    shrinking.needs_fresh_process = !is_hang;
    return (!is_hang || lower.timeout < whole.timeout) &&
           shrink_under(&shrinking, failure_kind_is_past_limit(failure->kind) ? whole : lower,
                        choices, failure, result);
}

/* Random values are no search for other bugs, and each hang among them would take long to judge. */
bool reproducer_explain(struct reproducer *self, const struct failure *failure, double seconds,
                        struct explanation *result)
{
    const struct record *record = worker_record(&self->runner.worker);
    struct choices drawn = record_choices(record);
    if (failure_kind_is_past_limit(failure->kind) || self->settings->executor->is_slow_to_start ||
        !choices_is_sound(&drawn))
        return false;
    CLEANUP(choices_free) struct choices choices = choices_duplicate(&drawn);
    struct shrinking shrinking = {{judge_proposal, record, .cmp_log = self->runner.cmp_log},
                                  self,
                                  failure->id,
                                  clock_seconds() + MIN(seconds, MOST_SECONDS_TO_EXPLAIN),
                                  UINT64_MAX,
                                  .ignores_others = true};
    runner_reset(&self->runner, lower_limits(self, failure->kind).timeout, false);
    *result = explain_failure(&shrinking.judge, &choices);
    return result->count && reproducer_confirm(self, &choices, failure);
}
