/* The command `export`. A case holds only choices, so each is run again for its input. */
#include "base/units.h"
#include "cli/commands/commands.h"
#include "corpus/seeds.h"
#include "executor/runner.h"
#include "executor/signals.h"
#include "executor/target.h"
#include "store/stats_file.h"
#include "store/workdir.h"

struct exporter {
    const char *from, *to;
    struct strings cases;
    struct runner runner;
    size_t written, without_input, failing;
};

static bool write_input(struct exporter *exporter, const char *case_path, struct error *error)
{
    const char *name = file_name(case_path);
    AUTO_FREE char *path =
        text_format("%s/%.*s", exporter->to, (int)(strlen(name) - strlen(".case")), name);
    struct view input = record_input(worker_record(&exporter->runner.worker));
    bool done = file_write(path, input.data, input.size, error);
    exporter->written += done;
    return done;
}

static bool export_case(struct exporter *exporter, const char *path, struct error *error)
{
    CLEANUP(casefile_free) struct casefile file = {0};
    const struct record *record = worker_record(&exporter->runner.worker);
    if (!seeds_read_case(&file, path, &exporter->runner.settings))
        return true;
    enum exit_reason reason =
        runner_run(&exporter->runner, &(struct proposal){file.choices}, error);
    if (reason == EXIT_REASON_ERROR || reason == EXIT_REASON_IN_ENGINE)
        return false;
    if (reason == EXIT_REASON_STOPPED)
        return true;
    exporter->failing += reason == EXIT_REASON_FAILURE;
    exporter->without_input += !record->state->has_input;
    return !record->state->has_input || write_input(exporter, path, error);
}

/* Their generators are loaded too, before any worker starts. */
static size_t largest_cost(const struct strings *cases, const struct generator_spec *current)
{
    size_t largest = 0;
    for (size_t i = 0; i < cases->count; i++) {
        CLEANUP(casefile_free) struct casefile file = {0};
        if (casefile_read(&file, cases->items[i], &(struct error){0})) {
            largest = MAX(largest, choices_cost(&file.choices));
            target_load_generator(&file, current, &(struct error){0});
        }
    }
    return largest;
}

static bool export_cases(struct exporter *exporter, const struct exec_settings *settings,
                         struct error *error)
{
    CLEANUP(shared_free) struct shared shared = {0};
    bool done = true;
    signals_take_over();
    runner_init(&exporter->runner, &shared, settings,
                settings->max_choices + largest_cost(&exporter->cases, settings->spec));
    runner_reset(&exporter->runner, settings->timeout, false);
    for (size_t i = 0; done && i < exporter->cases.count && !signals_interrupted(); i++)
        done = export_case(exporter, exporter->cases.items[i], error);
    worker_free(&exporter->runner.worker);
    signals_restore();
    if (done && signals_interrupted())
        return error_set(error, "interrupted after %s inputs", units_count(exporter->written).text);
    if (done && exporter->without_input && !exporter->written)
        return error_set(error,
                         "the property %s never calls bd_input, so it has no inputs to export",
                         settings->property->name);
    return done;
}

static void print_result(const struct exporter *exporter)
{
    text_print(stdout, "Wrote %s input%s to %s\n", units_count(exporter->written).text,
               exporter->written == 1 ? "" : "s", exporter->to);
    if (exporter->without_input)
        warning_print("%zu of the cases ended before bd_input, and have no file",
                      exporter->without_input);
    if (exporter->failing)
        warning_print("%zu of the cases fail now; to resume the campaign would report them",
                      exporter->failing);
}

enum status command_export(const struct exec_settings *given, const struct strings *folders)
{
    struct error error;
    if (folders->count != 2)
        return error_printf("export takes a campaign's folder, and a folder for the inputs");
    struct exec_settings settings = *given;
    struct exporter exporter = {folders->items[0], folders->items[1]};
    CLEANUP(stats_file_free) struct stats_file file;
    bool done = stats_file_read(&file, exporter.from, &error) &&
                (settings.property = stats_file_find_property(&file, exporter.from, &error)) &&
                workdir_list_corpus(exporter.from, &exporter.cases, &error) &&
                file_make_folder(exporter.to, &error) && export_cases(&exporter, &settings, &error);
    if (done)
        print_result(&exporter);
    strings_free(&exporter.cases);
    return done ? STATUS_PASSED : error_print(&error);
}
