/* The modes that take single files: to run, to minimise and to cleanse them. */
#include "base/clock.h"
#include "campaign/unjudged.h"
#include "case/debugger.h"
#include "cli/libfuzzer/coverage_report.h"
#include "cli/libfuzzer/crash_report.h"
#include "cli/libfuzzer/modes.h"
#include "corpus/import.h"
#include "executor/early_start.h"
#include "executor/properties.h"
#include "executor/signals.h"
#include "executor/target.h"
#include "triage/reproducer.h"

#include <math.h>

enum { MINIMIZE_SECONDS = 600 };

static bool read_input(const struct libfuzzer_flags *flags, const char *path, struct casefile *file,
                       struct error *error)
{
    const struct exec_settings *settings = &flags->options.settings.exec;
    if (view_ends_with(view_of(path), ".case") && casefile_read(file, path, error))
        return (strcmp(file->property, target_property.name) == 0 ||
                error_set(error, "%s is a case of the property '%s'", path, file->property)) &&
               target_load_generator(file, settings->spec, error);
    CLEANUP(text_free) struct text input = {0};
    bool done = file_read(path, settings->input_limit, &input, error);
    input.size = settings->max_input ? MIN(input.size, settings->max_input) : input.size;
    *file = import_case_of_bytes(text_view(&input));
    return done;
}

static void print_about(const char *before, const char *path, const char *after)
{
    struct text line = {0};
    text_puts(&line, before);
    text_show_line(&line, path);
    text_puts(&line, after);
    text_flush(&line, stderr);
}

/* ---- Running ---- */

struct file_runner {
    const struct libfuzzer_flags *flags;
    struct casefile *files;
    struct worker worker;
    struct lineup *lineup;
    struct allocation_runs *sweeps; /* shared */
    bool is_in_worker, has_failed;

    /* Only if the coverage is to be printed. */
    struct branches branches;
    struct tracer tracer;
    struct trace trace;
    struct seen_coverage *seen_coverage;
};

static void prepare_to_measure(struct file_runner *self, struct shared *shared)
{
    struct scan_variant variants[SCAN_MAX_VARIANTS];
    scan_variants(variants);
    self->branches = branches_create(shared);
    self->tracer = tracer_create(shared, &self->branches, variants[0].scan);
    self->trace = tracer_new_trace(shared);
    self->seen_coverage = seen_create(shared);
    self->worker.context.c.meter = &self->tracer.meter;
    tracer_attach(&self->tracer);
}

static enum verdict run_source(struct file_runner *self, struct source *source)
{
    struct worker_context *worker = &self->worker.context;
    if (self->seen_coverage)
        tracer_start(&self->tracer, &self->trace);
    enum verdict verdict =
        self->is_in_worker ? worker_run_case(worker, source) : case_run(&worker->c, source);
    if (self->seen_coverage) {
        tracer_finish(&self->tracer);
        seen_add(self->seen_coverage, &self->trace, verdict == VERDICT_VALID, NULL);
    }
    self->has_failed |= verdict == VERDICT_FAILED;
    return verdict;
}

static void note_sweep(struct file_runner *self)
{
    const struct allocation_sweep *sweep = &self->lineup->sweep;
    self->sweeps->asked += sweep->has_begun;
    self->sweeps->allocated += sweep->count > 0;
    if (sweep->count && !sweep->saved)
        fprintf(stderr, "INFO: each of %u allocations was made to fail in turn\n", sweep->count);
}

static bool run_file(void *context, size_t index)
{
    struct file_runner *self = context;
    const char *path = self->flags->options.operands.items[index];
    double start = clock_seconds();
    print_about("Running: ", path, "\n");
    for (int64_t left = MAX(self->flags->runs, 1); left; left--) {
        struct worker_context *worker = &self->worker.context;
        lineup_start(self->lineup, &self->files[index], false);
        for (struct source *source; (source = lineup_next(self->lineup, &worker->c));)
            lineup_take(self->lineup, run_source(self, source));
        note_sweep(self);
        fflush(stdout);
    }
    char took[32];
    snprintf(took, sizeof took, " in %.0f ms\n", 1000 * (clock_seconds() - start));
    print_about("Executed ", path, took);
    return true;
}

