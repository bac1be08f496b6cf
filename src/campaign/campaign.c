#include "campaign/campaign.h"

#include "base/clock.h"
#include "campaign/checkpoint.h"
#include "campaign/reclaim.h"
#include "campaign/unjudged.h"
#include "executor/early_start.h"
#include "executor/signals.h"
#include "search/run_loop.h"
#include "store/branches_csv.h"

#include <math.h>

/* In seconds. */
#define SHORTEST_WAIT 0.001
#define WAIT_IN_TURN 0.01 /* as an order may end it */
#define BACKGROUND_PERIOD 0.002
#define TIME_TO_FINISH_CASE 0.25 /* after an interruption */
#define TIME_FOR_SLOW_START 120.0

#define TEST_SHARE_FOR_CORPUS 0.5 /* of its time */

/* Workers that die between cases this often in a row would do so for ever. */
enum { MAX_FRUITLESS_STARTS = 5 };

struct campaign {
    struct property_run run;
    struct workers workers;
    struct checkpoint checkpoint;
    struct error engine_crash; /* the last between cases, if any */
    bool has_error;
    struct error error;
    struct strings unjudged;

    double started, background_due;        /* on the clock */
    double search_started, interrupted_at; /* in seconds from the start */
    bool is_past_slow_start;

    enum stop stop; /* why the search was told to; findings may still be pending */
    uint64_t discoveries_seen;
    double discovered_at; /* as workers_seconds gave it */

    bool takes_turns, is_turn_ending;
    uint64_t cases_before_turn;
    double paused_at; /* on the clock, or 0 */
};

static double elapsed(const struct campaign *self)
{
    return clock_seconds() - self->started;
}

static double search_seconds(const struct campaign *self)
{
    return elapsed(self) - self->search_started;
}

static bool is_slow_to_start(const struct campaign *self)
{
    return self->run.settings.exec.executor->is_slow_to_start;
}

/* ---- When to stop ---- */

/* Has each worker end after its current case, and starts no more. The first reason stands, and with
 * none only the turn ends. */
static void halt(struct campaign *self, enum stop reason)
{
    self->stop = self->stop ? self->stop : reason;
    self->run.search.control->stop = true;
    for (size_t i = 0; i < self->workers.count; i++)
        if (self->workers.entries[i].state != ENTRY_STARTED)
            self->workers.entries[i].state = ENTRY_FINISHED;
}

/* Only the search's own time counts toward a plateau: not setups, seeds or shrinking. */
static double time_without_discovery(struct campaign *self, const struct progress *progress)
{
    double now = workers_seconds(&self->workers);
    if (!progress->runs || progress->discoveries.count != self->discoveries_seen)
        self->discovered_at = now;
    self->discoveries_seen = progress->discoveries.count;
    return now - self->discovered_at;
}

static enum stop reason_to_stop(struct campaign *self)
{
    const struct stop_rules *rules = &self->run.settings.stop;
    const struct search *search = &self->run.search;
    struct progress progress = search_progress(search);
    /* A test and libFuzzer's command line run all their saved cases, whatever the time. */
    bool has_begun = self->run.settings.mode == MODE_FUZZ || progress.runs > 0;
    if (signals_interrupted())
        return STOP_INTERRUPTION;
    if (search_seconds(self) >= rules->time && has_begun)
        return STOP_TIME;
    if (rules->file && has_begun && file_size(rules->file))
        return STOP_TIME;
    if (risk_after(&progress.discoveries, search->earlier_runs + progress.runs).chance <
        rules->until_risk)
        return STOP_RISK;
    if (rules->until_plateau > 0 && time_without_discovery(self, &progress) >= rules->until_plateau)
        return STOP_PLATEAU;
    return STOP_NONE;
}

/* A slow first start would take all of a short test's time, so it does not count. */
static void discount_slow_start(struct campaign *self, double now)
{
    const struct worker *first = self->workers.entries->worker;
    if (!(is_slow_to_start(self) || early_start_is_active()) || self->is_past_slow_start)
        return;
    self->search_started = now;
    self->is_past_slow_start = first->context.slot->phase != PHASE_SETUP ||
                               first->watchdog.setup_seconds > TIME_FOR_SLOW_START;
}

