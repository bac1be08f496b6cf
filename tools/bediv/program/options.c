#include "program/options.h"

#include "base/process.h"
#include "executor/program/command.h"

#include <string.h>
#include <unistd.h>

#define INVALID_STATUS "--invalid-status"
#define COPY "--copy"

const struct flag program_options_flags[] = {
    {INVALID_STATUS, "LIST", .help = "exit statuses that reject an input: 1,3-5 or nonzero"},
    {COPY, "PATH", .help = "also give each run this file or folder; may be repeated"},
    {0},
};

static bool parse_range(struct view range, bool is_listed[PROGRAM_STATUSES])
{
    range = view_is(range, "nonzero") ? view_of("1-255") : range;
    const char *dash = memchr(range.data, '-', range.size);
    struct view from = {range.data, dash ? (size_t)(dash - range.data) : range.size};
    uint64_t first = 0;
    uint64_t last = 0;
    if (!view_to_number(view_trim(from), 10, &first) ||
        !view_to_number(view_trim(dash ? view_skip(range, from.size + 1) : from), 10, &last) ||
        first > last || last >= PROGRAM_STATUSES)
        return false;
    while (first <= last)
        is_listed[first++] = true;
    return true;
}

bool program_options_parse_statuses(struct view list, bool is_listed[PROGRAM_STATUSES])
{
    for (const char *comma; (comma = memchr(list.data, ',', list.size));) {
        size_t size = (size_t)(comma - list.data);
        if (!parse_range(view_trim((struct view){list.data, size}), is_listed))
            return false;
        list = view_skip(list, size + 1);
    }
    return parse_range(view_trim(list), is_listed);
}

static bool parse_flag(struct program_options *options, const char *word, struct error *error)
{
    const char *value = strchr(word, '=') + 1;
    if (view_starts_with(view_of(word), INVALID_STATUS))
        return program_options_parse_statuses(view_of(value), options->is_invalid) ||
               error_set(error,
                         INVALID_STATUS " takes statuses from 0 to 255, such as 1,3-5, or "
                                        "'nonzero', not '%s'",
                         value);
    strings_add(&options->copies, text_format("%s", value));
    if (*value == '/')
        return error_set(error, COPY " takes a relative path; a run can read %s where it is",
                         value);
    return file_exists(value) || error_set(error, COPY ": there is no file or folder %s", value);
}

/* Its own name is not resolved, as a program may ask by which link it was called. */
static bool locate(char **program, struct error *error)
{
    AUTO_FREE char *found =
        strchr(*program, '/') ? text_format("%s", *program) : process_find(*program);
    if (!found)
        return error_set(error, "there is no program %s on the PATH%s%s", *program,
                         file_exists(*program) ? "; write ./" : "",
                         file_exists(*program) ? *program : "");
    if (!file_is_regular(found) || access(found, X_OK) != 0)
        return error_set(
            error, file_exists(found) ? "%s is not executable" : "there is no program %s", found);
    AUTO_FREE char *beside = file_beside(found, ".");
    AUTO_FREE char *folder = file_absolute(beside);
    free(*program);
    *program = text_format("%s/%s", strcmp(folder, "/") == 0 ? "" : folder, file_name(found));
    return true;
}

bool program_options_parse(struct program_options *options, struct strings *subject,
                           struct error *error)
{
    *options = (struct program_options){program_command_of(subject)};
    if (!options->command.count)
        return error_set(error, "name the program after --, as in: bediv fuzz -- ./program @@. Or "
                                "name harnesses, as in: bediv fuzz ./harness");
    for (char **word = subject->items; word + 1 < options->command.items; word++)
        if (!parse_flag(options, *word, error))
            return false;
    return locate(options->command.items, error);
}
