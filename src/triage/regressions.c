#include "triage/regressions.h"

#include "base/file.h"
#include "corpus/seeds.h"

#include <stdlib.h>

enum { SHRUNK, ORIGINAL };

static void load_one(struct kept *kept, const char *folder, const struct settings *settings)
{
    static const char *const names[] = {[SHRUNK] = "shrunk.case", [ORIGINAL] = "original.case"};
    struct kept_failure failure = {0};
    for (size_t i = 0; i < LENGTH(names); i++) {
        char *path = text_format("%s/%s", folder, names[i]);
        if (file_exists(path) && seeds_read_case(&failure.cases[i], path, settings))
            kept->largest_cost = MAX(kept->largest_cost, choices_cost(&failure.cases[i].choices));
        free(path);
    }
    if (failure.cases[SHRUNK].property || failure.cases[ORIGINAL].property) {
        failure.id = text_format("%s", file_name(folder));
        kept->items = memory_grow(kept->items, kept->count, sizeof failure);
        kept->items[kept->count++] = failure;
    }
}

bool kept_load(struct kept *kept, const struct settings *settings, struct error *error)
{
    char *parent = text_format("%s/failures", settings->out);
    struct strings folders = {0};
    bool done = file_list(parent, "", &folders, error);
    *kept = (struct kept){0};
    for (size_t i = 0; i < folders.count; i++)
        load_one(kept, folders.items[i], settings);
    strings_free(&folders);
    free(parent);
    return done;
}

void kept_free(struct kept *kept)
{
    for (size_t i = 0; i < kept->count; i++) {
        casefile_free(&kept->items[i].cases[SHRUNK]);
        casefile_free(&kept->items[i].cases[ORIGINAL]);
        free(kept->items[i].id);
    }
    free(kept->items);
    *kept = (struct kept){0};
}

static bool is_kept(const struct kept *kept, const char *id)
{
    for (size_t i = 0; i < kept->count; i++)
        if (strcmp(kept->items[i].id, id) == 0)
            return true;
    return false;
}

/* Whether the lab's failure is the kept one, though an edit may have moved it to another line. */
static bool recognise(const struct kept *kept, struct findings *findings, const char *id)
{
    struct failure failure =
        reproducer_examine(&findings->reproducer, &findings->reproducer.runner.worker);
    bool has_moved = failure_ids_are_akin(failure.id, id) && !is_kept(kept, failure.id) &&
                     !findings_get(findings, failure.id);
    if (has_moved)
        reproducer_add_alias(&findings->reproducer, id, failure.id);
    bool is_same = has_moved || strcmp(failure.id, id) == 0;
    failure_free(&failure);
    return is_same;
}

/* A bug that another kept failure stands for is left to that one's turn. */
static bool take_other_bug(const struct kept *kept, struct findings *findings, struct error *error)
{
    const struct worker *worker = &findings->reproducer.runner.worker;
    struct failure failure = reproducer_examine(&findings->reproducer, worker);
    bool is_known = findings_get(findings, failure.id);
    for (size_t i = kept->reviewed; i < kept->count; i++)
        is_known |= strcmp(kept->items[i].id, failure.id) == 0;
    failure_free(&failure);
    return is_known || findings_add(findings, worker, (struct moment){0}, error);
}

/* A fix may cure only the shrunk case, so the original is tried too. */
bool kept_review(struct kept *kept, struct findings *findings, struct error *error)
{
    struct kept_failure *failure = &kept->items[kept->reviewed++];
    for (size_t i = 0; i < LENGTH(failure->cases); i++) {
        if (!failure->cases[i].property)
            continue;
        enum exit_reason reason =
            reproducer_reproduce(&findings->reproducer, &failure->cases[i].choices, error);
        if (reason == EXIT_REASON_ERROR || reason == EXIT_REASON_STOPPED)
            return reason != EXIT_REASON_ERROR;
        if (reason == EXIT_REASON_FAILURE && recognise(kept, findings, failure->id))
            return findings_renew(findings, failure->id, i == SHRUNK, error);
        if (reason == EXIT_REASON_FAILURE && !take_other_bug(kept, findings, error))
            return false;
    }
    struct finding *of_this_build = findings_get(findings, failure->id);
    if (of_this_build)
        of_this_build->reproducible = false;
    bool is_fixed = !of_this_build && failure->cases[SHRUNK].property;
    failure->outcome = is_fixed ? KEPT_FIXED : KEPT_ELUSIVE;
    kept->fixed += is_fixed;
    return true;
}
