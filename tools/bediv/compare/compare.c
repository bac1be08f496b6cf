/* The command `compare`. */
#include "base/process.h"
#include "campaign/harness_info.h"
#include "compare/figures.h"
#include "compare/launcher.h"
#include "compare/page.h"
#include "compare/sheets.h"
#include "compare/tables.h"
#include "slurm/batch.h"
#include "slurm/trials.h"

#include <errno.h>
#include <string.h>

enum { DEEPEST_CAMPAIGN = 4 }; /* below a folder that is named */

#define SVG_MARKER "fill=\"currentColor\" role=\"img\" aria-label="

static const struct out_file results[] = {
    {"compare.html", " - bediv</title>"},
    {"inputs.svg", SVG_MARKER},
    {"diversity.svg", SVG_MARKER},
    {"trials.csv", "subject,strategy,seed,"},
    {"medians.csv", "subject,strategy,measure,"},
    {"tests.csv", "subject,strategy,against,"},
    {"failures.csv", "subject,strategy,failure,"},
    {"curves.csv", "subject,strategy,measure,"},
    {NULL},
};

/* The page is written before the other results. */
static bool has_page(const char *folder)
{
    return out_folder_has(folder, &results[0]);
}

/* Under Slurm, the trials come before any lock. */
static const struct out_layout layout = {
    "a comparison",
    results,
    has_page,
    (const char *const[]){WORKDIR_LOCK, "trials/*/*/" LAUNCHER_LOG, "compare.txt", NULL},
    (const struct out_file[]){{NULL}},
};

/* The options that choose trials to run also choose among the campaigns in a folder. */
static bool is_wanted(const struct call *call, const char *folder)
{
    CLEANUP(result_free) struct result result;
    return !result_load(&result, folder, &(struct error){0}) ||
           ((!call->strategies.count || strings_have(&call->strategies, result.file.strategy)) &&
            (!call->properties.count || strings_have(&call->properties, result.file.property)));
}

static bool find_campaigns(const struct call *call, const char *folder, unsigned depth,
                           struct strings *found, struct error *error)
{
    if (launcher_left_unfinished(folder)) {
        warning_print("%s is a trial that did not finish, so it is left out", folder);
        return true;
    }
    if (result_is_in(folder)) {
        if (!depth || !call || is_wanted(call, folder))
            strings_add(found, text_format("%s", folder));
        return true;
    }
    CLEANUP(strings_free) struct strings entries = {0};
    bool done = depth == DEEPEST_CAMPAIGN || file_list(folder, "", &entries, error);
    for (size_t i = 0; done && i < entries.count; i++)
        if (file_is_folder(entries.items[i]) &&
            strcmp(file_name(entries.items[i]), "unfinished") != 0)
            done = find_campaigns(call, entries.items[i], depth + 1, found, error);
    return done;
}

/* Beside a harness, a folder brings other strategies' trials, so none is filtered out. */
static bool sort_operands(const struct call *call, struct strings *harnesses,
                          struct strings *folders, struct error *error)
{
    for (size_t i = 0; i < call->operands.count; i++) {
        const char *operand = call->operands.items[i];
        if (file_is_folder(operand))
            continue;
        strings_add(harnesses, harness_locate(operand));
        if (!file_exists(harnesses->items[harnesses->count - 1]))
            return error_set(error, "cannot find %s: %s", operand, strerror(errno));
    }
    if (!harnesses->count && call->passed_on.count)
        return error_set(error, "%s is for trials, and no harness is named to run them",
                         call->passed_on.items[0]);
    for (size_t i = 0; i < call->operands.count; i++) {
        const char *operand = call->operands.items[i];
        size_t before = folders->count;
        if (file_is_folder(operand) &&
            !find_campaigns(harnesses->count ? NULL : call, operand, 0, folders, error))
            return false;
        if (file_is_folder(operand) && folders->count == before)
            return error_set(error, "%s holds no finished campaign%s", operand,
                             call->strategies.count || call->properties.count
                                 ? " that the options ask for"
                                 : "");
    }
    return true;
}