/* A debugger stops at a fault only in the process that it has started. */
static int run_here(struct file_runner *self)
{
    signals_restore();
    debugger_await();
    properties_run_setups(&target_property);
    for (size_t i = 0; i < self->flags->options.operands.count; i++)
        run_file(self, i);
    case_free(&self->worker.context.c);
    signals_take_over();
    return self->has_failed ? (int)self->flags->error_exitcode : 0;
}

static int run_in_worker(struct file_runner *self)
{
    struct error error;
    self->is_in_worker = true;
    struct case_list list = {self->flags->options.operands.count, self, run_file};
    switch (runner_run_list(&self->worker, &list, &error)) {
    case EXIT_REASON_DONE:
        return worker_exit_status(&self->worker);
    case EXIT_REASON_STOPPED:
        return crash_report_interrupted();
    case EXIT_REASON_FAILURE:
    case EXIT_REASON_INVALID:
        return crash_report_print(self->flags, &self->worker);
    default:
        return libfuzzer_refuse(&error);
    }
}

int libfuzzer_replay(struct libfuzzer_flags *flags)
{
    const struct strings *paths = &flags->options.operands;
    struct file_runner self = {flags, memory_zeroed(paths->count, sizeof *self.files)};
    CLEANUP(shared_free) struct shared shared = {0};
    struct error error;
    size_t largest = 0;
    bool done = true;
    for (size_t i = 0; done && i < paths->count; i++) {
        done = read_input(flags, paths->items[i], &self.files[i], &error);
        largest = MAX(largest, choices_cost(&self.files[i].choices));
    }
    worker_init(&self.worker, &shared, &flags->options.settings.exec,
                flags->options.settings.exec.max_choices + largest);
    self.worker.context.c.keeps_outline = true;
    self.lineup = private_alloc(&shared, sizeof *self.lineup);
    self.lineup->sweeps_any_case = true;
    self.sweeps = shared_alloc(&shared, sizeof *self.sweeps);
    if (coverage_report_is_wanted(flags))
        prepare_to_measure(&self, &shared);
    if (done)
        fprintf(stderr, "Running %zu inputs %lld time(s) each.\n", paths->count,
                (long long)MAX(flags->runs, 1));
    int status = !done                                             ? libfuzzer_refuse(&error)
                 : usage_is_debugged() && !early_start_is_active() ? run_here(&self)
                                                                   : run_in_worker(&self);
    if (!status && !unjudged_check_allocations(*self.sweeps, &error))
        status = libfuzzer_refuse(&error);
    if (done)
        coverage_report_print(flags, &self.branches, self.seen_coverage, NULL);
    worker_free(&self.worker);
    for (size_t i = 0; i < paths->count; i++)
        casefile_free(&self.files[i]);
    free(self.files);
    return status;
}

/* ---- Working on a failing input ---- */

struct failing_input {
    const struct libfuzzer_flags *flags;
    const char *path;
    struct casefile file;
    struct choices choices; /* as they failed */
    struct text input;
    struct reproducer reproducer;
    struct failure failure;
};

/* The worker's last run is to be of that input, if an allocation has to fail with it. */
static bool save(const struct failing_input *self, const char *kind, struct view named_by,
                 struct view contents)
{
    return crash_report_save_artifact(self->flags, kind, named_by, contents,
                                      &self->reproducer.runner.worker);
}

static int minimize(struct failing_input *self)
{
    const struct settings *settings = &self->flags->options.settings;
    struct shrunk shrunk = {0};
    bool is_shrunk =
        reproducer_shrink(&self->reproducer, &self->choices, &self->failure,
                          isinf(settings->stop.time) ? MINIMIZE_SECONDS : settings->stop.time,
                          settings->search.runs ? settings->search.runs : UINT64_MAX, &shrunk);
    struct view least = is_shrunk ? record_input(worker_record(&self->reproducer.runner.worker))
                                  : text_view(&self->input);
    choices_free(&shrunk.choices);
    if (!is_shrunk && choices_failing_allocation(&self->choices))
        reproducer_confirm(&self->reproducer, &self->choices, &self->failure);
    if (!save(self, "minimized-from", text_view(&self->input), least))
        return EXIT_USAGE;
    fprintf(stderr, "CRASH_MIN: failed to minimize beyond %zu bytes, exiting\n", least.size);
    return 0;
}

