#include "triage/findings.h"

#include "base/file.h"
#include "executor/signals.h"
#include "triage/report.h"

#include <stdlib.h>

enum { SHRINK_RUNS = 100000 }; /* for a new finding, besides --shrink-time */

void findings_init(struct findings *findings, struct shared *shared,
                   const struct settings *settings, size_t capacity)
{
    *findings = (struct findings){0};
    reproducer_init(&findings->reproducer, shared, settings, capacity);
}

static void finding_free(struct finding *finding)
{
    failure_free(&finding->failure);
    text_free(&finding->report);
    choices_free(&finding->original);
    free(finding->folder);
}

void findings_free(struct findings *findings)
{
    for (size_t i = 0; i < findings->count; i++)
        finding_free(&findings->items[i]);
    free(findings->items);
    reproducer_free(&findings->reproducer);
}

/* ---- The list ---- */

struct finding *findings_get(const struct findings *findings, const char *id)
{
    for (size_t i = 0; i < findings->count; i++)
        if (strcmp(findings->items[i].failure.id, id) == 0)
            return &findings->items[i];
    return NULL;
}

struct finding *findings_append(struct findings *findings, const char *id, enum failure_kind kind)
{
    findings->items = memory_grow(findings->items, findings->count, sizeof *findings->items);
    struct finding *finding = &findings->items[findings->count++];
    *finding = (struct finding){.failure.kind = kind, .count = 1};
    snprintf(finding->failure.id, sizeof finding->failure.id, "%s", id);
    if (findings->reproducer.settings->out)
        finding->folder = text_format("%s/failures/%s", findings->reproducer.settings->out, id);
    return finding;
}

struct finding *findings_recall(struct findings *findings, const char *id, enum failure_kind kind)
{
    struct finding *finding = findings_get(findings, id);
    if (finding)
        return finding;
    finding = findings_append(findings, id, kind);
    if (!file_exists(finding->folder)) {
        finding_free(&findings->items[--findings->count]);
        return NULL;
    }
    report_recall(finding->folder, &finding->report, &finding->failure);
    return finding;
}

/* ---- A finding's folder ---- */

/* A case that is to be replaced becomes former-N.case. */
static bool retire(const struct finding *finding, const char *name, struct error *error)
{
    char *path = text_format("%s/%s", finding->folder, name);
    char *former = file_first_unused(finding->folder, "former-", ".case", &(unsigned){0});
    bool done = file_move(path, former, error);
    free(former);
    free(path);
    return done;
}

static void print_unsaved(const struct finding *finding, const struct casefile *file)
{
    struct text text = {0};
    text_printf(&text, "This failure could not be saved:\n%s\nIts case file:\n",
                finding->report.data);
    casefile_format(file, &text);
    text_flush(&text, stderr);
}

/* Makes the report and the input those of the worker's run, and writes its case if `name` is not
 * there yet. */
static bool describe(struct finding *finding, const struct worker *worker, const char *name,
                     const struct shrunk *shrunk, struct error *error)
{
    char *path = text_format("%s/%s", finding->folder, name);
    struct casefile file = report_casefile(worker);
    struct failure failure = failure_examine(worker);
    memcpy(failure.id, finding->failure.id, sizeof failure.id);
    failure_free(&finding->failure);
    finding->failure = failure;
    finding->report.size = 0;
    report_failure(&(struct report){&finding->failure, worker, path, finding->reproducible, shrunk},
                   &finding->report);
    bool done = file_make_folder(finding->folder, error) &&
                (file_exists(path) || casefile_write(&file, path, error)) &&
                report_save(path, &worker->c.record, &finding->report, error);
    if (!done)
        print_unsaved(finding, &file);
    free(path);
    return done;
}

static void await_reproducer(struct finding *finding, const struct worker *worker)
{
    struct casefile file = report_casefile(worker);
    choices_free(&finding->original);
    finding->original = choices_duplicate(&file.choices);
    finding->is_pending = true;
}

static bool save_original(struct finding *finding, const struct worker *worker, struct error *error)
{
    struct error unmoved;
    bool has_room =
        retire(finding, "shrunk.case", &unmoved) && retire(finding, "original.case", &unmoved);
    finding->is_news = true;
    await_reproducer(finding, worker);
    if (!describe(finding, worker, "original.case", NULL, error))
        return false;
    if (!has_room) {
        struct casefile file = report_casefile(worker);
        print_unsaved(finding, &file);
        *error = unmoved;
    }
    return has_room;
}

/* ---- Taking failures in ---- */

