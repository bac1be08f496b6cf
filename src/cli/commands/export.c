/* The command `export`. A case holds only choices, so each is run again for its input. */
#include "base/units.h"
#include "cli/commands/commands.h"
#include "cli/stored.h"
#include "corpus/seeds.h"
#include "executor/runner.h"
#include "executor/signals.h"
#include "executor/target.h"

#include <stdlib.h>

struct export
{
    const char *from, *to;
    struct strings cases;
    struct runner runner;
    size_t written, without_input, failing;
};

static bool write_input(struct export *export, const char *case_path, struct error *error)
{
    const char *name = file_name(case_path);
    char *path = text_format("%s/%.*s", export->to, (int)(strlen(name) - strlen(".case")), name);
    struct view input = record_input(&export->runner.worker.c.record);
    bool done = file_write(path, input.data, input.size, error);
    export->written += done;
    free(path);
    return done;
}

static bool export_case(struct export *export, const char *path, struct error *error)
{
    struct casefile file = {0};
    const struct record *record = &export->runner.worker.c.record;
    if (!seeds_read_case(&file, path, &export->runner.settings))
        return true;
    enum exit_reason reason = runner_run(&export->runner, &(struct proposal){file.choices}, error);
    casefile_free(&file);
    if (reason == EXIT_REASON_ERROR || reason == EXIT_REASON_IN_ENGINE)
        return false;
    if (reason == EXIT_REASON_STOPPED)
        return true;
    export->failing += reason == EXIT_REASON_FAILURE;
    export->without_input += !record->state->has_input;
    return !record->state->has_input || write_input(export, path, error);
}

/* Their generators are loaded too, before any worker starts. */
static size_t largest_cost(const struct strings *cases, const struct generator_spec *current)
{
    size_t largest = 0;
    for (size_t i = 0; i < cases->count; i++) {
        struct casefile file;
        if (casefile_read(&file, cases->items[i], &(struct error){0})) {
            largest = MAX(largest, choices_cost(&file.choices));
            target_prepare(&file, current, &(struct error){0});
            casefile_free(&file);
        }
    }
    return largest;
}

static bool export_cases(struct export *export, const struct settings *settings,
                         struct error *error)
{
    struct shared shared = {0};
    bool done = true;
    signals_take_over();
    runner_init(&export->runner, &shared, settings,
                settings->max_choices + largest_cost(&export->cases, settings->spec));
    runner_reset(&export->runner, settings->timeout, false);
    for (size_t i = 0; done && i < export->cases.count && !signals_interrupted(); i++)
        done = export_case(export, export->cases.items[i], error);
    worker_free(&export->runner.worker);
    signals_restore();
    shared_free(&shared);
    if (done && signals_interrupted())
        return error_set(error, "interrupted after %s inputs", units_count(export->written).text);
    if (done && export->without_input && !export->written)
        return error_set(error,
                         "the property %s never calls bd_input, so it has no inputs to export",
                         settings->property->name);
    return done;
}

static void print_result(const struct export *export)
{
    struct text out = {0};
    text_printf(&out, "Wrote %s input%s to ", units_count(export->written).text,
                export->written == 1 ? "" : "s");
    text_show(&out, export->to, strlen(export->to));
    text_puts(&out, "\n");
    text_flush(&out, stdout);
    if (export->without_input)
        warning_print("%zu of the cases ended before bd_input, and have no file",
                      export->without_input);
    if (export->failing)
        warning_print("%zu of the cases fail now; to resume the campaign would report them",
                      export->failing);
}

enum status command_export(const struct settings *given, const struct strings *folders)
{
    struct error error;
    if (folders->count != 2) {
        error_set(&error, "export takes a campaign's folder, and a folder for the inputs");
        return error_print(&error);
    }
    struct settings settings = *given;
    struct export export = {folders->items[0], folders->items[1]};
    char *corpus = text_format("%s/corpus", export.from);
    bool done = stored_find_property(export.from, &settings, &error) &&
                file_list(corpus, ".case", &export.cases, &error) &&
                file_make_folder(export.to, &error) && export_cases(&export, &settings, &error);
    if (done)
        print_result(&export);
    strings_free(&export.cases);
    free(corpus);
    return done ? STATUS_PASSED : error_print(&error);
}
