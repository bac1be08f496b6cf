#include "corpus/committed.h"

#include "base/file.h"
#include "corpus/import.h"
#include "executor/properties.h"

/* The name of the property that an entry of the folder is for, on the heap. It is empty for a case
 * that does not load, and NULL for any other file. */
static char *owner_of(const char *path)
{
    CLEANUP(casefile_free) struct casefile file = {0};
    if (file_is_folder(path))
        return text_format("%s", file_name(path));
    if (!casefile_is_at(path))
        return NULL;
    return text_format("%s", casefile_read(&file, path, &(struct error){0}) ? file.property : "");
}

bool committed_load(struct seeds *seeds, const char *folder, const struct exec_settings *settings,
                    struct error *error)
{
    CLEANUP(strings_free) struct strings entries = {0};
    CLEANUP(strings_free) struct strings own = {0};
    if (folder && !file_is_folder(folder))
        return error_set(error, "--cases: there is no folder %s", folder);
    if (!folder && file_is_link(COMMITTED_DEFAULT) && !file_exists(COMMITTED_DEFAULT))
        return error_set(error, "%s is a link that leads nowhere", COMMITTED_DEFAULT);
    if (!file_list(folder ? folder : COMMITTED_DEFAULT, "", &entries, error))
        return false;
    for (size_t i = 0; i < entries.count; i++) {
        const char *path = entries.items[i];
        AUTO_FREE char *owner = owner_of(path);
        if (strcmp(owner ? owner : file_name(path), settings->property->name) == 0 ||
            (owner && !*owner))
            strings_add(&own, text_format("%s", path));
    }
    return import_load(seeds, &own, SEED_COMMITTED, settings, error);
}

static void add_unless_known(struct strings *folders, const char *path, const char *known)
{
    bool is_known = file_is_same(path, known);
    for (size_t i = 0; i < folders->count; i++)
        is_known |= file_is_same(path, folders->items[i]);
    if (!is_known)
        strings_add(folders, text_format("%s", path));
}

static void add_from_ancestors(struct strings *folders, const char *from, const char *known)
{
    CLEANUP(strings_free) struct strings found = {0};
    AUTO_FREE char *folder = realpath(from, NULL);
    bool is_at_root = false;
    for (char *end; folder && !is_at_root && (end = strrchr(folder, '/')); *end = '\0') {
        AUTO_FREE char *path = text_format("%s/" COMMITTED_DEFAULT, folder);
        if (file_is_folder(path))
            strings_add(&found, text_format("%s", path));
        is_at_root = file_exists_in(folder, ".git");
    }
    for (size_t i = 0; i < found.count && (is_at_root || i == 0); i++)
        add_unless_known(folders, found.items[i], known);
}

struct strings committed_find_near_source(const bd_impl_property *property, const char *start,
                                          const char *known)
{
    struct strings folders = {0};
    known = known ? known : COMMITTED_DEFAULT;
    AUTO_FREE char *file =
        text_format("%s/%s", *property->place == '/' ? "" : start, property->place);
    AUTO_FREE char *beside = file_beside(file, ".");
    add_from_ancestors(&folders, beside, known);
    if (property->source_folder)
        add_from_ancestors(&folders, property->source_folder, known);
    return folders;
}

void committed_warn_of_unowned(const char *folder)
{
    static struct strings seen;
    AUTO_FREE char *whole = file_absolute(folder ? folder : COMMITTED_DEFAULT);
    if (strings_have(&seen, whole))
        return;
    strings_add(&seen, text_format("%s", whole));
    CLEANUP(strings_free) struct strings entries = {0};
    struct error error;
    file_list(folder ? folder : COMMITTED_DEFAULT, "", &entries, &error);
    for (size_t i = 0; i < entries.count; i++) {
        CLEANUP(strings_free) struct strings files = {0};
        AUTO_FREE char *owner = owner_of(entries.items[i]);
        if (owner && *owner && !properties_find(owner, &error) &&
            file_list_tree(entries.items[i], &files, &error) && files.count)
            warning_print("%s is not run, as this harness has no property '%s'", entries.items[i],
                          owner);
    }
}
