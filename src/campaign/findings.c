#include "campaign/findings.h"

#include "base/file.h"
#include "campaign/report.h"

#include <stdlib.h>

/* The budget for shrinking a new finding. The search waits for it. */
#define SHRINK_SECONDS 5.0
enum { SHRINK_RUNS = 100000 };

void findings_init(struct findings *findings, struct shared *shared,
                   const struct settings *settings, size_t capacity)
{
    *findings = (struct findings){0};
    lab_init(&findings->lab, shared, settings, capacity);
}

void findings_free(struct findings *findings)
{
    for (size_t i = 0; i < findings->count; i++) {
        failure_free(&findings->items[i].failure);
        text_free(&findings->items[i].report);
        free(findings->items[i].folder);
    }
    free(findings->items);
    lab_free(&findings->lab);
}

static bool has_file(const struct finding *finding, const char *name)
{
    char *path = text_format("%s/%s", finding->folder, name);
    bool exists = file_exists(path);
    free(path);
    return exists;
}

/* Makes the report that of the worker's run. Unless the folder has a shrunk case already, it then
 * gets that run's case, input and report. */
static bool describe(struct finding *finding, const struct worker *worker,
                     const struct shrunk *shrunk, struct error *error)
{
    const char *name = shrunk ? "shrunk.case" : "original.case";
    char *path = text_format("%s/%s", finding->folder, name);
    struct casefile file = report_casefile(worker);
    failure_free(&finding->failure);
    finding->failure = failure_examine(worker);
    finding->report.size = 0;
    report_failure(&(struct report){&finding->failure, worker, path, finding->reproducible, shrunk},
                   &finding->report);
    bool done = has_file(finding, "shrunk.case") ||
                (file_make_folder(finding->folder, error) &&
                 (file_exists(path) || casefile_write(&file, path, error)) &&
                 report_save(path, &worker->c.record, &finding->report, error));
    if (!done) {
        struct text text = {0};
        text_printf(&text, "This failure could not be saved:\n%s\nIts case file:\n",
                    finding->report.data);
        casefile_format(&file, &text);
        text_flush(&text, stderr);
    }
    free(path);
    return done;
}

/* Each step is on disk before the next, which may take a while or be interrupted. */
static bool investigate(struct lab *lab, struct finding *finding, const struct worker *worker,
                        struct error *error)
{
    struct casefile file = report_casefile(worker);
    struct script original = script_duplicate(&file.script);
    struct shrunk shrunk = {0};
    bool done = describe(finding, worker, NULL, error);
    finding->reproducible = done && lab_confirm(lab, &original, finding->failure.id);
    if (finding->reproducible)
        done = describe(finding, &lab->trial.worker, NULL, error);
    if (finding->reproducible && done &&
        lab_shrink(lab, &original, finding->failure.id, SHRINK_SECONDS, SHRINK_RUNS, &shrunk))
        done = describe(finding, &lab->trial.worker, &shrunk, error);
    script_free(&shrunk.script);
    script_free(&original);
    return done;
}

static bool add_one(struct findings *findings, const struct worker *worker, double seconds,
                    uint64_t run, struct error *error)
{
    const char *id = lab_identify(&findings->lab, worker);
    for (size_t i = 0; i < findings->count; i++) {
        if (strcmp(findings->items[i].failure.id, id) == 0) {
            findings->items[i].count++;
            return true;
        }
    }
    findings->items = memory_grow(findings->items, findings->count, sizeof *findings->items);
    struct finding *finding = &findings->items[findings->count++];
    *finding = (struct finding){.count = 1, .first_seconds = seconds, .first_run = run};
    finding->folder = text_format("%s/failures/%s", findings->lab.settings->out, id);
    return investigate(&findings->lab, finding, worker, error);
}

bool findings_add(struct findings *findings, const struct worker *worker, double seconds,
                  uint64_t run, struct error *error)
{
    struct lab *lab = &findings->lab;
    bool done = add_one(findings, worker, seconds, run, error);
    while (done && lab->stray_count) {
        struct script stray = lab->strays[--lab->stray_count];
        if (lab_reproduce(lab, &stray, &(struct error){0}) == ENDING_FAILURE)
            done = add_one(findings, &lab->trial.worker, seconds, run, error);
        script_free(&stray);
    }
    return done;
}
