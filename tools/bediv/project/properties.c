#include "project/properties.h"

#include "store/project_folder.h"
#include "sync/shards.h"

bool properties_list_folders(const char *folder, struct strings *folders, struct error *error)
{
    if (project_folder_is_of_property(folder))
        strings_add(folders, text_format("%s", folder));
    project_folder_list(folder, folders);
    return folders->count ||
           error_set(error,
                     file_is_folder(folder)
                         ? "%s holds no campaign. Name a folder such as bediv-out or "
                           "bediv-out/PROPERTY."
                         : "there is no folder %s",
                     folder);
}

static struct strings list_with_shards(const char *folder)
{
    struct strings folders = {0};
    strings_add(&folders, text_format("%s", folder));
    shards_list(folder, &folders, &(struct error){0});
    return folders;
}

static int by_state(const void *a, const void *b)
{
    const struct finding *x = a;
    const struct finding *y = b;
    int order = COMPARE(x->history.state, y->history.state);
    return order ? order : strcmp(x->failure.id, y->failure.id);
}

bool properties_load_findings(const char *folder, struct findings *findings, struct error *error)
{
    CLEANUP(strings_free) struct strings folders = list_with_shards(folder);
    bool done = true;
    for (size_t i = 0; done && i < folders.count; i++) {
        AUTO_FREE char *parent = workdir_path(folders.items[i], WORKDIR_FAILURES);
        done = history_load(findings, parent, error);
    }
    if (findings->count)
        qsort(findings->items, findings->count, sizeof *findings->items, by_state);
    return done;
}

bool properties_load_builds(const char *folder, struct builds *builds, struct error *error)
{
    CLEANUP(strings_free) struct strings folders = list_with_shards(folder);
    *builds = (struct builds){0};
    for (size_t i = 0; i < folders.count; i++) {
        CLEANUP(builds_free) struct builds own;
        if (!builds_read(&own, folders.items[i], error))
            return false;
        if (!builds->count || own.total.runs > builds->total.runs) {
            struct builds fewer = *builds;
            *builds = own;
            own = fewer;
        }
    }
    return true;
}
