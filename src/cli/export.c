/* The command `export`. A case holds only choices, so each is run again for its input. */
#include "base/units.h"
#include "campaign/host.h"
#include "campaign/seeds.h"
#include "campaign/target.h"
#include "campaign/trial.h"
#include "cli/commands.h"
#include "cli/stored.h"

#include <stdlib.h>

struct export
{
    const char *from, *to;
    struct paths cases;
    struct trial trial;
    size_t written, without_input, failing;
};

static bool write_input(struct export *export, const char *case_path, struct error *error)
{
    const char *name = file_name(case_path);
    char *path = text_format("%s/%.*s", export->to, (int)(strlen(name) - strlen(".case")), name);
    struct view input = record_input(&export->trial.worker.c.record);
    bool done = file_write(path, input.data, input.size, error);
    export->written += done;
    free(path);
    return done;
}

static bool export_case(struct export *export, const char *path, struct error *error)
{
    struct casefile file = {0};
    const struct record *record = &export->trial.worker.c.record;
    if (!seeds_read_case(&file, path, &export->trial.settings))
        return true;
    enum ending ending = trial_run(&export->trial, &(struct proposal){file.script}, error);
    casefile_free(&file);
    if (ending == ENDING_ERROR || ending == ENDING_IN_ENGINE)
        return false;
    if (ending == ENDING_STOPPED)
        return true;
    export->failing += ending == ENDING_FAILURE;
    export->without_input += !record->state->has_input;
    return !record->state->has_input || write_input(export, path, error);
}

/* Their generators are loaded too, before any worker starts. */
static size_t largest_cost(const struct paths *cases, const struct recipe *current)
{
    size_t largest = 0;
    for (size_t i = 0; i < cases->count; i++) {
        struct casefile file;
        if (casefile_read(&file, cases->items[i], &(struct error){0})) {
            largest = MAX(largest, script_cost(&file.script));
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
    host_borrow();
    trial_init(&export->trial, &shared, settings,
               settings->max_choices + largest_cost(&export->cases, settings->recipe));
    trial_reset(&export->trial, settings->timeout, false);
    for (size_t i = 0; done && i < export->cases.count && !host_interrupted(); i++)
        done = export_case(export, export->cases.items[i], error);
    worker_free(&export->trial.worker);
    host_restore();
    shared_free(&shared);
    if (done && host_interrupted())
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

enum status command_export(const struct settings *given, const struct paths *folders)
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
    paths_free(&export.cases);
    free(corpus);
    return done ? STATUS_PASSED : error_print(&error);
}