/* A test's last saved cases are those of the corpus. */
static void limit_corpus_of_test(struct campaign *self)
{
    struct property_run *run = &self->run;
    _Atomic size_t *next = &run->search.control->next_seed;
    size_t count = run->seeds.count;
    if (run->settings.mode != MODE_TEST || *next >= count || *next + run->seeds.files <= count ||
        search_seconds(self) < TEST_SHARE_FOR_CORPUS * run->settings.stop.time)
        return;
    size_t begun = atomic_exchange(next, count);
    run->corpus_skipped += count - MIN(begun, count);
    run->seeds.files -= count - MIN(begun, count);
    run->unrun_seeds = count - MIN(begun, count);
}

static uint64_t cases_begun(const struct campaign *self)
{
    const struct search *search = &self->run.search;
    return search_progress(search).runs + MIN(search->control->next_seed, self->run.seeds.count);
}

/* When the time is up, the current cases may still run to their timeout, as they could be hangs. An
 * interruption does not wait for that. */
static void apply_stop_rules(struct campaign *self)
{
    double now = elapsed(self);
    if (signals_interrupted() && self->interrupted_at == 0)
        self->interrupted_at = now;
    discount_slow_start(self, now);
    limit_corpus_of_test(self);
    enum stop reason = self->stop ? self->stop : reason_to_stop(self);
    if (!reason && self->is_turn_ending && cases_begun(self) > self->cases_before_turn)
        halt(self, STOP_NONE);
    if (!reason)
        return;
    halt(self, reason);
    bool is_late = signals_interrupted() && now > self->interrupted_at + TIME_TO_FINISH_CASE;
    for (size_t i = 0; i < self->workers.count; i++) {
        struct worker *worker = self->workers.entries[i].worker;
        if (is_late || worker->context.slot->phase == PHASE_SETUP)
            worker_stop(worker);
    }
}

/* ---- A worker's end ---- */

static struct moment moment_of(const struct campaign *self, const struct worker_entry *entry)
{
    const struct property_run *run = &self->run;
    return (struct moment){run->before.seconds + elapsed(self),
                           entry->searcher->progress->runs
                               ? run->search.earlier_runs + search_progress(&run->search).runs
                               : 0};
}

static void stop_on_failure(struct campaign *self)
{
    if (self->run.settings.stop.on_failure && property_run_has_failed(&self->run))
        halt(self, STOP_FAILURE);
}

static bool handle_runaway(struct campaign *self, const struct worker_entry *entry)
{
    struct triage *triage = &self->run.triage;
    size_t known = triage->findings.count;
    bool done = triage_add_runaway(triage, entry->worker, moment_of(self, entry), &self->error);
    if (triage->findings.count > known)
        stop_on_failure(self);
    return done;
}

static bool handle_failure(struct campaign *self, struct worker_entry *entry)
{
    struct property_run *run = &self->run;
    const struct progress *progress = entry->searcher->progress;
    struct moment now = moment_of(self, entry);
    enum limit limit = entry->worker->watchdog.limit;
    bool is_doubtful = failure_is_doubtful(entry->worker);
    size_t known = run->triage.findings.count;
    run->cut += progress->in_run && (limit != LIMIT_NONE || is_doubtful);
    if (progress->in_run)
        run_loop_note_allocations(entry->searcher);
    if (is_doubtful && limit == LIMIT_CUT && !slow_runs_suspect_hang(&entry->slow_runs))
        return true;

    bool done = triage_add(&run->triage, entry->worker, now, &self->error);
    size_t seed = progress->seed - 1;
    if (seed < run->seeds.count && (!is_doubtful || run->triage.findings.count > known))
        run->search.seed_results[seed].has_failed = true;
    if (triage_has_pending(&run->triage))
        checkpoint_hurry(&self->checkpoint);
    if (!is_doubtful || run->triage.findings.count > known)
        stop_on_failure(self);
    return done;
}

static bool handle_exit_reason(struct campaign *self, struct worker_entry *entry,
                               enum exit_reason reason)
{
    struct progress *progress = entry->searcher->progress;
    bool ran_cases = entry->worker->context.slot->case_number > 2 * (uint64_t)MAX_FRUITLESS_STARTS;
    entry->fruitless_starts =
        reason == EXIT_REASON_IN_ENGINE && !ran_cases ? entry->fruitless_starts + 1 : 0;
    switch (reason) {
    case EXIT_REASON_FAILURE:
        return handle_failure(self, entry);
    case EXIT_REASON_STOPPED:
        self->run.cut += progress->in_run;
        return true;
    case EXIT_REASON_INVALID:
        progress->invalid += progress->in_run;
        progress->over_budget +=
            progress->in_run && worker_record(entry->worker)->state->verdict == VERDICT_OVER_BUDGET;
        return !failure_is_runaway(entry->worker) || entry->worker->watchdog.limit == LIMIT_CUT ||
               handle_runaway(self, entry);
    case EXIT_REASON_IN_ENGINE:
        if (!failure_was_sigkill(entry->worker))
            self->engine_crash = self->error;
        return entry->fruitless_starts < MAX_FRUITLESS_STARTS;
    default:
        return reason == EXIT_REASON_DONE;
    }
}