static void add_subject(const struct study *study, const struct subject *subject,
                        const struct terminal *terminal, struct text *out)
{
    struct table table = {0};
    AUTO_FREE char *trials = tables_describe_trials(study, subject);
    terminal_put(terminal, out, STYLE_BOLD, "\n%s", subject->name);
    terminal_put(terminal, out, STYLE_PLAIN, ": %s\n", trials);
    for (size_t id = 0; id <= MEASURE_B2; id++)
        tables_add_measure(&table, study, subject, &measures[id], measures[id].title);
    table_format_text(&table, terminal, out);
    text_puts(out, "\n");
    tables_add_context(&table, study, subject);
    table_format_text(&table, terminal, out);
    text_puts(out, "\n");
    tables_add_findings(&table, study, subject);
    table_format_text(&table, terminal, out);
}

static void print_study(const struct study *study, const char *folder)
{
    struct terminal terminal = terminal_find(1);
    struct text out = {0};
    struct table table = {0};
    CLEANUP(strings_free) struct strings sentences = {0};
    for (size_t i = 0; i < study->subject_count; i++)
        add_subject(study, &study->subjects[i], &terminal, &out);
    if (study->subject_count > 1 && study->strategies.count > 1) {
        terminal_put(&terminal, &out, STYLE_BOLD, "\nGeometric means over the subjects\n");
        tables_add_summary(&table, study);
        table_format_text(&table, &terminal, &out);
    }
    tables_explain(study, &sentences);
    for (size_t i = 0; i < sentences.count; i++)
        terminal_put(&terminal, &out, STYLE_PLAIN, "%s%s\n", i ? "" : "\n", sentences.items[i]);
    terminal_put(&terminal, &out, STYLE_PLAIN,
                 "\nThe page is %s/compare.html, with CSV and SVG files beside it.\n", folder);
    text_flush(&out, stdout);
}

static bool write_study(const struct study *study, const struct workdir *folder,
                        struct error *error)
{
    struct text text = {0};
    page_format_study(study, &text);
    if (!workdir_write(folder->path, "compare.html", &text, error))
        return false;
    figures_format_grid(study, MEASURE_DIVERSE_SHARE, 2, &text);
    if (!workdir_write(folder->path, "inputs.svg", &text, error))
        return false;
    figures_format_grid(study, MEASURE_B0, 3, &text);
    return workdir_write(folder->path, "diversity.svg", &text, error) &&
           sheets_write(study, folder, error);
}

static bool run_and_compare(const struct call *call, const struct plan *plan,
                            struct strings *folders, const char *out, struct error *error)
{
    CLEANUP(study_free) struct study study = {0};
    CLEANUP(workdir_close) struct workdir folder = {.lock = -1};
    for (size_t i = 0; i < plan->count; i++)
        strings_add(folders, text_format("%s", plan->trials[i].folder));
    bool done = workdir_hold_out(&folder, out, &layout, error) &&
                launcher_run(plan, call->jobs ? call->jobs : process_count_cores(), out, error) &&
                study_load(&study, folders, call->baseline, error) &&
                write_study(&study, &folder, error);
    if (done)
        print_study(&study, out);
    return done;
}

bool tool_compare(const struct call *call, struct error *error)
{
    const char *out = call->out ? call->out : "bediv-compare";
    CLEANUP(strings_free) struct strings harnesses = {0};
    CLEANUP(strings_free) struct strings folders = {0};
    CLEANUP(plan_free) struct plan plan = {0};
    struct study study = {0};
    /* Folders are judged first, so that a bad one does not waste the trials' time. */
    bool done =
        (call->uses_slurm ? batch_check(call, error)
                          : !call->prints || error_set(error, "--print goes with --slurm")) &&
        sort_operands(call, &harnesses, &folders, error) &&
        study_load(&study, &folders, NULL, error) &&
        (!harnesses.count || plan_make(&plan, call, &harnesses, out, error)) &&
        out_folder_check(out, &layout, error) &&
        (!result_is_in(out) ||
         error_set(error, "%s is a campaign's folder; give the comparison its own --out", out));
    study_free(&study);
    if (done && call->uses_slurm && !trials_are_finished(&plan))
        return trials_submit(&plan, call, out, error);
    if (done && call->prints)
        return error_set(error, "no trial is left to run, so there is no script");
    return done && run_and_compare(call, &plan, &folders, out, error);
}
