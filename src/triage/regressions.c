#include "triage/regressions.h"

#include "corpus/seeds.h"
#include "triage/report.h"

enum { SHRUNK, ORIGINAL, FIRST_FORMER };

static const char *const case_names[] = {[SHRUNK] = FINDING_SHRUNK, [ORIGINAL] = FINDING_ORIGINAL};

static bool has_id(const struct regressions *regressions, const char *id)
{
    for (size_t i = 0; i < regressions->count; i++)
        if (strcmp(regressions->items[i].id, id) == 0)
            return true;
    return false;
}

static void free_one(struct regression *kept)
{
    for (size_t i = 0; i < kept->case_count; i++)
        casefile_free(&kept->cases[i]);
    free(kept->cases);
    free(kept->id);
    free(kept->folder);
}

static void load_one(struct regressions *regressions, const char *folder,
                     const struct exec_settings *settings)
{
    CLEANUP(strings_free) struct strings paths = {0};
    CLEANUP(strings_free) struct strings files = {0};
    struct error error;
    for (size_t i = 0; i < LENGTH(case_names); i++)
        strings_add(&paths, text_format("%s/%s", folder, case_names[i]));
    if (!file_exists(paths.items[SHRUNK]) && !file_exists(paths.items[ORIGINAL]))
        return;
    file_list(folder, ".case", &files, &error);
    for (size_t i = 0; i < files.count; i++)
        if (view_starts_with(view_of(file_name(files.items[i])), FINDING_FORMER))
            strings_add(&paths, text_format("%s", files.items[i]));

    struct regression kept = {text_format("%s", file_name(folder)), text_format("%s", folder),
                              memory_zeroed(paths.count, sizeof *kept.cases), paths.count};
    for (size_t i = 0; i < paths.count; i++) {
        if (file_exists(paths.items[i]) &&
            !seeds_load_case(&kept.cases[i], paths.items[i], settings, &error))
            strings_add(&regressions->unloaded, text_format("%s", error.message));
        regressions->largest_cost =
            MAX(regressions->largest_cost, choices_cost(&kept.cases[i].choices));
    }
    if (kept.cases[SHRUNK].property || kept.cases[ORIGINAL].property)
        APPEND(regressions->items, regressions->count, kept);
    else
        free_one(&kept);
}

bool regressions_load(struct regressions *regressions, const char *parent,
                      const struct exec_settings *settings, struct error *error)
{
    CLEANUP(strings_free) struct strings folders = {0};
    bool done = file_list(parent, "", &folders, error);
    for (size_t i = 0; i < folders.count; i++)
        if (!has_id(regressions, file_name(folders.items[i])))
            load_one(regressions, folders.items[i], settings);
    return done;
}

void regressions_free(struct regressions *regressions)
{
    for (size_t i = 0; i < regressions->count; i++)
        free_one(&regressions->items[i]);
    free(regressions->items);
    strings_free(&regressions->unloaded);
    *regressions = (struct regressions){0};
}

const struct casefile *regression_case(const struct regression *regression, const char **name)
{
    size_t which = regression->cases[SHRUNK].property ? SHRUNK : ORIGINAL;
    *name = case_names[which];
    return &regression->cases[which];
}

/* ---- Whether a failure is the kept one ---- */

/* A line of its report, after a label such as "\nplace: ", on the heap. It may be empty. */
static char *reported(const struct regression *kept, const char *label)
{
    AUTO_FREE char *path = text_format("%s/" FINDING_REPORT, kept->folder);
    CLEANUP(text_free) struct text report = {0};
    file_read(path, REPORT_MAX_FILE, &report, &(struct error){0});
    const char *line = report.size ? strstr(report.data, label) : NULL;
    line = line ? line + strlen(label) : "";
    return memory_copy(line, strcspn(line, "\n"));
}

/* Whether the place that its report names is on the failure's stack. So a finding outlives a change
 * in which frames count as the subject's. */
static bool has_place_of(const struct failure *failure, const struct regression *kept)
{
    AUTO_FREE char *place = reported(kept, "\nplace: ");
    for (size_t i = 0; *place && i < failure->stack.depth; i++)
        if (strcmp(file_name(failure->stack.frames[i].place), file_name(place)) == 0)
            return true;
    return false;
}

/* One that had no stack was known by its cause. */
static bool has_only_cause_of(const struct failure *failure, const struct regression *kept)
{
    AUTO_FREE char *place = reported(kept, "\nplace: ");
    AUTO_FREE char *cause = reported(kept, "\ncause: ");
    return !*place && view_is(text_view(&failure->cause), cause);
}

/* Its numbers and texts may differ, but not its signal or its check. */
static bool has_like_cause(const struct failure *failure, const struct regression *kept)
{
    AUTO_FREE char *cause = reported(kept, "\ncause: ");
    return strncmp(failure->cause.data, cause, strcspn(cause, "0123456789\"\\:")) == 0;
}

