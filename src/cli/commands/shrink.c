/* The command `shrink`. */
#include "cli/commands/commands.h"
#include "executor/properties.h"
#include "executor/signals.h"
#include "executor/target.h"
#include "triage/report.h"
#include "triage/reproducer.h"

#include <stdlib.h>

/* A finding's shrunk case belongs beside its original. Any other file is left as it is. */
static char *path_of_result(const char *path)
{
    const char *name = file_name(path);
    if (strcmp(name, "original.case") == 0 || strcmp(name, "shrunk.case") == 0)
        return file_beside(path, "shrunk.case");
    const char *dot = strrchr(name, '.');
    return text_format("%.*s.shrunk.case",
                       (int)(dot && dot > name ? (size_t)(dot - path) : strlen(path)), path);
}

static bool belongs_to_finding(const char *case_path)
{
    char *report_path = file_beside(case_path, "report.txt");
    bool belongs = strcmp(file_name(case_path), "shrunk.case") == 0 && file_exists(report_path);
    free(report_path);
    return belongs;
}

static bool is_shorter(const char *path, const struct choices *choices)
{
    struct casefile file;
    if (!casefile_read(&file, path, &(struct error){0}))
        return false;
    bool shorter = file.choices.count != choices->count
                       ? file.choices.count < choices->count
                       : file.choices.byte_count < choices->byte_count;
    casefile_free(&file);
    return shorter;
}

static bool save(const struct worker *worker, const struct shrunk *shrunk, const char *original,
                 struct error *error)
{
    char *path = path_of_result(original);
    if (strcmp(path, original) != 0 && is_shorter(path, &shrunk->choices)) {
        warning_print("%s is shorter than this result, so it stays. To replace it, remove it.",
                      path);
        free(path);
        return true;
    }
    struct casefile file = report_casefile(worker);
    struct failure failure = failure_examine(worker);
    struct text report = {0};
    bool done = casefile_write(&file, path, error);
    report_failure(&(struct report){&failure, worker, path, true, shrunk}, &report);
    if (done && belongs_to_finding(path))
        done = report_save(path, &worker->c.record, &report, error);
    text_flush(&report, stdout);
    failure_free(&failure);
    free(path);
    return done;
}

static bool shrink_and_save(struct reproducer *reproducer, const char *path,
                            const struct choices *choices, struct error *error)
{
    enum exit_reason reason = reproducer_reproduce(reproducer, choices, error);
    if (reason != EXIT_REASON_FAILURE)
        return reason != EXIT_REASON_ERROR &&
               error_set(error, "%s does not fail, so there is nothing to shrink", path);
    struct failure failure = failure_examine(&reproducer->runner.worker);
    struct shrunk shrunk = {0};
    bool is_shrunk = reproducer_shrink(reproducer, choices, &failure, reproducer->settings->time,
                                       reproducer->settings->runs, &shrunk);
    failure_free(&failure);
    if (!is_shrunk)
        return error_set(error, "%s was not shrunk: %s", path,
                         signals_interrupted() ? "bediv was interrupted"
                                               : "it does not fail in the same way each time");
    bool done = save(&reproducer->runner.worker, &shrunk, path, error);
    if (reproducer->other_count)
        warning_print("%zu other failures showed on the way; a campaign would keep them",
                      reproducer->other_count);
    choices_free(&shrunk.choices);
    return done;
}

enum status command_shrink(const struct settings *given, const struct strings *cases)
{
    struct casefile file;
    struct error error;
    if (cases->count != 1)
        error_set(&error,
                  "shrink takes one case, such as bediv-out/PROPERTY/failures/ID/original.case");
    if (cases->count != 1 || !casefile_read(&file, cases->items[0], &error))
        return error_print(&error);
    struct settings settings = *given;
    settings.property = properties_find(file.property, &error);
    settings.spec = settings.property ? target_prepare(&file, given->spec, &error) : NULL;
    bool done = settings.spec;
    if (done) {
        struct shared shared = {0};
        struct reproducer reproducer;
        signals_take_over();
        reproducer_init(&reproducer, &shared, &settings,
                        settings.max_choices + choices_cost(&file.choices));
        done = shrink_and_save(&reproducer, cases->items[0], &file.choices, &error);
        reproducer_free(&reproducer);
        signals_restore();
        shared_free(&shared);
    }
    casefile_free(&file);
    return done ? STATUS_FAILED : error_print(&error);
}
