#include "program/names.h"

#include "base/file.h"
#include "base/hash.h"
#include "case/casefile.h"
#include "store/stats_file.h"

static char *saved_name(const char *path)
{
    struct error ignored;
    if (file_is_folder(path)) {
        CLEANUP(stats_file_free) struct stats_file stats;
        return stats_file_read(&stats, path, &ignored) && stats.generator
                   ? text_format("%s", stats.property)
                   : NULL;
    }
    CLEANUP(casefile_free) struct casefile file = {0};
    bool is_of_target = casefile_read(&file, path, &ignored) && file.choices.count &&
                        file.choices.items[0].kind == CHOICE_GENERATOR;
    return is_of_target ? text_format("%s", file.property) : NULL;
}

/* libtool runs a program that is not installed yet as lt-NAME. */
char *program_property_name(const char *executable, const char *saved)
{
    char *name = saved ? saved_name(saved) : NULL;
    if (name)
        return name;
    const char *own = file_name(executable);
    name = text_format("%s", own + (view_starts_with(view_of(own), "lt-") ? 3 : 0));
    for (char *at = name; *at; at++)
        *at = (char)((unsigned char)*at <= ' ' || strchr("#\"\x7f", *at) ? '_' : *at);
    return name;
}

/* What fails in one program or under some arguments need not in another, so each command has a
 * folder of its own. A path within the working folder is relative, so that a project can move. */
char *program_folder_name(const char *property, const struct strings *command)
{
    AUTO_FREE char *here = file_absolute(".");
    const char *path = command->items[0];
    if (view_starts_with(view_of(path), here) && path[strlen(here)] == '/')
        path += strlen(here) + 1;
    uint64_t hash = hash_string(path, 0);
    for (size_t i = 1; i < command->count; i++)
        hash = hash_string(command->items[i], hash);
    bool is_plain =
        !strchr(path, '/') &&
        (command->count == 1 || (command->count == 2 && strcmp(command->items[1], "@@") == 0));
    return is_plain ? text_format("%s", property)
                    : text_format("%s@%06x", property, (unsigned)(hash & 0xffffff));
}
