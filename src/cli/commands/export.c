/* The command `export`. A case holds only choices, so each is run again for its input. */
#include "base/units.h"
#include "cli/commands/commands.h"
#include "corpus/seeds.h"
#include "executor/properties.h"
#include "executor/runner.h"
#include "executor/signals.h"
#include "lineup/lineup.h"
#include "store/stats_file.h"
#include "store/workdir.h"

struct exporter {
    const char *from, *to;
    struct seeds cases;
    struct worker worker;

    /* The worker writes the input of each case that it survives, and the supervisor the rest. */
    struct export_state {
        struct lineup lineup;
        size_t written, without_input, failing, stale;
        bool has_error;
        struct error error;
    } * state;
    bool *is_fatal; /* for each case */
};

/* Each is there if the program writes a profile for gcov or llvm-cov, which it does as it exits. */
extern const char gcov_state __asm__("__gcov_master") __attribute__((weak, visibility("default")));
__attribute__((weak)) int __llvm_profile_write_file(void);
__attribute__((weak)) void llvm_gcov_init(void);

static bool writes_profile(void)
{
    return &gcov_state || __llvm_profile_write_file || llvm_gcov_init;
}

static bool write_input(struct exporter *exporter, size_t index)
{
    struct export_state *state = exporter->state;
    const struct record *record = worker_record(&exporter->worker);
    const char *name = file_name(exporter->cases.items[index].path);
    AUTO_FREE char *path =
        text_format("%s/%.*s", exporter->to, (int)(strlen(name) - strlen(".case")), name);
    struct view input = record_input(record);
    if (!record->state->has_input)
        state->without_input++;
    else if (file_write(path, input.data, input.size, &state->error))
        state->written++;
    else
        state->has_error = true;
    return !state->has_error;
}

static void run_case(struct exporter *exporter, size_t index)
{
    struct lineup *lineup = &exporter->state->lineup;
    struct worker_context *worker = &exporter->worker.context;
    lineup_start(lineup, &exporter->cases.items[index].file, false);
    for (struct source *source; (source = lineup_next(lineup, &worker->c));)
        lineup_take(lineup, worker_run_case(worker, source));
}

static bool export_case(void *context, size_t index)
{
    struct exporter *exporter = context;
    run_case(exporter, index);
    exporter->state->stale += exporter->state->lineup.best.fit != FIT_SAME;
    return write_input(exporter, index);
}

static bool export_fatal_case(void *context, size_t index, enum exit_reason reason)
{
    struct exporter *exporter = context;
    exporter->state->failing += reason == EXIT_REASON_FAILURE;
    if (exporter->worker.context.slot->phase >= PHASE_EXIT || reason == EXIT_REASON_STOPPED)
        return true;
    exporter->is_fatal[index] = true;
    return reason != EXIT_REASON_IN_ENGINE && write_input(exporter, index);
}

static bool profile_case(void *context, size_t index)
{
    struct exporter *exporter = context;
    if (!exporter->is_fatal[index])
        run_case(exporter, index);
    return true;
}

/* A worker that dies writes no profile, so the cases before the last fatal one run again. */
static void profile_lost_cases(struct exporter *exporter)
{
    struct case_list list = {exporter->cases.count, exporter, profile_case};
    while (list.count && !exporter->is_fatal[list.count - 1])
        list.count--;
    if (list.count)
        runner_run_list(&exporter->worker, &list, &(struct error){0});
}

static bool export_cases(struct exporter *exporter, struct shared *shared,
                         const struct exec_settings *settings, struct error *error)
{
    struct export_state *state = exporter->state = shared_alloc(shared, sizeof *state);
    struct case_list list = {exporter->cases.count, exporter, export_case, export_fatal_case};
    exporter->is_fatal = private_alloc(shared, exporter->cases.count);
    signals_take_over();
    worker_init(&exporter->worker, shared, settings,
                settings->max_choices + exporter->cases.largest_cost);
    exporter->worker.context.reporting = REPORT_NONE;
    bool done = runner_run_list(&exporter->worker, &list, error) == EXIT_REASON_DONE;
    if (done && settings->ends_by_exit)
        profile_lost_cases(exporter);
    worker_free(&exporter->worker);
    signals_restore();
    if (state->has_error)
        return error_set(error, "%s", state->error.message);
    if (signals_interrupted())
        return error_set(error, "interrupted after %s inputs", units_count(state->written).text);
    if (done && state->without_input && !state->written)
        return error_set(error,
                         "the property %s never calls bd_input, so it has no inputs to export",
                         settings->property->name);
    return done;
}

static void print_result(const struct exporter *exporter)
{
    const struct export_state *state = exporter->state;
    text_print(stdout, "Wrote %s input%s to %s\n", units_count(state->written).text,
               state->written == 1 ? "" : "s", exporter->to);
    if (state->without_input)
        warning_print("%zu of the cases ended before bd_input, and have no file",
                      state->without_input);
    if (state->stale)
        warning_print("%zu of the cases no longer make the inputs that they were saved with",
                      state->stale);
    if (state->failing)
        warning_print("%zu of the cases fail now; to resume the campaign would report them",
                      state->failing);
}

enum status command_export(const struct exec_settings *given, const struct strings *folders)
{
    struct error error;
    if (folders->count != 2)
        return error_printf("export takes a campaign's folder, and a folder for the inputs");
    struct exec_settings settings = *given;
    struct exporter exporter = {folders->items[0], folders->items[1], {.are_only_replayed = true}};
    AUTO_FREE char *corpus = workdir_path(exporter.from, WORKDIR_CORPUS);
    CLEANUP(shared_free) struct shared shared = {0};
    CLEANUP(stats_file_free) struct stats_file file;
    settings.ignores_leaks = true;
    settings.ends_by_exit = writes_profile();
    bool done = stats_file_read(&file, exporter.from, &error) &&
                (settings.property = properties_find(file.property, &error)) &&
                seeds_load_corpus(&exporter.cases, corpus, &settings, &error) &&
                file_make_folder(exporter.to, &error) &&
                export_cases(&exporter, &shared, &settings, &error);
    if (done)
        print_result(&exporter);
    seeds_free(&exporter.cases);
    return done ? STATUS_PASSED : error_print(&error);
}