/* Counts the worker's last case, hands any failure to triage, and says what becomes of the entry.
 * Fails if the campaign cannot go on. */
static bool handle_worker_exit(struct campaign *self, struct worker_entry *entry)
{
    const struct searcher *searcher = entry->searcher;
    const struct control *control = self->run.search.control;
    /* A reproducer that is slow to start would keep the core idle for seconds. */
    bool may_pause = !triage_has_pending(&self->run.triage) && !is_slow_to_start(self);
    entry->state = ENTRY_PAUSED;
    trace_counts_recover(&searcher->tally);
    enum exit_reason reason = worker_exit_reason(entry->worker, &self->error);
    bool done = handle_exit_reason(self, entry, reason);
    triage_take_up_postponed(&self->run.triage);

    bool is_finished = reason == EXIT_REASON_DONE &&
                       searcher->progress->runs >= searcher_share(searcher) &&
                       control->next_imported >= control->imported_count;
    if (is_finished || control->stop)
        entry->state = ENTRY_FINISHED;
    else if (!may_pause || !triage_has_pending(&self->run.triage))
        entry->state = ENTRY_IDLE;
    return done;
}

/* Whether handle_worker_exit would fail, use the reproducer, or add a finding. */
static bool exit_needs_triage(struct triage *triage, const struct worker_entry *entry)
{
    enum exit_reason reason = worker_exit_reason(entry->worker, &(struct error){0});
    if (reason == EXIT_REASON_INVALID)
        return failure_is_runaway(entry->worker);
    if (reason != EXIT_REASON_FAILURE)
        return reason == EXIT_REASON_ERROR || (reason == EXIT_REASON_IN_ENGINE &&
                                               entry->fruitless_starts + 1 >= MAX_FRUITLESS_STARTS);
    CLEANUP(failure_free)
    struct failure failure = reproducer_examine(&triage->reproducer, entry->worker);
    const struct finding *finding = findings_get(&triage->findings, failure.id);
    return !finding || (!finding->reproducible && !finding->is_pending);
}

/* ---- Steps ---- */

/* While the reproducer is at work, the other workers go on. One that needs it waits its turn. */
static void supervise_in_background(void *context)
{
    struct campaign *self = context;
    if (clock_seconds() < self->background_due)
        return;
    workers_watch(&self->workers, 0);
    apply_stop_rules(self);
    for (size_t i = 0; i < self->workers.count; i++) {
        struct worker_entry *entry = &self->workers.entries[i];
        if (!worker_entry_has_ended(entry) || entry->needs_triage)
            continue;
        entry->needs_triage = exit_needs_triage(&self->run.triage, entry);
        if (!entry->needs_triage)
            handle_worker_exit(self, entry);
    }
    reclaim_tick(&self->run, &(struct error){0});
    workers_start(&self->workers, &(struct error){0});
    self->background_due = clock_seconds() + BACKGROUND_PERIOD;
}

static double longest_sleep(const struct campaign *self)
{
    double left = self->run.settings.stop.time - search_seconds(self);
    const struct corpus *corpus = &self->run.search.corpus;
    bool has_backlog =
        self->run.settings.mode == MODE_FUZZ && corpus->saved < append_log_count(&corpus->cases);
    return has_backlog
               ? SHORTEST_WAIT
               : fmin(left > 0 ? left : INFINITY, self->takes_turns ? WAIT_IN_TURN : INFINITY);
}

/* It returns at the first new finding, whose worker then stays as it ended until the next step. */
static bool supervise(struct campaign *self)
{
    struct workers *workers = &self->workers;
    struct triage *triage = &self->run.triage;
    triage->reproducer.runner.while_waiting =
        workers->count > 1 || is_slow_to_start(self) ? supervise_in_background : NULL;
    triage->reproducer.runner.context = self;
    for (size_t i = 0; i < workers->count; i++)
        if (workers->entries[i].state == ENTRY_PAUSED)
            workers->entries[i].state = ENTRY_IDLE;
    if (!reclaim_tick(&self->run, &self->error) || !workers_start(workers, &self->error))
        return false;
    workers_watch(workers, longest_sleep(self));
    apply_stop_rules(self);
    if (!change_locate(&self->run.change, &self->run.search.branches, &self->error))
        return false;

    size_t known = triage->findings.count;
    for (size_t i = 0; i < workers->count && triage->findings.count == known; i++)
        if (worker_entry_has_ended(&workers->entries[i]) &&
            !handle_worker_exit(self, &workers->entries[i]))
            return false;
    return !branches_overflowed(&self->run.search.branches) ||
           error_set(&self->error,
                     "the subject has more than %s counters or %d instrumented objects; compile "
                     "the parts that are not under test with a plain compiler",
                     units_count(BRANCH_LIMIT).text, MODULE_LIMIT);
}

