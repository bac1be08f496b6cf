#include "triage/triage.h"

#include "executor/signals.h"
#include "triage/report.h"

enum { SHRINK_RUNS = 100000 }; /* for a new finding, besides --shrink-time */

/* ---- A finding's folder ---- */

/* A case that is to be replaced becomes former-N.case. */
static bool move_case_aside(const struct finding *finding, const char *name, struct error *error)
{
    AUTO_FREE char *path = text_format("%s/%s", finding->folder, name);
    AUTO_FREE char *former =
        file_first_unused(finding->folder, FINDING_FORMER, ".case", &(unsigned){0});
    return file_move(path, former, error);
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
static bool save_report(struct finding *finding, const struct worker *worker, const char *name,
                        const struct shrunk *shrunk, struct error *error)
{
    AUTO_FREE char *path = text_format("%s/%s", finding->folder, name);
    struct casefile file = report_casefile(worker, finding->failure.id);
    struct failure failure = failure_examine(worker);
    memcpy(failure.id, finding->failure.id, sizeof failure.id);
    failure_free(&finding->failure);
    finding->failure = failure;
    finding->report.size = 0;
    report_failure(&(struct report){&finding->failure, worker, path, finding->reproducible, shrunk},
                   &finding->report);
    bool done = file_make_folder_synced(finding->folder, error) &&
                (file_exists(path) || casefile_write(&file, path, error)) &&
                report_save(path, worker, &finding->report, error);
    if (!done)
        print_unsaved(finding, &file);
    return done;
}

static void mark_pending(struct finding *finding, const struct worker *worker)
{
    struct casefile file = report_casefile(worker, finding->failure.id);
    choices_free(&finding->original);
    finding->original = choices_duplicate(&file.choices);
    finding->is_pending = true;
}

static bool save_original(struct finding *finding, const struct worker *worker, struct error *error)
{
    struct error unmoved;
    bool has_room = move_case_aside(finding, FINDING_SHRUNK, &unmoved) &&
                    move_case_aside(finding, FINDING_ORIGINAL, &unmoved);
    finding->is_new = true;
    mark_pending(finding, worker);
    if (!save_report(finding, worker, FINDING_ORIGINAL, NULL, error))
        return false;
    if (!has_room) {
        struct casefile file = report_casefile(worker, finding->failure.id);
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
    struct casefile file = report_casefile(worker, finding->failure.id);
    finding->reproducible = worker == &reproducer->runner.worker ||
                            reproducer_confirm(reproducer, &file.choices, &finding->failure);
    return !finding->reproducible || save_original(finding, &reproducer->runner.worker, error);
}

static bool add_from_reproducer(struct triage *triage, const struct choices *choices,
                                struct moment now, struct error *error)
{
    return reproducer_run(&triage->reproducer, choices, &(struct error){0}) !=
               EXIT_REASON_FAILURE ||
           triage_add(triage, &triage->reproducer.runner.worker, now, error);
}

bool triage_add(struct triage *triage, const struct worker *worker, struct moment now,
                struct error *error)
{
    struct reproducer *reproducer = &triage->reproducer;
    bool is_from_reproducer = worker == &reproducer->runner.worker;
    CLEANUP(failure_free) struct failure failure = reproducer_examine(reproducer, worker);
    struct finding *finding = findings_get(&triage->findings, failure.id);
    if (finding)
        return see_again(reproducer, finding, worker, error);
    if (!is_from_reproducer && failure_is_doubtful(worker)) {
        struct casefile file = report_casefile(worker, failure.id);
        return add_from_reproducer(triage, &file.choices, now, error);
    }
    finding = findings_append(&triage->findings, failure.id, triage->folder);
    finding->first = now;
    finding->reproducible = is_from_reproducer || !finding->folder;
    triage->last_failed_worker = worker;
    return !finding->folder || save_original(finding, worker, error);
}

bool triage_add_runaway(struct triage *triage, const struct worker *worker, struct moment now,
                        struct error *error)
{
    struct casefile file = report_casefile(worker, "");
    return add_from_reproducer(triage, &file.choices, now, error);
}

bool triage_renew(struct triage *triage, const char *id, bool is_shrunk, struct error *error)
{
    const struct worker *worker = &triage->reproducer.runner.worker;
    struct finding *finding = findings_get(&triage->findings, id);
    if (!finding)
        finding = findings_append(&triage->findings, id, triage->folder);
    finding->reproducible = true;
    if (!is_shrunk)
        mark_pending(finding, worker);
    return save_report(finding, worker, is_shrunk ? FINDING_SHRUNK : FINDING_ORIGINAL, NULL, error);
}

/* ---- Confirming and shrinking ---- */

static struct finding *first_pending(const struct triage *triage)
{
    for (size_t i = 0; i < triage->findings.count; i++)
        if (triage->findings.items[i].is_pending)
            return &triage->findings.items[i];
    return NULL;
}

bool triage_has_pending(const struct triage *triage)
{
    return first_pending(triage);
}

/* The search records no outline, so a case gets that from its first run in the reproducer. */
static bool add_outline(const struct finding *finding, const struct worker *worker,
                        struct error *error)
{
    AUTO_FREE char *path = text_format("%s/" FINDING_ORIGINAL, finding->folder);
    struct casefile file = report_casefile(worker, finding->failure.id);
    return !finding->is_new || choices_hash(&file.choices) != choices_hash(&finding->original) ||
           casefile_write(&file, path, error);
}

static bool confirm(struct reproducer *reproducer, struct finding *finding, struct error *error)
{
    if (signals_interrupted() ||
        !reproducer_confirm(reproducer, &finding->original, &finding->failure))
        return true;
    finding->reproducible = true;
    return add_outline(finding, &reproducer->runner.worker, error) &&
           save_report(finding, &reproducer->runner.worker, FINDING_ORIGINAL, NULL, error);
}

/* To confirm a hang takes the whole timeout, so the shrunk case's confirmation serves for both. */
static bool investigate(struct reproducer *reproducer, struct finding *finding, double seconds,
                        struct error *error)
{
    bool is_hang = finding->failure.kind == FAILURE_TIMEOUT;
    if (!is_hang && !confirm(reproducer, finding, error))
        return false;
    struct shrunk shrunk = {0};
    bool may_shrink = seconds > 0 && (is_hang || finding->reproducible);
    if (!may_shrink || !reproducer_shrink(reproducer, &finding->original, &finding->failure,
                                          seconds, SHRINK_RUNS, &shrunk))
        return is_hang && !finding->reproducible ? confirm(reproducer, finding, error) : true;
    finding->reproducible = true;
    bool done = move_case_aside(finding, FINDING_SHRUNK, error) &&
                save_report(finding, &reproducer->runner.worker, FINDING_SHRUNK, &shrunk, error);
    choices_free(&shrunk.choices);
    return done;
}

bool triage_investigate(struct triage *triage, struct error *error)
{
    struct reproducer *reproducer = &triage->reproducer;
    struct finding *finding = first_pending(triage);
    struct moment now = finding->first;
    bool done = investigate(reproducer, finding, triage->shrink_time, error);
    finding->is_pending = false;
    choices_free(&finding->original);
    while (done && reproducer->other_count) {
        struct other_failure other = reproducer->others[--reproducer->other_count];
        done = findings_get(&triage->findings, other.id) ||
               add_from_reproducer(triage, &other.choices, now, error);
        choices_free(&other.choices);
    }
    return done;
}
