#include "campaign/slow_runs.h"

#include "base/clock.h"
#include "executor/watchdog.h"

#define SLOWER_THAN_USUAL 10
#define SHORTEST_SLOW_RUN 0.005 /* in seconds, as are the next two */
#define SLOW_TIME_ALLOWED 0.5
#define LONGEST_STEP 1.0 /* any longer, and the campaign was suspended */
#define SLOW_SHARE_ALLOWED 0.25

enum { LOOKS_PER_THRESHOLD = 4 };

void slow_runs_free(struct slow_runs *self)
{
    strings_free(&self->places);
}

/* When a run counts as slow. To cut it costs a new worker's setup, so that is worth waiting too. */
static double threshold_of(const struct slow_runs *self)
{
    const struct watchdog *watchdog = &self->searcher->worker.watchdog;
    double usual = (self->seconds - self->ended_seconds - watchdog->watched_seconds) /
                   (double)(self->searcher->progress->runs + 1);
    return MAX(SHORTEST_SLOW_RUN, SLOWER_THAN_USUAL * usual) + watchdog->setup_seconds;
}

static bool is_past_share(const struct slow_runs *self)
{
    return self->slow_seconds > MAX(SLOW_TIME_ALLOWED, SLOW_SHARE_ALLOWED * self->seconds);
}

static bool is_sampling(const struct slow_runs *self)
{
    bool knows_a_hang = false;
    for (size_t i = 0; i < self->triage->findings.count; i++)
        knows_a_hang |= self->triage->findings.items[i].failure.kind == FAILURE_TIMEOUT;
    return self->may_cut && (knows_a_hang || is_past_share(self));
}

enum place { PLACE_NEW, PLACE_SEEN, PLACE_OF_HANG };

static enum place note_place(struct slow_runs *self)
{
    CLEANUP(failure_free) struct failure failure = failure_predict_timeout(&self->searcher->worker);
    const struct finding *hang = findings_get(&self->triage->findings, failure.id);
    if (hang && hang->reproducible)
        return PLACE_OF_HANG;
    if (strings_have(&self->places, failure.id))
        return PLACE_SEEN;
    strings_add(&self->places, text_format("%s", failure.id));
    return PLACE_NEW;
}

/* A run that gave no samples shows its place only as it is cut. */
static void sample_and_maybe_cut(struct slow_runs *self, struct worker *worker)
{
    enum stack_sample sample = watchdog_sample_stack(worker);
    if (sample == STACK_SAMPLE_MISSED)
        return;
    enum place place = sample == STACK_SAMPLE_TAKEN ? note_place(self) : PLACE_SEEN;
    self->current.sampled_at = worker->watchdog.case_seconds;
    self->current.is_spared |= place == PLACE_NEW && triage_may_judge(self->triage);
    self->current.is_new |= place == PLACE_NEW;
    self->current.is_blocked = sample == STACK_SAMPLE_BLOCKED;
    bool is_suspect = is_past_share(self) || self->current.is_new ||
                      (self->current.is_blocked && self->blocked_runs_hang);
    if (place == PLACE_OF_HANG || (is_suspect && !self->current.is_spared))
        watchdog_cut(worker);
}

static void add_slow_time(struct slow_runs *self, const struct watchdog *watchdog)
{
    if (self->current.case_number != watchdog->case_seen)
        self->current = (struct slow_run){.case_number = watchdog->case_seen};
    double passed = watchdog->watched_seconds - self->current.seconds;
    self->slow_seconds += passed;
    self->triage->allowance.judging += self->current.is_spared ? passed : 0;
    self->current.seconds = watchdog->watched_seconds;
}

double slow_runs_period(const struct slow_runs *self)
{
    double period = watchdog_period(&self->searcher->worker);
    return is_sampling(self) ? MIN(period, threshold_of(self) / LOOKS_PER_THRESHOLD) : period;
}

void slow_runs_look(struct slow_runs *self)
{
    struct worker *worker = &self->searcher->worker;
    const struct watchdog *watchdog = &worker->watchdog;
    const struct slot *slot = worker->context.slot;
    double threshold = threshold_of(self);
    if (!worker_has_ended(worker))
        watchdog_look(worker, slow_runs_period(self));
    if (slot->phase == PHASE_CASE && watchdog->case_seconds > threshold) {
        add_slow_time(self, watchdog);
        if (is_sampling(self) && worker->process.pid && slot->crash.how == CRASH_NONE &&
            watchdog->case_seconds > 2 * self->current.sampled_at)
            sample_and_maybe_cut(self, worker);
    }

    double now = clock_seconds();
    double passed = MIN(now - self->looked_at, LONGEST_STEP);
    self->looked_at = now;
    self->seconds += passed;
    if (!worker->process.pid) {
        self->ended_seconds +=
            watchdog->limit != LIMIT_NONE ? watchdog->watched_seconds + passed : 0;
        self->current.case_number = 0;
    }
}

bool slow_runs_suspect_hang(struct slow_runs *self)
{
    enum place place = note_place(self);
    place = place == PLACE_SEEN && self->current.is_new ? PLACE_NEW : place;
    if (self->current.is_blocked)
        self->blocked_runs_hang = place == PLACE_OF_HANG;
    self->unexplained += place == PLACE_SEEN;
    return place != PLACE_SEEN;
}
