#include "store/out_folder.h"

#include "base/file.h"

#include <fnmatch.h>
#include <glob.h>
#include <string.h>
#include <unistd.h>

static bool has_marker(const char *path, const char *marker)
{
    CLEANUP(text_free) struct text head = file_read_head(path);
    return memmem(head.data, head.size, marker, strlen(marker));
}

bool out_folder_has(const char *folder, const struct out_file *file)
{
    AUTO_FREE char *path = text_format("%s/%s", folder, file->name);
    return has_marker(path, file->marker);
}

/* Nothing is lost in an empty file, a pipe or a device. */
static bool would_be_lost(const char *folder, const struct out_file *file)
{
    AUTO_FREE char *path = text_format("%s/%s", folder, file->name);
    return (file_is_folder(path) || file_size(path)) && !has_marker(path, file->marker);
}

static bool is_empty(const char *folder)
{
    CLEANUP(strings_free) struct strings names = {0};
    return file_list_names(folder, &names, &(struct error){0}) && !names.count;
}

static bool has_sign(const char *folder, const char *sign)
{
    CLEANUP(text_free) struct text pattern = {0};
    for (; *folder; folder++)
        text_printf(&pattern, "%s%c", strchr("*?[\\", *folder) ? "\\" : "", *folder);
    text_printf(&pattern, "/%s", sign);
    glob_t found = {0};
    bool has = glob(pattern.data, GLOB_NOSORT, NULL, &found) == 0 &&
               (!view_ends_with(view_of(sign), "/") || is_empty(found.gl_pathv[0]));
    globfree(&found);
    return has;
}

static bool shows_earlier_use(const char *folder, const struct out_layout *layout)
{
    for (const char *const *sign = layout->signs; *sign; sign++)
        if (has_sign(folder, *sign))
            return true;
    return false;
}

static bool matches_any(const char *path, const struct out_file *files)
{
    for (const struct out_file *file = files; file->name; file++)
        if (fnmatch(file->name, file_name(path), 0) == 0 &&
            (!file->marker || has_marker(path, file->marker)))
            return true;
    return false;
}

/* The shell makes the file of `>DIR/log` before the command starts. */
static bool is_expected(const char *folder, const char *name, const struct out_layout *layout)
{
    static const struct out_file anywhere[] = {
        {"lost+found"}, {".gitkeep"}, {".gitignore"}, {".nfs*"}, {NULL}};
    for (const struct out_file *file = layout->files; file->name; file++)
        if (strcmp(name, file->name) == 0 || view_is(file_drafted_name(name), file->name))
            return true;
    AUTO_FREE char *path = text_format("%s/%s", folder, name);
    return matches_any(path, anywhere) || matches_any(path, layout->allowed) ||
           file_is_open_as(path, STDOUT_FILENO) || file_is_open_as(path, STDERR_FILENO);
}

/* `names` are the folder's entries. NULL if none is in the way. */
static const char *find_obstacle(const char *folder, const struct strings *names,
                                 const struct out_layout *layout)
{
    for (const struct out_file *file = layout->files; file->name; file++)
        if (would_be_lost(folder, file))
            return file->name;
    for (size_t i = 0; i < names->count; i++)
        if (!is_expected(folder, names->items[i], layout))
            return shows_earlier_use(folder, layout) ? NULL : names->items[i];
    return NULL;
}

bool out_folder_check(const char *folder, const struct out_layout *layout, struct error *error)
{
    CLEANUP(strings_free) struct strings names = {0};
    /* Of a folder that cannot be written, the first write says so. */
    if (!file_is_folder(folder) || access(folder, W_OK) != 0 || layout->is_established(folder))
        return true;
    if (!file_list_names(folder, &names, error))
        return false;
    const char *obstacle = find_obstacle(folder, &names, layout);
    return !obstacle ||
           error_set(error,
                     "%s is not the folder of %s, and holds other files, such as %s. Give --out a "
                     "new or empty folder.",
                     folder, layout->owner, obstacle);
}
