#include "campaign/seeds.h"

#include "base/file.h"

#include <stdlib.h>

bool seeds_read_case(struct casefile *file, const char *path, const char *property)
{
    struct error error;
    if (!casefile_read(file, path, &error)) {
        warning_print("%s. It is skipped, and left in place.", error.message);
    } else if (strcmp(file->property, property) != 0) {
        warning_print("%s is a case of the property '%s'. It is skipped, and left in place.", path,
                      file->property);
        casefile_free(file);
    } else {
        return true;
    }
    *file = (struct casefile){0};
    return false;
}

bool seeds_load(struct seeds *seeds, const struct settings *settings, struct error *error)
{
    const char *property = settings->property->name;
    char *folder = settings->is_test ? text_format("%s/%s", settings->cases, property)
                                     : text_format("%s/corpus", settings->out);
    struct paths paths = {0};
    bool done = file_list(folder, ".case", &paths, error);
    *seeds = (struct seeds){memory_zeroed(paths.count, sizeof *seeds->cases), .files = paths.count};
    for (size_t i = 0; i < paths.count; i++)
        seeds->count += seeds_read_case(&seeds->cases[seeds->count], paths.items[i], property);
    for (size_t i = 0; settings->is_test && i < seeds->count; i++)
        seeds->largest_cost = MAX(seeds->largest_cost, script_cost(&seeds->cases[i].script));
    paths_free(&paths);
    free(folder);
    return done;
}

void seeds_free(struct seeds *seeds)
{
    for (size_t i = 0; i < seeds->count; i++)
        casefile_free(&seeds->cases[i]);
    free(seeds->cases);
    *seeds = (struct seeds){0};
}
