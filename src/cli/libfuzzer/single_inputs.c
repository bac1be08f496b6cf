/* The jobs that take single files: to run, to minimise and to cleanse them. */
#include "base/clock.h"
#include "cli/libfuzzer/crash_report.h"
#include "corpus/import.h"
#include "executor/properties.h"
#include "executor/signals.h"
#include "executor/target.h"
#include "executor/watchdog.h"
#include "triage/reproducer.h"

#include <math.h>
#include <stdlib.h>

enum { MINIMIZE_SECONDS = 600, LARGEST_STATUS = 1 << 16 };

static bool read_input(const struct job *job, const char *path, struct casefile *file,
                       struct error *error)
{
    const struct settings *settings = &job->options.settings;
    if (view_ends_with(view_of(path), ".case") && casefile_read(file, path, error))
        return (strcmp(file->property, target_property.name) == 0 ||
                error_set(error, "%s is a case of the property '%s'", path, file->property)) &&
               target_prepare(file, settings->spec, error);
    struct text input = {0};
    bool done = file_read(path, CHOICE_LIMIT - SEEDS_SLACK, &input, error);
    input.size = settings->max_input ? MIN(input.size, settings->max_input) : input.size;
    *file = import_case_of_bytes(text_view(&input));
    text_free(&input);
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

struct player {
    const struct job *job;
    struct casefile *files;
    struct worker worker;
    bool is_in_worker;
};

static void play_all(void *argument)
{
    struct player *self = argument;
    const struct strings *paths = &self->job->options.operands;
    for (size_t i = 0; i < paths->count; i++) {
        double start = clock_seconds();
        print_about("Running: ", paths->items[i], "\n");
        for (int64_t left = MAX(self->job->runs, 1); left; left--) {
            struct replay replay = replay_of(self->files[i].choices);
            if (self->is_in_worker)
                worker_run_case(&self->worker, &replay.source);
            else
                case_run(&self->worker.c, &replay.source);
            fflush(stdout);
        }
        char took[32];
        snprintf(took, sizeof took, " in %.0f ms\n", 1000 * (clock_seconds() - start));
        print_about("Executed ", paths->items[i], took);
    }
}

static bool is_debugged(void)
{
    struct text status = {0};
    bool is_traced = file_read("/proc/self/status", LARGEST_STATUS, &status, &(struct error){0}) &&
                     strstr(status.data, "\nTracerPid:\t") &&
                     !strstr(status.data, "\nTracerPid:\t0\n");
    text_free(&status);
    return is_traced;
}

/* A debugger stops at a fault only in the process that it has started. */
static int play_here(struct player *self)
{
    signals_restore();
    properties_run_setups();
    play_all(self);
    case_free(&self->worker.c);
    signals_take_over();
    return 0;
}

static int play_in_worker(struct player *self)
{
    struct error error;
    self->is_in_worker = true;
    if (!worker_start(&self->worker, play_all, self, &error))
        return job_refuse(&error);
    while (!watchdog_wait(&self->worker))
        continue;
    switch (failure_exit_reason(&self->worker, &error)) {
    case EXIT_REASON_DONE:
        return alarm_at_exit(&self->worker);
    case EXIT_REASON_STOPPED:
        return alarm_interrupted();
    case EXIT_REASON_FAILURE:
    case EXIT_REASON_INVALID:
        return alarm_raise(self->job, &self->worker);
    default:
        return job_refuse(&error);
    }
}

int job_replay(struct job *job)
{
    const struct strings *paths = &job->options.operands;
    struct player self = {job, memory_zeroed(paths->count, sizeof *self.files)};
    struct shared shared = {0};
    struct error error;
    size_t largest = 0;
    bool done = true;
    for (size_t i = 0; done && i < paths->count; i++) {
        done = read_input(job, paths->items[i], &self.files[i], &error);
        largest = MAX(largest, choices_cost(&self.files[i].choices));
    }
    worker_init(&self.worker, &shared, &job->options.settings,
                job->options.settings.max_choices + largest);
    if (done)
        fprintf(stderr, "Running %zu inputs %lld time(s) each.\n", paths->count,
                (long long)MAX(job->runs, 1));
    int status = !done           ? job_refuse(&error)
                 : is_debugged() ? play_here(&self)
                                 : play_in_worker(&self);
    worker_free(&self.worker);
    shared_free(&shared);
    for (size_t i = 0; i < paths->count; i++)
        casefile_free(&self.files[i]);
    free(self.files);
    return status;
}

/* ---- Working on a failing input ---- */

struct patient {
    const struct job *job;
    const char *path;
    struct casefile file;
    struct text input;
    struct reproducer reproducer;
    struct failure failure;
};

static int minimize(struct patient *self)
{
    const struct settings *settings = self->reproducer.settings;
    struct shrunk shrunk = {0};
    bool is_shrunk = reproducer_shrink(&self->reproducer, &self->file.choices, &self->failure,
                                       isinf(settings->time) ? MINIMIZE_SECONDS : settings->time,
                                       settings->runs ? settings->runs : UINT64_MAX, &shrunk);
    struct view least = is_shrunk ? record_input(&self->reproducer.runner.worker.c.record)
                                  : text_view(&self->input);
    choices_free(&shrunk.choices);
    if (!alarm_save(self->job, "minimized-from", text_view(&self->input), least))
        return EXIT_USAGE;
    fprintf(stderr, "CRASH_MIN: failed to minimize beyond %zu bytes, exiting\n", least.size);
    return 0;
}

static bool fails_alike(struct patient *self)
{
    struct casefile file = import_case_of_bytes(text_view(&self->input));
    bool is_same = reproducer_confirm(&self->reproducer, &file.choices, &self->failure);
    casefile_free(&file);
    return is_same;
}

static bool blank(struct patient *self, char *byte)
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

static int cleanse(struct patient *self)
{
    struct text original = {0};
    text_append(&original, self->input.data, self->input.size);
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (size_t at = 0; at < self->input.size && !signals_interrupted(); at++)
            has_changed |= blank(self, self->input.data + at);
    }
    bool done =
        alarm_save(self->job, "cleansed-from", text_view(&original), text_view(&self->input));
    text_free(&original);
    return done ? 0 : EXIT_USAGE;
}