/* A kept hang takes the whole timeout, so the time for the search starts after these. */
static bool check_regression(struct campaign *self)
{
    struct property_run *run = &self->run;
    bool done = regressions_check_next(&run->regressions, &run->triage, &self->error);
    self->search_started = elapsed(self);
    if (run->regressions.checked == run->regressions.count && run->settings.stop.on_failure)
        for (size_t i = 0; i < run->triage.findings.count; i++)
            if (run->triage.findings.items[i].reproducible &&
                !strings_have(&run->settings.known, run->triage.findings.items[i].failure.id))
                halt(self, STOP_FAILURE);
    return done;
}

/* stats.json lists a finding before it is confirmed and shrunk, and is written again after. */
static bool investigate(struct campaign *self)
{
    checkpoint_hurry(&self->checkpoint);
    return triage_investigate(&self->run.triage, &self->error);
}

/* Postponed work gets the core of a worker that has ended, or is done after the search. That is all
 * of it, unless the time is up. */
static void allow_slow_work(struct campaign *self)
{
    struct triage *triage = &self->run.triage;
    bool is_over = workers_count_in(&self->workers, ENTRY_FINISHED) == self->workers.count;
    triage->allowance.campaign_seconds = search_seconds(self);
    triage->allowance.is_limited =
        self->run.settings.mode == MODE_FUZZ &&
        (!is_over || self->stop == STOP_TIME || (self->takes_turns && !self->stop));
    if (is_over)
        triage_take_up_postponed(triage);
}

static bool has_work(const struct campaign *self)
{
    if (signals_interrupted())
        return workers_count_in(&self->workers, ENTRY_STARTED);
    return workers_count_in(&self->workers, ENTRY_FINISHED) < self->workers.count ||
           self->run.regressions.checked < self->run.regressions.count ||
           triage_has_pending(&self->run.triage);
}

bool campaign_step(struct campaign *self)
{
    const struct regressions *regressions = &self->run.regressions;
    bool has_pending = triage_has_pending(&self->run.triage) && !signals_interrupted();
    bool done = regressions->checked < regressions->count ? check_regression(self)
                : has_pending                             ? investigate(self)
                                                          : supervise(self);
    allow_slow_work(self);
    bool goes_on = done && has_work(self);
    self->has_error = !done || (goes_on && !checkpoint_tick(&self->checkpoint, &self->error));
    return goes_on && !self->has_error;
}

/* ---- Turns ---- */

static void end_pause(struct campaign *self)
{
    double paused = self->paused_at > 0 ? clock_seconds() - self->paused_at : 0;
    self->started += paused;
    self->checkpoint.started += paused;
    self->paused_at = 0;
}

void campaign_begin_turn(struct campaign *self, uint64_t runs)
{
    end_pause(self);
    self->takes_turns = true;
    self->is_turn_ending = false;
    self->run.search.control->stop = false;
    self->cases_before_turn = cases_begun(self);
    self->run.settings.search.runs = runs;
    for (size_t i = 0; i < self->workers.count; i++)
        if (self->workers.entries[i].state == ENTRY_FINISHED)
            self->workers.entries[i].state = ENTRY_IDLE;
}

void campaign_end_turn(struct campaign *self)
{
    self->is_turn_ending = true;
}

bool campaign_pause(struct campaign *self)
{
    if (self->has_error || self->stop || signals_interrupted())
        return false;
    self->has_error = !checkpoint_pause(&self->checkpoint, &self->error);
    self->paused_at = self->has_error ? 0 : clock_seconds();
    return !self->has_error;
}

void campaign_end(struct campaign *self, enum stop reason)
{
    end_pause(self);
    halt(self, reason);
}

/* ---- Start and end ---- */

