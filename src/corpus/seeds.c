#include "corpus/seeds.h"

#include "base/file.h"
#include "executor/target.h"

bool seeds_read_case(struct casefile *file, const char *path, const struct exec_settings *settings)
{
    struct error error;
    if (!casefile_read(file, path, &error))
        warning_print("%s. It is skipped, and left in place.", error.message);
    else if (strcmp(file->property, settings->property->name) != 0)
        warning_print("%s is a case of the property '%s'. It is skipped, and left in place.", path,
                      file->property);
    else if (!target_load_generator(file, settings->spec, &error))
        warning_print("%s: %s. The case is skipped, and left in place.", path, error.message);
    else
        return true;
    casefile_free(file);
    return false;
}

void seeds_add(struct seeds *seeds, struct casefile file, size_t slack)
{
    size_t cost = choices_cost(&file.choices);
    APPEND(seeds->cases, seeds->count, file);
    if (seeds->are_only_replayed)
        seeds->largest_cost = MAX(seeds->largest_cost, cost);
    else if (seeds->may_raise_budget)
        seeds->budget = MAX(seeds->budget, MIN(cost + slack, SEEDS_MOST_BUDGET));
}

bool seeds_load(struct seeds *seeds, const char *folder, const struct exec_settings *settings,
                struct error *error)
{
    CLEANUP(strings_free) struct strings paths = {0};
    bool done = file_list(folder, ".case", &paths, error);
    seeds->files = paths.count;
    for (size_t i = 0; i < paths.count; i++) {
        struct casefile file = {0};
        if (seeds_read_case(&file, paths.items[i], settings))
            seeds_add(seeds, file, 0);
    }
    return done;
}

void seeds_free(struct seeds *seeds)
{
    for (size_t i = 0; i < seeds->count; i++)
        casefile_free(&seeds->cases[i]);
    free(seeds->cases);
    *seeds = (struct seeds){0};
}
