#include "corpus/seeds.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/rng.h"
#include "executor/properties.h"
#include "executor/target.h"

bool seeds_load_case(struct casefile *file, const char *path, const struct exec_settings *settings,
                     struct error *error)
{
    if (!casefile_read(file, path, error))
        return false;
    if (strcmp(file->property, settings->property->name) != 0)
        error_set(error, "%s is a case of the property '%s'%s", path, file->property,
                  properties_find(file->property, &(struct error){0})
                      ? ""
                      : "; if you have renamed that, change the file's line 'property'");
    else if (!target_load_generator(file, settings->spec, error))
        error_set(error, "%s: %s", path, error->message);
    else
        return true;
    casefile_free(file);
    return false;
}

bool seeds_read_case(struct casefile *file, const char *path, const struct exec_settings *settings)
{
    struct error error;
    bool is_loaded = seeds_load_case(file, path, settings, &error);
    if (!is_loaded)
        warning_print("%s. It is skipped, and left in place.", error.message);
    return is_loaded;
}

void seeds_add(struct seeds *seeds, struct seed seed, size_t slack)
{
    size_t cost = choices_cost(&seed.file.choices);
    seed.path = text_format("%s", seed.path);
    seed.is_only_replayed |= seeds->are_only_replayed;
    APPEND(seeds->items, seeds->count, seed);
    seeds->largest_cost = MAX(seeds->largest_cost, choices_cost(&seed.original));
    if (seed.is_only_replayed)
        seeds->largest_cost = MAX(seeds->largest_cost, cost);
    else if (seeds->may_raise_budget)
        seeds->budget = MAX(seeds->budget, MIN(cost + slack, CHOICE_LIMIT));
}

bool seeds_load_corpus(struct seeds *seeds, const char *folder,
                       const struct exec_settings *settings, struct error *error)
{
    CLEANUP(strings_free) struct strings paths = {0};
    bool done = file_list(folder, ".case", &paths, error);
    seeds->files = paths.count;
    for (size_t i = 0; i < paths.count; i++) {
        struct seed seed = {.path = paths.items[i], SEED_OF_CORPUS};
        if (seeds_read_case(&seed.file, seed.path, settings))
            seeds_add(seeds, seed, 0);
    }
    return done;
}

/* A running campaign may remove a case at any time. */
size_t seeds_load_sample(struct seeds *seeds, const struct strings *folders,
                         struct corpus_sample sample, const struct exec_settings *settings)
{
    CLEANUP(strings_free) struct strings paths = {0};
    double end = clock_seconds() + sample.seconds;
    struct rng rng = rng_seeded(sample.seed);
    struct error error;
    for (size_t i = 0; i < folders->count; i++)
        if (!file_list(folders->items[i], ".case", &paths, &error))
            warning_print("%s, so the corpus is not replayed", error.message);
    size_t taken = 0;
    for (; taken < MIN(paths.count, sample.most) && clock_seconds() < end; taken++) {
        char **other = &paths.items[taken + rng_below(&rng, (uint32_t)(paths.count - taken))];
        struct seed seed = {.path = *other, SEED_OF_CORPUS};
        *other = paths.items[taken];
        paths.items[taken] = seed.path;
        if (file_exists(seed.path) && seeds_read_case(&seed.file, seed.path, settings)) {
            seeds_add(seeds, seed, 0);
            seeds->files++;
        }
    }
    return paths.count - taken;
}

void seeds_free(struct seeds *seeds)
{
    for (size_t i = 0; i < seeds->count; i++) {
        casefile_free(&seeds->items[i].file);
        choices_clear(&seeds->items[i].original);
        free(seeds->items[i].path);
    }
    free(seeds->items);
    strings_free(&seeds->unloaded);
    *seeds = (struct seeds){0};
}