/* A bug that needed earlier cases may later show in one that does not. */
static bool see_again(struct reproducer *reproducer, struct finding *finding,
                      const struct worker *worker, struct error *error)
{
    finding->count++;
    bool is_due = (finding->count & (finding->count - 1)) == 0;
    if (finding->reproducible || finding->is_pending || !is_due || failure_is_doubtful(worker))
        return true;
    struct casefile file = report_casefile(worker);
    finding->reproducible = worker == &reproducer->runner.worker ||
                            reproducer_confirm(reproducer, &file.choices, &finding->failure);
    return !finding->reproducible || save_original(finding, &reproducer->runner.worker, error);
}

static bool add_from_reproducer(struct findings *findings, const struct choices *choices,
                                struct moment now, struct error *error)
{
    return reproducer_reproduce(&findings->reproducer, choices, &(struct error){0}) !=
               EXIT_REASON_FAILURE ||
           findings_add(findings, &findings->reproducer.runner.worker, now, error);
}

bool findings_add(struct findings *findings, const struct worker *worker, struct moment now,
                  struct error *error)
{
    struct reproducer *reproducer = &findings->reproducer;
    bool is_from_reproducer = worker == &reproducer->runner.worker;
    struct failure failure = reproducer_examine(reproducer, worker);
    struct finding *finding = findings_get(findings, failure.id);
    bool done = false;
    if (finding) {
        done = see_again(reproducer, finding, worker, error);
    } else if (!is_from_reproducer && failure_is_doubtful(worker)) {
        struct casefile file = report_casefile(worker);
        done = add_from_reproducer(findings, &file.choices, now, error);
    } else {
        finding = findings_append(findings, failure.id, failure.kind);
        finding->first = now;
        finding->reproducible = is_from_reproducer || !finding->folder;
        findings->last_failed_worker = worker;
        done = !finding->folder || save_original(finding, worker, error);
    }
    failure_free(&failure);
    return done;
}

bool findings_renew(struct findings *findings, const char *id, bool is_shrunk, struct error *error)
{
    const struct worker *worker = &findings->reproducer.runner.worker;
    struct finding *finding = findings_recall(findings, id, failure_kind_of(worker));
    if (!finding)
        return true;
    finding->reproducible = true;
    if (!is_shrunk)
        await_reproducer(finding, worker);
    return describe(finding, worker, is_shrunk ? "shrunk.case" : "original.case", NULL, error);
}

/* ---- Looking into them ---- */

static struct finding *first_pending(const struct findings *findings)
{
    for (size_t i = 0; i < findings->count; i++)
        if (findings->items[i].is_pending)
            return &findings->items[i];
    return NULL;
}

bool findings_are_pending(const struct findings *findings)
{
    return first_pending(findings);
}

static bool confirm(struct reproducer *reproducer, struct finding *finding, struct error *error)
{
    if (signals_interrupted() ||
        !reproducer_confirm(reproducer, &finding->original, &finding->failure))
        return true;
    finding->reproducible = true;
    return describe(finding, &reproducer->runner.worker, "original.case", NULL, error);
}

/* Each step is on disk before the next, which may take a while or be interrupted. To confirm a hang
 * takes the whole timeout, so the shrunk case's confirmation serves for both. */
static bool investigate(struct reproducer *reproducer, struct finding *finding, struct error *error)
{
    double seconds = reproducer->settings->shrink_time;
    bool is_hang = finding->failure.kind == FAILURE_TIMEOUT;
    if (!is_hang && !confirm(reproducer, finding, error))
        return false;
    struct shrunk shrunk = {0};
    bool may_shrink = seconds > 0 && (is_hang || finding->reproducible);
    if (!may_shrink || !reproducer_shrink(reproducer, &finding->original, &finding->failure,
                                          seconds, SHRINK_RUNS, &shrunk))
        return is_hang && !finding->reproducible ? confirm(reproducer, finding, error) : true;
    finding->reproducible = true;
    bool done = retire(finding, "shrunk.case", error) &&
                describe(finding, &reproducer->runner.worker, "shrunk.case", &shrunk, error);
    choices_free(&shrunk.choices);
    return done;
}

bool findings_investigate(struct findings *findings, struct error *error)
{
    struct reproducer *reproducer = &findings->reproducer;
    struct finding *finding = first_pending(findings);
    struct moment now = finding->first;
    bool done = investigate(reproducer, finding, error);
    finding->is_pending = false;
    choices_free(&finding->original);
    while (done && reproducer->other_count) {
        struct other_failure other_failure = reproducer->others[--reproducer->other_count];
        done = findings_get(findings, other_failure.id) ||
               add_from_reproducer(findings, &other_failure.choices, now, error);
        choices_free(&other_failure.choices);
    }
    return done;
}