/* An edit may have moved it to another line, and a limit may be passed at any place. */
static bool recognise(const struct regressions *regressions, struct triage *triage,
                      const struct regression *kept, const struct failure *failure)
{
    if (strcmp(failure->id, kept->id) == 0)
        return true;
    if (failure->kind != failure_kind_of_id(kept->id))
        return false;
    bool is_free =
        !has_id(regressions, failure->id) && !findings_get(&triage->findings, failure->id);
    bool is_same =
        strcmp(failure->plain_id, kept->id) == 0 || has_place_of(failure, kept) ||
        (is_free &&
         ((failure_ids_differ_by_line(failure->id, kept->id) && has_like_cause(failure, kept)) ||
          failure->kind == FAILURE_OUT_OF_MEMORY || failure->kind == FAILURE_TIMEOUT ||
          has_only_cause_of(failure, kept)));
    if (is_same && is_free)
        identities_add_alias(&triage->reproducer.identities, kept->id, failure->id);
    return is_same;
}

/* A bug that another regression stands for is left to that one's turn. */
static bool take_other_bug(const struct regressions *regressions, struct triage *triage,
                           const char *id, struct error *error)
{
    bool is_known = findings_get(&triage->findings, id);
    for (size_t i = regressions->checked; i < regressions->count; i++)
        is_known |= strcmp(regressions->items[i].id, id) == 0;
    return is_known ||
           triage_add(triage, &triage->reproducer.runner.worker, (struct moment){0}, error);
}

/* ---- Checking ---- */

/* Returns EXIT_REASON_FAILURE only if some way of lining the case up fails as it used to. */
static enum exit_reason run_case(const struct regressions *regressions, struct triage *triage,
                                 struct regression *kept, size_t which, struct error *error)
{
    struct reproducer *reproducer = &triage->reproducer;
    enum exit_reason reason = reproducer_line_up(reproducer, &kept->cases[which], error);
    for (; reason == EXIT_REASON_FAILURE; reason = reproducer_line_up(reproducer, NULL, error)) {
        CLEANUP(failure_free)
        struct failure failure = reproducer_examine(reproducer, &reproducer->runner.worker);
        if (recognise(regressions, triage, kept, &failure))
            break;
        if (which < FIRST_FORMER && !*kept->other_id && reproducer->lineup->best.fit == FIT_UNKNOWN)
            memcpy(kept->other_id, failure.id, sizeof failure.id);
        if (!take_other_bug(regressions, triage, failure.id, error))
            return EXIT_REASON_ERROR;
    }
    return reason;
}

static enum regression_outcome outcome_of_pass(struct triage *triage, const struct regression *kept)
{
    struct finding *of_this_build = findings_get(&triage->findings, kept->id);
    if (of_this_build)
        of_this_build->reproducible = false;
    bool has_same_input = kept->fit == FIT_SAME && kept->cases[SHRUNK].has_input_hash;
    if (*kept->other_id && !has_same_input)
        return REGRESSION_HIDDEN;
    if (kept->fit <= FIT_STALE)
        return REGRESSION_STALE;
    AUTO_FREE char *cause = reported(kept, "\ncause: ");
    if (!failure_would_show(&triage->reproducer.runner.worker, failure_kind_of_id(kept->id), cause))
        return REGRESSION_UNCHECKED;
    return !of_this_build && kept->cases[SHRUNK].property ? REGRESSION_FIXED : REGRESSION_FLAKY;
}

/* A fix may cure only the shrunk case, so the original is tried too. A former case may be of
 * another bug that had the same ID. */
bool regressions_check_next(struct regressions *regressions, struct triage *triage,
                            struct error *error)
{
    struct regression *kept = &regressions->items[regressions->checked++];
    for (size_t i = 0; i < kept->case_count; i++) {
        if (!kept->cases[i].property)
            continue;
        enum exit_reason reason = run_case(regressions, triage, kept, i, error);
        if (reason == EXIT_REASON_ERROR || reason == EXIT_REASON_STOPPED)
            return reason != EXIT_REASON_ERROR;
        if (reason == EXIT_REASON_FAILURE)
            return i < FIRST_FORMER ? triage_renew(triage, kept->id, i == SHRUNK, error)
                                    : triage_add(triage, &triage->reproducer.runner.worker,
                                                 (struct moment){0}, error);
        if (i == SHRUNK || (i == ORIGINAL && !kept->cases[SHRUNK].property)) {
            const struct candidate *best = &triage->reproducer.lineup->best;
            kept->fit = reason == EXIT_REASON_DONE ? best->fit : FIT_UNKNOWN;
            kept->is_rejected = best->is_rejected;
        }
    }
    kept->outcome = outcome_of_pass(triage, kept);
    regressions->fixed += kept->outcome == REGRESSION_FIXED;
    return true;
}