static bool fails_alike(struct failing_input *self)
{
    CLEANUP(casefile_free) struct casefile file = import_case_of_bytes(text_view(&self->input));
    struct choices choices = file.choices;
    AUTO_FREE struct choice *items = memory_zeroed(choices.count + 1, sizeof *items);
    choices.items = memcpy(items, choices.items, choices.count * sizeof *items);
    int64_t allocation = choices_failing_allocation(&self->choices);
    if (allocation)
        items[choices.count++] = (struct choice){(uint64_t)allocation, .kind = CHOICE_ALLOCATION};
    return reproducer_confirm(&self->reproducer, &choices, &self->failure);
}

static bool blank(struct failing_input *self, char *byte)
{
    char old = *byte;
    if (old == ' ' || old == '\xff')
        return false;
    for (const char *each = " \xff"; *each; each++) {
        *byte = *each;
        if (fails_alike(self))
            return true;
    }
    *byte = old;
    return false;
}

static int cleanse(struct failing_input *self)
{
    CLEANUP(text_free) struct text original = {0};
    text_append(&original, self->input.data, self->input.size);
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (size_t at = 0; at < self->input.size && !signals_interrupted(); at++)
            has_changed |= blank(self, self->input.data + at);
    }
    if (choices_failing_allocation(&self->choices))
        fails_alike(self);
    bool done = save(self, "cleansed-from", text_view(&original), text_view(&self->input));
    return done ? 0 : EXIT_USAGE;
}

static int examine(struct failing_input *self, int (*reduce)(struct failing_input *))
{
    struct error error;
    const struct worker *worker = &self->reproducer.runner.worker;
    enum exit_reason reason = reproducer_line_up(&self->reproducer, &self->file, &error);
    if (reason != EXIT_REASON_FAILURE && reason != EXIT_REASON_ERROR)
        error_set(&error, "the input %s did not crash", self->path);
    if (reason != EXIT_REASON_FAILURE)
        return signals_interrupted() ? crash_report_interrupted() : libfuzzer_refuse(&error);
    struct view input = record_input(worker_record(worker));
    text_append(&self->input, input.data, input.size);
    self->failure = reproducer_examine(&self->reproducer, worker);
    struct casefile failing = casefile_of_record(worker_record(worker), NULL);
    self->choices = choices_duplicate(&failing.choices);
    crash_report_print(self->flags, worker);
    print_about("CRASH_MIN: '", self->path, "' caused a crash\n");
    int status = reduce(self);
    return signals_interrupted() ? crash_report_interrupted() : status;
}

static int work_on_file(struct libfuzzer_flags *flags, int (*reduce)(struct failing_input *))
{
    const struct exec_settings *settings = &flags->options.settings.exec;
    struct failing_input self = {flags, flags->options.operands.items[0]};
    CLEANUP(shared_free) struct shared shared = {0};
    struct error error;
    bool is_read = read_input(flags, self.path, &self.file, &error);
    reproducer_init(&self.reproducer, &shared, settings,
                    settings->max_choices + choices_cost(&self.file.choices));
    self.reproducer.lineup->sweeps_any_case = true;
    int status = is_read ? examine(&self, reduce) : libfuzzer_refuse(&error);
    reproducer_free(&self.reproducer);
    failure_free(&self.failure);
    text_free(&self.input);
    choices_free(&self.choices);
    casefile_free(&self.file);
    return status;
}

int libfuzzer_minimize(struct libfuzzer_flags *flags)
{
    return work_on_file(flags, minimize);
}

int libfuzzer_cleanse(struct libfuzzer_flags *flags)
{
    return work_on_file(flags, cleanse);
}
