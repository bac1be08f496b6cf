#include "campaign/checkpoint.h"

#include "base/clock.h"
#include "campaign/histories.h"
#include "coverage/symbols.h"
#include "diversity/counts_file.h"
#include "executor/target.h"
#include "generators/spec.h"
#include "store/details_file.h"

#include <sys/resource.h>

/* In seconds. At first, when the figures change fastest, a period is only the time so far. */
#define STATS_PERIOD 0.25
#define SHORTEST_FILES_PERIOD 0.5 /* later a hundredth of the time so far, up to the next */
#define LONGEST_FILES_PERIOD 30.0

/* These are multiples of what the work last took. The workers wait while the counts are saved. */
#define TIME_BETWEEN_REFRESHES 100
#define TIME_BETWEEN_SAVES 400

enum { CASES_PER_STEP = 500 }; /* so that a burst of them does not hold up the watchdog */

static double seconds_of(struct timeval time)
{
    return (double)time.tv_sec + (double)time.tv_usec * 1e-6;
}

/* Of this process and of the children that it has reaped. */
static double cpu_seconds(void)
{
    struct rusage self;
    struct rusage children;
    getrusage(RUSAGE_SELF, &self);
    getrusage(RUSAGE_CHILDREN, &children);
    return seconds_of(self.ru_utime) + seconds_of(self.ru_stime) + seconds_of(children.ru_utime) +
           seconds_of(children.ru_stime);
}

static double elapsed(const struct checkpoint *self)
{
    return clock_seconds() - self->started;
}

static void note_saved_coverage(const struct property_run *run)
{
    const struct search *search = &run->search;
    if (run->settings.mode == MODE_FUZZ && (run->seeds.count || search->control->imported_count))
        saved_coverage_update(&run->saved_coverage, search->feedback.seen_coverage,
                              &search->branches);
}

static void refresh_stats(struct checkpoint *self)
{
    double now = elapsed(self);
    note_saved_coverage(self->run);
    property_run_collect_stats(
        self->run, now, cpu_seconds() + workers_cpu_seconds(self->workers) - self->cpu_at_start);
    self->stats_due =
        now + MAX(MIN(STATS_PERIOD, now), TIME_BETWEEN_REFRESHES * (elapsed(self) - now));
}

static bool write_stats_file(struct property_run *run, struct error *error)
{
    const struct settings *settings = &run->settings;
    const struct exec_settings *exec = &settings->exec;
    AUTO_FREE char *program = symbols_program_path();
    AUTO_FREE char *folder = file_absolute(".");
    session_update(&run->sessions.items[run->sessions.count - 1], &run->stats, &run->before,
                   &run->triage.findings);
    struct stats_file file = {
        .property = exec->property->name,
        .strategy = run->has_mixed_strategies ? STRATEGY_MIXED : settings->search.strategy->name,
        .generator = exec->property == &target_property ? exec->spec->name : "",
        .shard = settings->shard ? settings->shard : "",
        .seed = settings->search.seed,
        .build = run->build,
        .jobs = settings->search.jobs,
        .stopped_by = run->stopped_by,
        .harness = {program, exec->start_folder ? exec->start_folder : folder, exec->prefix,
                    exec->subject, exec->property->place},
        .arguments = settings->arguments,
        .stats = run->stats,
        .findings = run->triage.findings,
        .sessions = run->sessions,
    };
    builds_note(&run->builds, &file, time(NULL));
    return stats_file_write(&file, settings->out, error) && histories_update(run, error);
}

static bool write_stats(struct checkpoint *self, struct error *error)
{
    struct property_run *run = self->run;
    double period = MAX(MIN(SHORTEST_FILES_PERIOD, run->stats.seconds), run->stats.seconds / 100);
    self->files_due = MAX(elapsed(self) + MIN(period, LONGEST_FILES_PERIOD), self->stats_due);
    return write_stats_file(run, error) &&
           stats_append_to_timeline(run->settings.out, &run->stats, run->triage.findings.count,
                                    error);
}

