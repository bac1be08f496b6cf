/* The command `shrink`: shrinks one saved case, with no limit but those that the user gives. */
#include "cli/commands/commands.h"
#include "executor/properties.h"
#include "executor/signals.h"
#include "executor/target.h"
#include "store/stats_file.h"
#include "store/workdir.h"
#include "triage/report.h"
#include "triage/reproducer.h"

/* A finding's shrunk case belongs beside its original. Any other file is left as it is. */
static char *path_of_result(const char *path)
{
    const char *name = file_name(path);
    if (strcmp(name, FINDING_ORIGINAL) == 0 || strcmp(name, FINDING_SHRUNK) == 0)
        return file_beside(path, FINDING_SHRUNK);
    const char *dot = strrchr(name, '.');
    return text_format("%.*s.shrunk.case",
                       (int)(dot && dot > name ? (size_t)(dot - path) : strlen(path)), path);
}

static bool belongs_to_finding(const char *case_path)
{
    AUTO_FREE char *report_path = file_beside(case_path, FINDING_REPORT);
    return strcmp(file_name(case_path), FINDING_SHRUNK) == 0 && file_exists(report_path);
}

static bool is_shorter(const char *path, const struct choices *choices)
{
    CLEANUP(casefile_free) struct casefile file = {0};
    if (!casefile_read(&file, path, &(struct error){0}))
        return false;
    return file.choices.count != choices->count ? file.choices.count < choices->count
                                                : file.choices.byte_count < choices->byte_count;
}

/* The cause may quote values that have now shrunk. A running campaign would write over the change.
 */
static bool update_stats(const char *case_path, const struct failure *failure, struct error *error)
{
    AUTO_FREE char *folder = file_beside(case_path, "../..");
    CLEANUP(workdir_close) struct workdir workdir = {.lock = -1};
    CLEANUP(stats_file_free) struct stats_file file = {0};
    bool is_read = file_exists_in(folder, WORKDIR_STATS) && workdir_hold(&workdir, folder, error) &&
                   stats_file_read(&file, folder, error);
    struct finding *finding = is_read ? findings_get(&file.findings, failure->id) : NULL;
    if (finding)
        finding_set_cause(finding, text_view(&failure->cause), view_of(failure->place));
    return !finding || stats_file_write(&file, folder, error);
}

/* A file in which the user has written comments is not lost. */
static bool write_case(const struct casefile *file, const char *path, struct error *error)
{
    CLEANUP(text_free) struct text former = {0};
    CLEANUP(text_free) struct text text = {0};
    casefile_format(file, &text);
    if (file_size(path) && file_read_text(path, CASEFILE_MAX_FILE, &former, &(struct error){0}) &&
        (*former.data == '#' || strstr(former.data, "\n#") || strstr(former.data, " #")))
        casefile_format_former(text_view(&former), "shrink", &text);
    return file_write_synced(path, text.data, text.size, error);
}

/* Only a finding has it as a file. */
static bool write_report(const struct report *report, bool has_case, struct text *text,
                         struct error *error)
{
    text->size = 0;
    report_failure(report, text);
    return has_case && (!belongs_to_finding(report->case_path) ||
                        report_save(report->case_path, report->worker, text, error));
}

/* The case is saved before it is varied, which takes a while. */
static bool save(struct reproducer *reproducer, const struct failure *original_failure,
                 const struct shrunk *shrunk, const char *original, double seconds,
                 struct error *error)
{
    const struct worker *worker = &reproducer->runner.worker;
    AUTO_FREE char *path = path_of_result(original);
    if (strcmp(path, original) != 0 && is_shorter(path, &shrunk->choices)) {
        warning_print("%s is shorter than this result, so it stays. To replace it, remove it.",
                      path);
        return true;
    }
    CLEANUP(failure_free) struct failure failure = failure_examine(worker);
    AUTO_FREE char *folder = file_beside(path, ".");
    AUTO_FREE char *absolute = file_absolute(folder);
    if (belongs_to_finding(path) && failure_kind_of_id(file_name(absolute)) == failure.kind &&
        strchr(file_name(absolute), '-'))
        snprintf(failure.id, sizeof failure.id, "%s", file_name(absolute));
    struct casefile file = report_casefile(worker, failure.id);
    struct report report = {&failure, worker, path, true, shrunk};
    struct text text = {0};
    bool done = write_case(&file, path, error);
    done = write_report(&report, done, &text, error) &&
           (!belongs_to_finding(path) || update_stats(path, &failure, error));
    struct explanation explanation;
    report.explanation = &explanation;
    if (done && shrunk->is_complete &&
        reproducer_explain(reproducer, original_failure, seconds, &explanation))
        done = write_report(&report, true, &text, error);
    text_flush(&text, stdout);
    return done;
}

static bool shrink_and_save(struct reproducer *reproducer, const struct settings *limits,
                            const char *path, const struct casefile *file, struct error *error)
{
    enum exit_reason reason = reproducer_line_up(reproducer, file, error);
    if (reason != EXIT_REASON_FAILURE)
        return reason != EXIT_REASON_ERROR &&
               error_set(error, "%s does not fail, so there is nothing to shrink", path);
    const struct worker *worker = &reproducer->runner.worker;
    CLEANUP(failure_free) struct failure failure = reproducer_examine(reproducer, worker);
    struct casefile failing = report_casefile(worker, failure.id);
    CLEANUP(choices_free) struct choices choices = choices_duplicate(&failing.choices);
    struct shrunk shrunk = {0};
    bool is_shrunk = reproducer_shrink(reproducer, &choices, &failure, limits->stop.time,
                                       limits->search.runs, &shrunk);
    if (!is_shrunk)
        return error_set(error, "%s was not shrunk: %s", path,
                         signals_interrupted() ? "bediv was interrupted"
                                               : "it does not fail in the same way each time");
    bool done = save(reproducer, &failure, &shrunk, path, limits->stop.time, error);
    if (reproducer->other_count)
        warning_print("%zu other failures showed on the way; a campaign would keep them",
                      reproducer->other_count);
    choices_free(&shrunk.choices);
    return done;
}

enum status command_shrink(const struct settings *given, const struct strings *cases)
{
    CLEANUP(casefile_free) struct casefile file = {0};
    struct error error;
    if (cases->count != 1)
        return error_printf(
            "shrink takes one case, such as bediv-out/PROPERTY/failures/ID/original.case");
    if (!casefile_read(&file, cases->items[0], &error))
        return error_print(&error);
    struct exec_settings settings = given->exec;
    settings.property = properties_find(file.property, &error);
    settings.spec = settings.property ? target_load_generator(&file, settings.spec, &error) : NULL;
    if (!settings.spec)
        return error_print(&error);
    CLEANUP(shared_free) struct shared shared = {0};
    struct reproducer reproducer;
    signals_take_over();
    reproducer_init(&reproducer, &shared, &settings,
                    settings.max_choices + choices_cost(&file.choices));
    bool done = shrink_and_save(&reproducer, given, cases->items[0], &file, &error);
    reproducer_free(&reproducer);
    signals_restore();
    return done ? STATUS_FAILED : error_print(&error);
}
