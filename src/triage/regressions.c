#include "triage/regressions.h"

#include "corpus/seeds.h"

enum { SHRUNK, ORIGINAL };

static void load_one(struct regressions *regressions, const char *folder,
                     const struct exec_settings *settings)
{
    static const char *const names[] = {[SHRUNK] = FINDING_SHRUNK, [ORIGINAL] = FINDING_ORIGINAL};
    struct regression failure = {0};
    for (size_t i = 0; i < LENGTH(names); i++) {
        AUTO_FREE char *path = text_format("%s/%s", folder, names[i]);
        if (file_exists(path) && seeds_read_case(&failure.cases[i], path, settings))
            regressions->largest_cost =
                MAX(regressions->largest_cost, choices_cost(&failure.cases[i].choices));
    }
    if (failure.cases[SHRUNK].property || failure.cases[ORIGINAL].property) {
        failure.id = text_format("%s", file_name(folder));
        APPEND(regressions->items, regressions->count, failure);
    }
}

bool regressions_load(struct regressions *regressions, const char *parent,
                      const struct exec_settings *settings, struct error *error)
{
    CLEANUP(strings_free) struct strings folders = {0};
    bool done = file_list(parent, "", &folders, error);
    *regressions = (struct regressions){0};
    for (size_t i = 0; i < folders.count; i++)
        load_one(regressions, folders.items[i], settings);
    return done;
}

void regressions_free(struct regressions *regressions)
{
    for (size_t i = 0; i < regressions->count; i++) {
        casefile_free(&regressions->items[i].cases[SHRUNK]);
        casefile_free(&regressions->items[i].cases[ORIGINAL]);
        free(regressions->items[i].id);
    }
    free(regressions->items);
    *regressions = (struct regressions){0};
}

static bool has_id(const struct regressions *regressions, const char *id)
{
    for (size_t i = 0; i < regressions->count; i++)
        if (strcmp(regressions->items[i].id, id) == 0)
            return true;
    return false;
}

/* Whether the reproducer's failure is the saved one, though an edit may have moved it to another
 * line. */
static bool recognise(const struct regressions *regressions, struct triage *triage, const char *id)
{
    CLEANUP(failure_free)
    struct failure failure =
        reproducer_examine(&triage->reproducer, &triage->reproducer.runner.worker);
    bool has_moved = failure_ids_differ_by_line(failure.id, id) &&
                     !has_id(regressions, failure.id) &&
                     !findings_get(&triage->findings, failure.id);
    if (has_moved)
        reproducer_add_alias(&triage->reproducer, id, failure.id);
    return has_moved || strcmp(failure.id, id) == 0;
}

/* A bug that another regression stands for is left to that one's turn. */
static bool take_other_bug(const struct regressions *regressions, struct triage *triage,
                           struct error *error)
{
    const struct worker *worker = &triage->reproducer.runner.worker;
    CLEANUP(failure_free) struct failure failure = reproducer_examine(&triage->reproducer, worker);
    bool is_known = findings_get(&triage->findings, failure.id);
    for (size_t i = regressions->checked; i < regressions->count; i++)
        is_known |= strcmp(regressions->items[i].id, failure.id) == 0;
    return is_known || triage_add(triage, worker, (struct moment){0}, error);
}

/* A fix may cure only the shrunk case, so the original is tried too. */
bool regressions_check_next(struct regressions *regressions, struct triage *triage,
                            struct error *error)
{
    struct regression *failure = &regressions->items[regressions->checked++];
    for (size_t i = 0; i < LENGTH(failure->cases); i++) {
        if (!failure->cases[i].property)
            continue;
        enum exit_reason reason =
            reproducer_run(&triage->reproducer, &failure->cases[i].choices, error);
        if (reason == EXIT_REASON_ERROR || reason == EXIT_REASON_STOPPED)
            return reason != EXIT_REASON_ERROR;
        if (reason == EXIT_REASON_FAILURE && recognise(regressions, triage, failure->id))
            return triage_renew(triage, failure->id, i == SHRUNK, error);
        if (reason == EXIT_REASON_FAILURE && !take_other_bug(regressions, triage, error))
            return false;
    }
    struct finding *of_this_build = findings_get(&triage->findings, failure->id);
    if (of_this_build)
        of_this_build->reproducible = false;
    bool is_fixed = !of_this_build && failure->cases[SHRUNK].property;
    failure->outcome = is_fixed ? REGRESSION_FIXED : REGRESSION_FLAKY;
    regressions->fixed += is_fixed;
    return true;
}
