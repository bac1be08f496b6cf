#include "triage/triage.h"

#include "base/clock.h"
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
                        const struct shrunk *shrunk, const struct explanation *explanation,
                        struct error *error)
{
    AUTO_FREE char *path = text_format("%s/%s", finding->folder, name);
    struct casefile file = report_casefile(worker, finding->failure.id);
    struct failure failure = failure_examine(worker);
    memcpy(failure.id, finding->failure.id, sizeof failure.id);
    failure_free(&finding->failure);
    finding->failure = failure;
    finding->report.size = 0;
    report_failure(&(struct report){&finding->failure, worker, path, finding->reproducible, shrunk,
                                    explanation},
                   &finding->report);
    bool done = file_make_folder_synced(finding->folder, error) &&
                (file_exists(path) || casefile_write(&file, path, error)) &&
                report_save(path, worker, &finding->report, error);
    if (!done)
        print_unsaved(finding, &file);
    return done;
}

/* The reproducer has just confirmed the shrunk case. That is saved before it is varied, which
 * takes a while. */
static bool save_shrunk(struct triage *triage, struct finding *finding, const struct shrunk *shrunk,
                        struct error *error)
{
    const struct worker *worker = &triage->reproducer.runner.worker;
    struct explanation explanation;
    return save_report(finding, worker, FINDING_SHRUNK, shrunk, NULL, error) &&
           ((shrunk && !shrunk->is_complete) ||
            !reproducer_explain(&triage->reproducer, &finding->failure, triage->shrink_time,
                                &explanation) ||
            save_report(finding, worker, FINDING_SHRUNK, shrunk, &explanation, error));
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
    if (!save_report(finding, worker, FINDING_ORIGINAL, NULL, NULL, error))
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

bool triage_may_judge(const struct triage *triage)
{
    return allowance_may_judge(&triage->allowance, triage->reproducer.settings->timeout);
}

/* For a case that may have another bug than any finding's. */
static bool judge(struct triage *triage, const char *id, const struct choices *choices,
                  struct moment now, struct error *error)
{
    double start = clock_seconds();
    bool done =
        findings_get(&triage->findings, id) || add_from_reproducer(triage, choices, now, error);
    if (failure_kind_is_past_limit(failure_kind_of_id(id)))
        triage->allowance.judging += clock_seconds() - start;
    return done;
}

static bool must_wait(const struct triage *triage, const char *id)
{
    return failure_kind_is_past_limit(failure_kind_of_id(id)) && !triage_may_judge(triage);
}

static void postpone(struct triage *triage, const char *id, const struct choices *choices,
                     struct moment now)
{
    for (size_t i = 0; i < triage->suspect_count; i++)
        if (strcmp(triage->suspects[i].id, id) == 0)
            return;
    struct suspect suspect = {.choices = choices_duplicate(choices), now};
    memcpy(suspect.id, id, sizeof suspect.id);
    APPEND(triage->suspects, triage->suspect_count, suspect);
}

bool triage_add(struct triage *triage, const struct worker *worker, struct moment now,
                struct error *error)
{
    struct reproducer *reproducer = &triage->reproducer;
    bool is_from_reproducer = worker == &reproducer->runner.worker;
    CLEANUP(failure_free) struct failure failure = reproducer_examine(reproducer, worker);
    struct finding *finding = findings_get(&triage->findings, failure.id);
    bool is_doubtful = !is_from_reproducer && failure_is_doubtful(worker);
    triage->allowance.has_slow_finding |= !is_doubtful && failure_kind_is_past_limit(failure.kind);
    if (finding)
        return see_again(reproducer, finding, worker, error);
    if (is_doubtful) {
        struct casefile file = report_casefile(worker, failure.id);
        if (!must_wait(triage, failure.id))
            return judge(triage, failure.id, &file.choices, now, error);
        postpone(triage, failure.id, &file.choices, now);
        return true;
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
    triage->allowance.has_slow_finding |= failure_kind_is_past_limit(finding->failure.kind);
    if (is_shrunk)
        return save_shrunk(triage, finding, NULL, error);
    mark_pending(finding, worker);
    return save_report(finding, worker, FINDING_ORIGINAL, NULL, NULL, error);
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
    return first_pending(triage) || triage->is_suspect_due;
}

static bool may_shrink(const struct triage *triage, const struct finding *finding)
{
    return !failure_kind_is_past_limit(finding->failure.kind) ||
           allowance_may_shrink(&triage->allowance, triage->shrink_time);
}

void triage_take_up_postponed(struct triage *triage)
{
    triage->is_suspect_due |= triage->suspect_count && triage_may_judge(triage);
    for (size_t i = 0; i < triage->findings.count && !triage_has_pending(triage); i++) {
        struct finding *finding = &triage->findings.items[i];
        finding->is_pending = finding->is_postponed && may_shrink(triage, finding);
    }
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
           save_report(finding, &reproducer->runner.worker, FINDING_ORIGINAL, NULL, NULL, error);
}

static bool shrink_finding(struct triage *triage, struct finding *finding, struct error *error)
{
    struct reproducer *reproducer = &triage->reproducer;
    struct shrunk shrunk = {0};
    if (!reproducer_shrink(reproducer, &finding->original, &finding->failure, triage->shrink_time,
                           SHRINK_RUNS, &shrunk))
        return true;
    finding->reproducible = true;
    bool done = move_case_aside(finding, FINDING_SHRUNK, error) &&
                save_shrunk(triage, finding, &shrunk, error);
    choices_free(&shrunk.choices);
    return done;
}

static bool investigate_quick(struct triage *triage, struct finding *finding, struct error *error)
{
    return confirm(&triage->reproducer, finding, error) &&
           (triage->shrink_time <= 0 || !finding->reproducible ||
            shrink_finding(triage, finding, error));
}

/* A run takes seconds, so the shrunk case's confirmation serves for both. */
static bool investigate_slow(struct triage *triage, struct finding *finding, struct error *error)
{
    double start = clock_seconds();
    finding->is_postponed = !may_shrink(triage, finding);
    if (triage->shrink_time > 0 && !finding->is_postponed) {
        if (!shrink_finding(triage, finding, error))
            return false;
        triage->allowance.shrinking += clock_seconds() - start;
        start = clock_seconds();
    }
    bool done = finding->reproducible || confirm(&triage->reproducer, finding, error);
    triage->allowance.judging += clock_seconds() - start;
    return done;
}

static bool judge_first_suspect(struct triage *triage, struct error *error)
{
    struct suspect first = triage->suspects[0];
    memmove(triage->suspects, triage->suspects + 1, --triage->suspect_count * sizeof first);
    triage->is_suspect_due = false;
    bool done = judge(triage, first.id, &first.choices, first.moment, error);
    choices_free(&first.choices);
    return done;
}

/* The shrinker's timeout is short, so its slow cases are hardly suspects, and are not kept. */
bool triage_investigate(struct triage *triage, struct error *error)
{
    struct reproducer *reproducer = &triage->reproducer;
    struct finding *finding = first_pending(triage);
    if (!finding)
        return judge_first_suspect(triage, error);
    struct moment now = finding->first;
    bool done = (failure_kind_is_past_limit(finding->failure.kind)
                     ? investigate_slow
                     : investigate_quick)(triage, finding, error);
    finding->is_pending = false;
    if (!finding->is_postponed)
        choices_free(&finding->original);
    while (done && reproducer->other_count) {
        struct other_failure other = reproducer->others[--reproducer->other_count];
        done = must_wait(triage, other.id) || judge(triage, other.id, &other.choices, now, error);
        choices_free(&other.choices);
    }
    return done;
}

void triage_free(struct triage *triage)
{
    for (size_t i = 0; i < triage->suspect_count; i++)
        choices_free(&triage->suspects[i].choices);
    free(triage->suspects);
    findings_free(&triage->findings);
    reproducer_free(&triage->reproducer);
}
