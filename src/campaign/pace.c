#include "campaign/pace.h"

#include "base/clock.h"
#include "campaign/watchdog.h"

#include <stdlib.h>

#define SLOWER_THAN_USUAL 10
#define SHORTEST_PATIENCE 0.005 /* in seconds, as are the next two */
#define SLOW_TIME_ALLOWED 0.5
#define LONGEST_STEP 1.0 /* any longer, and the campaign was suspended */
#define SLOW_SHARE_ALLOWED 0.25
enum { LOOKS_PER_PATIENCE = 4 };

void pace_free(struct pace *pace)
{
    free(pace->places);
}

/* When a run counts as slow. To cut it costs a new worker's setup, so that is worth waiting too. */
static double patience_of(const struct pace *pace, const struct worker *worker, uint64_t runs)
{
    double usual =
        (pace->seconds - pace->ended_seconds - worker->case_seconds) / (double)(runs + 1);
    return MAX(SHORTEST_PATIENCE, SLOWER_THAN_USUAL * usual) + worker->setup_seconds;
}

static bool is_past_share(const struct pace *pace)
{
    return pace->slow_seconds > MAX(SLOW_TIME_ALLOWED, SLOW_SHARE_ALLOWED * pace->seconds);
}

static bool knows_a_hang(const struct findings *findings)
{
    for (size_t i = 0; i < findings->count; i++)
        if (findings->items[i].failure.kind == FAILURE_TIMEOUT)
            return true;
    return false;
}

enum place { PLACE_NEW, PLACE_SEEN, PLACE_OF_HANG };

static enum place visit(struct pace *pace, const struct worker *worker,
                        const struct findings *findings)
{
    struct failure failure = failure_foresee(worker);
    const struct finding *hang = findings_get(findings, failure.id);
    enum place place = hang && hang->reproducible ? PLACE_OF_HANG : PLACE_NEW;
    for (size_t i = 0; place == PLACE_NEW && i < pace->place_count; i++)
        place = strcmp(pace->places[i], failure.id) == 0 ? PLACE_SEEN : PLACE_NEW;
    if (place == PLACE_NEW) {
        pace->places = memory_grow(pace->places, pace->place_count, sizeof *pace->places);
        memcpy(pace->places[pace->place_count++], failure.id, sizeof failure.id);
    }
    failure_free(&failure);
    return place;
}

/* A run that gave no samples shows its place only as it is cut. */
static void judge(struct pace *pace, struct worker *worker, const struct findings *findings)
{
    enum glance glance = watchdog_glance(worker);
    if (glance == GLANCE_MISSED)
        return;
    enum place place = glance == GLANCE_SAW ? visit(pace, worker, findings) : PLACE_SEEN;
    pace->current.judged_at = worker->case_seconds;
    pace->current.is_spared |= place == PLACE_NEW;
    pace->current.is_blocked = glance == GLANCE_BLOCKED;
    bool is_suspect = is_past_share(pace) || (glance == GLANCE_BLOCKED && pace->blocked_runs_hang);
    if (place == PLACE_OF_HANG || (is_suspect && !pace->current.is_spared))
        watchdog_cut(worker);
}

static void follow_slow_run(struct pace *pace, const struct worker *worker)
{
    if (pace->current.case_number != worker->case_seen)
        pace->current = (struct slow_run){.case_number = worker->case_seen};
    pace->slow_seconds += worker->case_seconds - pace->current.seconds;
    pace->current.seconds = worker->case_seconds;
}

static bool is_wary(const struct pace *pace, const struct worker *worker,
                    const struct findings *findings)
{
    return !worker->settings->is_test && worker->settings->runs &&
           (is_past_share(pace) || knows_a_hang(findings));
}

double pace_period(const struct pace *pace, const struct worker *worker,
                   const struct findings *findings, uint64_t runs)
{
    double period = watchdog_period(worker);
    return is_wary(pace, worker, findings)
               ? MIN(period, patience_of(pace, worker, runs) / LOOKS_PER_PATIENCE)
               : period;
}

void pace_look(struct pace *pace, struct worker *worker, const struct findings *findings,
               uint64_t runs)
{
    double patience = patience_of(pace, worker, runs);
    if (!worker_has_ended(worker))
        watchdog_look(worker, pace_period(pace, worker, findings, runs));
    if (worker->slot->phase == PHASE_CASE && worker->case_seconds > patience) {
        follow_slow_run(pace, worker);
        if (is_wary(pace, worker, findings) && worker->pid &&
            worker->slot->death.how == DEATH_UNTOLD &&
            worker->case_seconds > 2 * pace->current.judged_at)
            judge(pace, worker, findings);
    }
    double now = clock_seconds();
    double passed = MIN(now - pace->looked_at, LONGEST_STEP);
    pace->looked_at = now;
    pace->seconds += passed;
    if (!worker->pid) {
        pace->ended_seconds += worker->limit != LIMIT_NONE ? worker->case_seconds + passed : 0;
        pace->current.case_number = 0;
    }
}

bool pace_refers(struct pace *pace, const struct worker *worker, const struct findings *findings)
{
    enum place place = visit(pace, worker, findings);
    if (pace->current.is_blocked)
        pace->blocked_runs_hang = place == PLACE_OF_HANG;
    pace->unexplained += place == PLACE_SEEN;
    return place != PLACE_SEEN;
}
