#include "store/project_folder.h"

bool project_folder_is_of_property(const char *folder)
{
    CLEANUP(strings_free) struct strings entries = {0};
    /* A property may have the name "failures". */
    if (file_exists_in(folder, WORKDIR_STATS) ||
        (file_exists_in(folder, WORKDIR_FAILURES) &&
         !file_exists_in(folder, WORKDIR_FAILURES "/" WORKDIR_FAILURES)))
        return true;
    file_list(folder, "", &entries, &(struct error){0});
    for (size_t i = 0; i < entries.count; i++)
        if (file_exists_in(entries.items[i], WORKDIR_DIGEST))
            return true;
    return false;
}

void project_folder_list(const char *folder, struct strings *folders)
{
    CLEANUP(strings_free) struct strings entries = {0};
    if (!project_folder_is_of_property(folder))
        file_list(folder, "", &entries, &(struct error){0});
    for (size_t i = 0; i < entries.count; i++)
        if (project_folder_is_of_property(entries.items[i]))
            strings_add(folders, text_format("%s", entries.items[i]));
}

static bool is_established(const char *folder)
{
    CLEANUP(strings_free) struct strings folders = {0};
    project_folder_list(folder, &folders);
    return folders.count;
}

bool project_folder_check(const char *folder, struct error *error)
{
    const struct out_layout layout = {
        "several properties", (const struct out_file[]){{NULL}}, is_established,
        (const char *const[]){"*/" WORKDIR_LOCK, "*/" WORKDIR_CLAIM, "*/*/" WORKDIR_LOCK,
                              "*/" WORKDIR_CORPUS, NULL},
        workdir_layout.allowed};
    if (project_folder_is_of_property(folder))
        return error_set(error,
                         "%s is one property's folder. With several, --out is the folder that "
                         "holds one for each.",
                         folder);
    return out_folder_check(folder, &layout, error);
}