static bool write_details(struct property_run *run, struct error *error)
{
    tested_lines_free(&run->changed_lines);
    run->changed_lines = change_measure(&run->change, &run->search.counts, &run->saved_coverage);
    for (size_t i = 0; i < run->triage.findings.count; i++) {
        const struct failure *failure = &run->triage.findings.items[i].failure;
        tested_lines_mark_failure(&run->changed_lines, failure->place);
        for (size_t j = 0; j < failure->stack.depth; j++)
            tested_lines_mark_failure(&run->changed_lines, failure->stack.frames[j].place);
    }
    return details_file_write(run->settings.out, run->build, &run->search,
                              run->settings.diff ? &run->changed_lines : NULL, error);
}

static bool write_counts(struct checkpoint *self, double start, struct error *error)
{
    const struct search *search = &self->run->search;
    AUTO_FREE char *path = workdir_path(self->run->settings.out, WORKDIR_COUNTS);
    struct draft draft;
    if (!file_start_draft(&draft, path, error))
        return false;
    counts_file_write(&search->counts, &search->branches, &self->run->saved_coverage,
                      self->run->build, draft.stream);
    trace_counts_release(&search->counts);
    bool done = file_finish_draft(&draft, error) && write_details(self->run, error);
    double now = elapsed(self);
    self->counts_due = now + TIME_BETWEEN_SAVES * (now - start);

    return done;
}

/* The workers count no trace meanwhile, so the two files are of one moment. */
static bool write_counts_and_stats(struct checkpoint *self, struct error *error)
{
    double start = elapsed(self);
    bool is_held = trace_counts_hold(&self->run->search.counts);
    refresh_stats(self);
    bool done = !is_held || write_counts(self, start, error);
    trace_counts_release(&self->run->search.counts);
    return done && write_stats(self, error);
}

static bool write_corpus(struct property_run *run, size_t most, struct error *error)
{
    return corpus_save(&run->search.corpus, run->corpus_folder, run->settings.exec.property->name,
                       most, error);
}

static bool exchange_cases(const struct checkpoint *self, struct error *error)
{
    return !self->run->settings.shard || exchange_tick(&self->run->exchange, elapsed(self), error);
}

bool checkpoint_open(struct checkpoint *self, struct property_run *run,
                     const struct workers *workers, double started, struct error *error)
{
    *self = (struct checkpoint){run, workers, started, cpu_seconds()};
    refresh_stats(self);
    return run->settings.mode != MODE_FUZZ ||
           ((run->search.is_resumed || write_counts_and_stats(self, error)) &&
            exchange_cases(self, error));
}

bool checkpoint_tick(struct checkpoint *self, struct error *error)
{
    if (self->run->settings.mode != MODE_FUZZ)
        return true;
    if (!write_corpus(self->run, CASES_PER_STEP, error) || !exchange_cases(self, error))
        return false;
    double now = elapsed(self);
    if (now >= self->files_due && now >= self->counts_due)
        return write_counts_and_stats(self, error);
    if (now >= self->stats_due || now >= self->files_due)
        refresh_stats(self);
    return now < self->files_due || write_stats(self, error);
}

bool checkpoint_pause(struct checkpoint *self, struct error *error)
{
    checkpoint_hurry(self);
    return write_corpus(self->run, SIZE_MAX, error) && checkpoint_tick(self, error) &&
           (!self->run->settings.shard || exchange_publish(&self->run->exchange, error));
}

bool checkpoint_close(struct checkpoint *self, struct error *error)
{
    struct property_run *run = self->run;
    bool saves = run->settings.mode == MODE_FUZZ;
    bool done = !saves || write_corpus(run, SIZE_MAX, error);
    refresh_stats(self);
    if (!saves)
        return histories_update(run, error);
    return done && write_counts_and_stats(self, error) &&
           builds_write(&run->builds, run->settings.out, error) &&
           (!run->settings.shard || exchange_publish(&run->exchange, error));
}
