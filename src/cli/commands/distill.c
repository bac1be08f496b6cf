/* The command `distill`. The cases run from the smallest up, and each that adds coverage stays.
 * Those then run from the largest down, as a later one may have made an earlier one needless. */
#include "base/units.h"
#include "cli/commands/commands.h"
#include "corpus/seeds.h"
#include "coverage/tracer.h"
#include "store/stats_file.h"

#include "executor/properties.h"
#include "executor/runner.h"
#include "executor/signals.h"
#include "lineup/lineup.h"
#include "store/workdir.h"

/* A case is unjudged if it does not load or run to its end, and then it stays. */
enum fate { FATE_NEEDED, FATE_SPARE, FATE_UNJUDGED };

struct distiller {
    char *const *paths; /* the smallest first */
    size_t count;
    bool is_descending;
    struct worker worker;
    struct branches branches;
    struct tracer tracer;
    struct trace trace;
    uint32_t *features;
    struct feedback feedback; /* shared, as are the next two */
    uint8_t *fates;
    struct lineup *lineup;
};

/* ---- In the worker ---- */

static enum fate judge(struct distiller *self, const struct casefile *file)
{
    enum verdict verdict = VERDICT_VALID;
    lineup_start(self->lineup, file, false);
    for (struct source *source; (source = lineup_next(self->lineup, &self->worker.context.c));) {
        tracer_start(&self->tracer, &self->trace);
        verdict = worker_run_case(&self->worker.context, source);
        tracer_finish(&self->tracer);
        lineup_take(self->lineup, verdict);
    }
    /* Until the property has shown its window, a rejected case has the generator's coverage. */
    if (verdict == VERDICT_INVALID && case_program_has_windows() && !*self->tracer.windowed &&
        !self->is_descending)
        return FATE_NEEDED;
    if (verdict != VERDICT_VALID && verdict != VERDICT_INVALID)
        return FATE_UNJUDGED;
    struct evidence run = {&self->trace, event_log, .is_valid = verdict == VERDICT_VALID};
    return feedback_judge(&self->feedback, &run, self->features).features.count ? FATE_NEEDED
                                                                                : FATE_SPARE;
}

static bool run_candidate(void *context, size_t turn)
{
    struct distiller *self = context;
    size_t index = self->is_descending ? self->count - 1 - turn : turn;
    CLEANUP(casefile_free) struct casefile file = {0};
    if (self->fates[index] != FATE_NEEDED)
        return true;
    self->fates[index] = FATE_UNJUDGED;
    if (seeds_read_case(&file, self->paths[index], self->worker.context.settings))
        self->fates[index] = (uint8_t)judge(self, &file);
    return true;
}

/* ---- In the supervisor ---- */

static bool leave_unjudged(void *context, size_t turn, enum exit_reason reason)
{
    (void)context, (void)turn, (void)reason;
    return true;
}

static bool make_pass(struct distiller *self, struct shared *shared, struct error *error)
{
    self->feedback = feedback_create(shared);
    struct case_list list = {self->count, self, run_candidate, leave_unjudged};
    bool done = runner_run_list(&self->worker, &list, error) == EXIT_REASON_DONE;
    return signals_interrupted() ? error_set(error, "interrupted, and the corpus is as it was")
                                 : done;
}

/* A case has no more choices and bytes than its file has bytes. */
static void distiller_init(struct distiller *self, struct shared *shared,
                           const struct exec_settings *settings, const struct strings *cases)
{
    *self = (struct distiller){cases->items, cases->count};
    size_t largest = self->count ? file_size(self->paths[self->count - 1]) : 0;
    worker_init(&self->worker, shared, settings,
                settings->max_choices + MIN(largest, CHOICE_LIMIT));
    self->worker.context.reporting = REPORT_NONE;
    struct scan_variant variants[SCAN_MAX_VARIANTS];
    scan_variants(variants);
    self->branches = branches_create(shared);
    self->tracer = tracer_create(shared, &self->branches, variants[0].scan);
    self->worker.context.c.meter = &self->tracer.meter;
    self->trace = tracer_new_trace(shared);
    self->features = private_alloc(shared, FEATURES_PER_RUN * sizeof *self->features);

    self->fates = shared_alloc(shared, self->count);
    self->lineup = shared_alloc(shared, sizeof *self->lineup);
}

static bool set_aside(const struct distiller *self, const char *spare, size_t *kept,
                      struct error *error)
{
    bool done = true;
    for (size_t i = 0; done && i < self->count; i++) {
        if (self->fates[i] != FATE_SPARE)
            continue;
        const char *path = self->paths[i];
        AUTO_FREE char *target = text_format("%s/%s", spare, file_name(path));
        done = (*kept < self->count || file_make_folder(spare, error)) &&
               file_move(path, target, error);
        *kept -= done;
    }
    return done;
}

static void print_result(const struct distiller *self, size_t kept, const char *spare)
{
    struct text out = {0};
    size_t unjudged = 0;
    for (size_t i = 0; i < self->count; i++)
        unjudged += self->fates[i] == FATE_UNJUDGED;
    text_printf(&out, "Kept %s of %s cases, which cover %s branches", units_count(kept).text,
                units_count(self->count).text,
                units_count(self->feedback.seen_coverage->covered).text);
    if (kept < self->count) {
        text_puts(&out, ". The rest are now in ");
        text_show_line(&out, spare);
    }
    text_puts(&out, "\n");
    text_flush(&out, stdout);
    if (unjudged)
        warning_print(
            "%zu of those kept do not load, or fail now; to resume the campaign would name them",
            unjudged);
}

static bool distill(const char *folder, struct stats_file *file,
                    const struct exec_settings *settings, struct strings *cases,
                    struct error *error)
{
    CLEANUP(shared_free) struct shared shared = {0};
    struct distiller self;
    size_t kept = cases->count;
    AUTO_FREE char *spare = workdir_path(folder, WORKDIR_SPARE);
    file_sort_by_size(cases);
    distiller_init(&self, &shared, settings, cases);
    signals_take_over();
    bool done = make_pass(&self, &shared, error);
    self.is_descending = true;
    done = done && make_pass(&self, &shared, error) &&
           (!kept || self.feedback.seen_coverage->covered ||
            error_set(error, "no case covers any branch, so none can be judged. Is the subject "
                             "compiled with bediv-cc?")) &&
           set_aside(&self, spare, &kept, error);
    file->stats.corpus = (double)kept;
    done = done && stats_file_write(file, folder, error);
    worker_free(&self.worker);
    signals_restore();
    if (done)
        print_result(&self, kept, spare);
    return done;
}

enum status command_distill(const struct exec_settings *given, const struct strings *folders)
{
    struct error error;
    if (folders->count != 1)
        return error_printf("distill takes one campaign's folder");
    const char *path = folders->items[0];
    struct exec_settings settings = *given;
    CLEANUP(workdir_close) struct workdir folder = {.lock = -1};
    CLEANUP(strings_free) struct strings cases = {0};
    CLEANUP(stats_file_free) struct stats_file file = {0};
    settings.ignores_leaks = true;
    bool done = (!file_exists_in(path, WORKDIR_STATS) || workdir_hold(&folder, path, &error)) &&
                stats_file_read(&file, path, &error) &&
                (settings.property = properties_find(file.property, &error)) &&
                workdir_list_corpus(path, &cases, &error) &&
                distill(path, &file, &settings, &cases, &error);
    return done ? STATUS_PASSED : error_print(&error);
}
