#include "campaign/seeds.h"

#include "base/file.h"

#include <stdlib.h>

static void load(struct seeds *seeds, const char *path, const char *property)
{
    struct casefile file;
    struct error error;
    if (!casefile_read(&file, path, &error)) {
        warning_print("%s. It is skipped, and left in place.", error.message);
    } else if (strcmp(file.property, property) != 0) {
        warning_print("%s is a case of the property '%s'. It is skipped, and left in place.", path,
                      file.property);
        casefile_free(&file);
    } else {
        seeds->cases = memory_grow(seeds->cases, seeds->count, sizeof file);
        seeds->cases[seeds->count++] = file;
    }
}

/* Loads the .case files of `parent`/`name`, and adds up how many there are. */
static bool load_folder(struct seeds *seeds, const char *parent, const char *name,
                        const char *property, size_t *files, struct error *error)
{
    char *folder = text_format("%s/%s", parent, name);
    struct paths paths = {0};
    bool done = file_list(folder, ".case", &paths, error);
    for (size_t i = 0; i < paths.count; i++)
        load(seeds, paths.items[i], property);
    *files += paths.count;
    paths_free(&paths);
    free(folder);
    return done;
}

static bool load_failures(struct seeds *seeds, const struct settings *settings, struct error *error)
{
    char *folder = text_format("%s/failures", settings->out);
    struct paths findings = {0};
    bool done = file_list(folder, "", &findings, error);
    for (size_t i = 0; i < findings.count; i++) {
        char *shrunk = text_format("%s/shrunk.case", findings.items[i]);
        char *original = text_format("%s/original.case", findings.items[i]);
        /* A fix may cure only the shrunk case, so a test tries both. */
        if (file_exists(shrunk))
            load(seeds, shrunk, settings->property->name);
        if (file_exists(original) && (settings->is_test || !file_exists(shrunk)))
            load(seeds, original, settings->property->name);
        free(original);
        free(shrunk);
    }
    paths_free(&findings);
    free(folder);
    return done;
}

bool seeds_load(struct seeds *seeds, const struct settings *settings, struct error *error)
{
    const char *property = settings->property->name;
    *seeds = (struct seeds){0};
    if (!load_failures(seeds, settings, error) ||
        (settings->is_test &&
         !load_folder(seeds, settings->cases, property, property, &(size_t){0}, error)))
        return false;
    seeds->regressions = seeds->count;
    for (size_t i = 0; i < seeds->count; i++)
        seeds->largest_cost = MAX(seeds->largest_cost, script_cost(&seeds->cases[i].script));
    return settings->is_test ||
           load_folder(seeds, settings->out, "corpus", property, &seeds->corpus_files, error);
}

void seeds_free(struct seeds *seeds)
{
    for (size_t i = 0; i < seeds->count; i++)
        casefile_free(&seeds->cases[i]);
    free(seeds->cases);
    *seeds = (struct seeds){0};
}