struct campaign *campaign_open(const struct settings *settings, struct error *error)
{
    struct campaign *self = memory_zeroed(1, sizeof *self);
    struct property_run *run = &self->run;
    if (property_run_open(run, settings, error)) {
        workers_init(&self->workers, &run->search, &run->triage,
                     settings->mode != MODE_TEST && run->settings.search.runs);
        poll_set_add(&self->workers.poll_set, &run->triage.reproducer.runner.worker.process);
        self->started = clock_seconds();
        if (checkpoint_open(&self->checkpoint, run, &self->workers, self->started, error))
            return self;
    }
    campaign_close(self);
    return NULL;
}

struct snapshot campaign_snapshot(const struct campaign *self)
{
    const struct property_run *run = &self->run;
    const struct worker *first = self->workers.entries->worker;
    struct snapshot snapshot = {
        .settings = &run->settings,
        .stats = run->stats,
        .before = run->before,
        .progress = search_progress(&run->search),
        .search_seconds = search_seconds(self),
        .stopped_by = run->stopped_by,
        .findings = &run->triage.findings,
        .histories = &run->histories,
        .builds = &run->builds,
        .changed_lines = &run->changed_lines,
        .aim = run->search.aim,
        .corpus_skipped = run->corpus_skipped,
        .last_failed_worker = run->triage.last_failed_worker,
        .regressions = &run->regressions,
        .seeds = &run->seeds,
        .seeds_begun = MIN(run->search.control->next_seed, run->seeds.count) - run->unrun_seeds,
        .seed_results = run->search.seed_results,
        .unjudged = &self->unjudged,
        .peers = run->exchange.valid_peers,
        .unexplained_cuts = run->triage.suspect_count,
        .imported = run->search.control->imported_count,
        .new_inputs = &run->search.new_inputs,
        .branches = &run->search.branches,
        .feedback = &run->search.feedback,
        .counts = &run->search.counts,
        .drops = run->shared.drops,
        .cannot_check_leaks = first->context.leaks.checks == LEAKS_UNCHECKABLE,
        .has_crashed_between_cases = *self->engine_crash.message,
        .record = worker_record(first),
    };
    snapshot.are_seeds_over = snapshot.seeds_begun + run->unrun_seeds == run->seeds.count;
    for (size_t i = 0; i < self->workers.count; i++) {
        const struct worker *worker = self->workers.entries[i].worker;
        snapshot.are_seeds_over &= !self->workers.entries[i].searcher->progress->in_seeds;
        snapshot.unexplained_cuts += self->workers.entries[i].slow_runs.unexplained;
        snapshot.largest_memory = MAX(snapshot.largest_memory, worker->watchdog.memory_seen);
        if (worker->context.slot->phase == PHASE_CASE)
            snapshot.longest_case = MAX(snapshot.longest_case, worker->watchdog.case_seconds);
        if (!snapshot.exit_status)
            snapshot.exit_status = worker_exit_status(worker);
    }
    return snapshot;
}

static enum stop final_reason(const struct campaign *self)
{
    if (self->has_error)
        return STOP_ERROR;
    if (signals_interrupted())
        return STOP_INTERRUPTION;
    if (!self->takes_turns &&
        search_progress(&self->run.search).runs >= self->run.settings.search.runs)
        return STOP_RUNS;
    return self->stop ? self->stop : STOP_FAILURE;
}

enum status campaign_finish(struct campaign *self, struct error *error)
{
    workers_stop(&self->workers);
    self->run.stopped_by = final_reason(self);
    bool is_saved = checkpoint_close(&self->checkpoint, error);
    if (self->has_error)
        *error = self->error;
    unjudged_list(&self->run, &self->unjudged);
    enum status status =
        self->has_error || !is_saved ? STATUS_ERROR : property_run_status(&self->run, error);
    if (status == STATUS_PASSED && *self->engine_crash.message) {
        error_set(error, "the subject may write over memory that is not its own, as %s",
                  self->engine_crash.message);
        return STATUS_ERROR;
    }
    if (status == STATUS_ERROR || !self->unjudged.count)
        return status;
    error_set(error, "property %s: not all of its cases could be run as they were meant",
              self->run.settings.exec.property->name);
    return STATUS_ERROR;
}

bool campaign_write_branches(const struct campaign *self, struct error *error)
{
    const struct search *search = &self->run.search;
    return branches_csv_write(self->run.settings.out, &search->counts, &search->branches,
                              &self->run.saved_coverage, "", error);
}

void campaign_close(struct campaign *self)
{
    workers_free(&self->workers);
    strings_free(&self->unjudged);
    property_run_close(&self->run);
    free(self);
}