static int examine(struct patient *self, int (*treat)(struct patient *))
{
    struct error error;
    const struct worker *worker = &self->reproducer.runner.worker;
    enum exit_reason reason = reproducer_reproduce(&self->reproducer, &self->file.choices, &error);
    if (reason != EXIT_REASON_FAILURE && reason != EXIT_REASON_ERROR)
        error_set(&error, "the input %s did not crash", self->path);
    if (reason != EXIT_REASON_FAILURE)
        return signals_interrupted() ? alarm_interrupted() : job_refuse(&error);
    struct view input = record_input(&worker->c.record);
    text_append(&self->input, input.data, input.size);
    self->failure = failure_examine(worker);
    alarm_raise(self->job, worker);
    print_about("CRASH_MIN: '", self->path, "' caused a crash\n");
    int status = treat(self);
    return signals_interrupted() ? alarm_interrupted() : status;
}

static int work_on_file(struct job *job, int (*treat)(struct patient *))
{
    const struct settings *settings = &job->options.settings;
    struct patient self = {job, job->options.operands.items[0]};
    struct shared shared = {0};
    struct error error;
    bool is_read = read_input(job, self.path, &self.file, &error);
    reproducer_init(&self.reproducer, &shared, settings,
                    settings->max_choices + choices_cost(&self.file.choices));
    int status = is_read ? examine(&self, treat) : job_refuse(&error);
    reproducer_free(&self.reproducer);
    shared_free(&shared);
    failure_free(&self.failure);
    text_free(&self.input);
    casefile_free(&self.file);
    return status;
}

int job_minimize(struct job *job)
{
    return work_on_file(job, minimize);
}

int job_cleanse(struct job *job)
{
    return work_on_file(job, cleanse);
}
