#include "campaign/slow_runs.h"

#include "base/clock.h"
#include "executor/watchdog.h"

#include <stdlib.h>

#define SLOWER_THAN_USUAL 10
#define SHORTEST_PATIENCE 0.005 /* in seconds, as are the next two */
#define SLOW_TIME_ALLOWED 0.5
#define LONGEST_STEP 1.0 /* any longer, and the campaign was suspended */
#define SLOW_SHARE_ALLOWED 0.25
enum { LOOKS_PER_PATIENCE = 4 };

void slow_runs_free(struct slow_runs *slow_runs)
{
    free(slow_runs->places);
}

/* When a run counts as slow. To cut it costs a new worker's setup, so that is worth waiting too. */
static double patience_of(const struct slow_runs *slow_runs, const struct worker *worker,
                          uint64_t runs)
{
    double usual =
        (slow_runs->seconds - slow_runs->ended_seconds - worker->case_seconds) / (double)(runs + 1);
    return MAX(SHORTEST_PATIENCE, SLOWER_THAN_USUAL * usual) + worker->setup_seconds;
}

static bool is_past_share(const struct slow_runs *slow_runs)
{
    return slow_runs->slow_seconds >
           MAX(SLOW_TIME_ALLOWED, SLOW_SHARE_ALLOWED * slow_runs->seconds);
}

static bool knows_a_hang(const struct findings *findings)
{
    for (size_t i = 0; i < findings->count; i++)
        if (findings->items[i].failure.kind == FAILURE_TIMEOUT)
            return true;
    return false;
}

enum place { PLACE_NEW, PLACE_SEEN, PLACE_OF_HANG };

static enum place visit(struct slow_runs *slow_runs, const struct worker *worker,
                        const struct findings *findings)
{
    struct failure failure = failure_foresee(worker);
    const struct finding *hang = findings_get(findings, failure.id);
    enum place place = hang && hang->reproducible ? PLACE_OF_HANG : PLACE_NEW;
    for (size_t i = 0; place == PLACE_NEW && i < slow_runs->place_count; i++)
        place = strcmp(slow_runs->places[i], failure.id) == 0 ? PLACE_SEEN : PLACE_NEW;
    if (place == PLACE_NEW) {
        slow_runs->places =
            memory_grow(slow_runs->places, slow_runs->place_count, sizeof *slow_runs->places);
        memcpy(slow_runs->places[slow_runs->place_count++], failure.id, sizeof failure.id);
    }
    failure_free(&failure);
    return place;
}

/* A run that gave no samples shows its place only as it is cut. */
static void judge(struct slow_runs *slow_runs, struct worker *worker,
                  const struct findings *findings)
{
    enum stack_sample stack_sample = watchdog_sample_stack(worker);
    if (stack_sample == STACK_SAMPLE_MISSED)
        return;
    enum place place =
        stack_sample == STACK_SAMPLE_TAKEN ? visit(slow_runs, worker, findings) : PLACE_SEEN;
    slow_runs->current.judged_at = worker->case_seconds;
    slow_runs->current.is_spared |= place == PLACE_NEW;
    slow_runs->current.is_blocked = stack_sample == STACK_SAMPLE_BLOCKED;
    bool is_suspect = is_past_share(slow_runs) ||
                      (stack_sample == STACK_SAMPLE_BLOCKED && slow_runs->blocked_runs_hang);
    if (place == PLACE_OF_HANG || (is_suspect && !slow_runs->current.is_spared))
        watchdog_cut(worker);
}

static void follow_slow_run(struct slow_runs *slow_runs, const struct worker *worker)
{
    if (slow_runs->current.case_number != worker->case_seen)
        slow_runs->current = (struct slow_run){.case_number = worker->case_seen};
    slow_runs->slow_seconds += worker->case_seconds - slow_runs->current.seconds;
    slow_runs->current.seconds = worker->case_seconds;
}

static bool is_wary(const struct slow_runs *slow_runs, const struct worker *worker,
                    const struct findings *findings)
{
    return !worker->settings->is_test && worker->settings->runs &&
           (is_past_share(slow_runs) || knows_a_hang(findings));
}

double slow_runs_period(const struct slow_runs *slow_runs, const struct worker *worker,
                        const struct findings *findings, uint64_t runs)
{
    double period = watchdog_period(worker);
    return is_wary(slow_runs, worker, findings)
               ? MIN(period, patience_of(slow_runs, worker, runs) / LOOKS_PER_PATIENCE)
               : period;
}

void slow_runs_look(struct slow_runs *slow_runs, struct worker *worker,
                    const struct findings *findings, uint64_t runs)
{
    double patience = patience_of(slow_runs, worker, runs);
    if (!worker_has_ended(worker))
        watchdog_look(worker, slow_runs_period(slow_runs, worker, findings, runs));
    if (worker->slot->phase == PHASE_CASE && worker->case_seconds > patience) {
        follow_slow_run(slow_runs, worker);
        if (is_wary(slow_runs, worker, findings) && worker->pid &&
            worker->slot->crash.how == CRASH_NONE &&
            worker->case_seconds > 2 * slow_runs->current.judged_at)
            judge(slow_runs, worker, findings);
    }
    double now = clock_seconds();
    double passed = MIN(now - slow_runs->looked_at, LONGEST_STEP);
    slow_runs->looked_at = now;
    slow_runs->seconds += passed;
    if (!worker->pid) {
        slow_runs->ended_seconds += worker->limit != LIMIT_NONE ? worker->case_seconds + passed : 0;
        slow_runs->current.case_number = 0;
    }
}

bool slow_runs_refers(struct slow_runs *slow_runs, const struct worker *worker,
                      const struct findings *findings)
{
    enum place place = visit(slow_runs, worker, findings);
    if (slow_runs->current.is_blocked)
        slow_runs->blocked_runs_hang = place == PLACE_OF_HANG;
    slow_runs->unexplained += place == PLACE_SEEN;
    return place != PLACE_SEEN;
}
