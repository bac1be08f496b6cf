#include "store/folder_owner.h"

#include "base/hash.h"
#include "base/json.h"
#include "store/stats_file.h"
#include "store/workdir.h"
#include "triage/report.h"

void folder_owner_free(struct folder_owner *owner)
{
    free(owner->program);
    free(owner->working_folder);
    *owner = (struct folder_owner){0};
}

/* The first release recorded /proc/self/exe for a program that was built again while it ran. */
static struct folder_owner owner_of(const char *program, struct view working_folder)
{
    if (*program != '/' || strcmp(program, "/proc/self/exe") == 0)
        return (struct folder_owner){0};
    return (struct folder_owner){text_format("%s", program),
                                 memory_copy(working_folder.data, working_folder.size)};
}

uint64_t folder_owner_source_of(const char *place)
{
    const char *name = place ? file_name(place) : "";
    return *name ? hash_bytes(name, strcspn(name, ":"), 0) : 0;
}

/* ---- From JSON ---- */

struct folder_owner folder_owner_parse(struct view json)
{
    AUTO_FREE char *program = json_string(json_member(json, "path"));
    AUTO_FREE char *working_folder = json_string(json_member(json, "folder"));
    return owner_of(program, view_of(working_folder));
}

void folder_owner_format(const struct folder_owner *owner, struct text *out)
{
    text_puts(out, "{\"path\": ");
    text_json(out, owner->program);
    text_puts(out, ", \"folder\": ");
    text_json(out, owner->working_folder);
    text_puts(out, "}\n");
}

/* A file whose figures are damaged may still name its harness. */
static struct folder_owner owner_in_stats(const char *folder)
{
    CLEANUP(stats_file_free) struct stats_file file;
    stats_file_read(&file, folder, &(struct error){0});
    if (!file.harness.path)
        return (struct folder_owner){0};
    struct folder_owner owner = owner_of(file.harness.path, view_of(file.harness.folder));
    owner.build = file.build;
    owner.source = folder_owner_source_of(file.harness.place);
    return owner;
}

/* ---- From a replay command ---- */

static bool take(const char **rest, const char *prefix)
{
    bool is_next = strncmp(*rest, prefix, strlen(prefix)) == 0;
    *rest += is_next ? strlen(prefix) : 0;
    return is_next;
}

static void take_quoted(const char **rest, bool is_for_printf, struct text *word)
{
    while (**rest && !take(rest, "'")) {
        const char *at = *rest;
        bool is_octal = is_for_printf && *at == '\\' && strspn(at + 1, "01234567") >= 3;
        int byte = is_octal ? (at[1] - '0') << 6 | (at[2] - '0') << 3 | (at[3] - '0') : *at;
        text_append(word, &(char){(char)byte}, 1);
        *rest += is_octal ? 4 : 1;
    }
}

/* Undoes text_shell. The first release left it to the report to escape bytes, as \xNN. */
static char *take_word(const char **rest)
{
    CLEANUP(text_free) struct text word = {0};
    *rest += strspn(*rest, " ");
    while (**rest && !strchr(" \n", **rest)) {
        if (take(rest, "$(printf '"))
            take_quoted(rest, true, &word);
        else if (take(rest, "${IFS#??}"))
            text_puts(&word, "\n");
        else if (take(rest, "\\'"))
            text_puts(&word, "'");
        else if (take(rest, "'"))
            take_quoted(rest, false, &word);
        else if (!take(rest, "\"") && !take(rest, ")"))
            text_append(&word, (*rest)++, 1);
    }
    return text_unescape(text_view(&word).data).data;
}

static const char *find_last(const char *text, const char *part)
{
    const char *last = NULL;
    for (const char *at = text; (at = strstr(at, part)); at++)
        last = at;
    return last;
}

/* The case's path shows where the campaign ran, even if `shrink` wrote the command elsewhere. */
static struct folder_owner owner_in_command(const char *command)
{
    command += strspn(command, " ");
    AUTO_FREE char *working_folder =
        take(&command, "cd ") ? take_word(&command) : text_format("%s", "");
    take(&command, " &&");
    AUTO_FREE char *program = take_word(&command);
    if (!take(&command, " replay "))
        return (struct folder_owner){0};
    AUTO_FREE char *case_path = take_word(&command);
    const char *end = find_last(case_path, "/" WORKDIR_DEFAULT_PARENT "/");
    return owner_of(program, end ? (struct view){case_path, MAX((size_t)(end - case_path), 1)}
                                 : view_of(working_folder));
}

static struct folder_owner owner_in_report(const char *finding_folder)
{
    static const char heading[] = "\nreplay:\n";
    AUTO_FREE char *path = workdir_path(finding_folder, FINDING_REPORT);
    CLEANUP(text_free) struct text report = {0};
    file_read(path, REPORT_MAX_FILE, &report, &(struct error){0});
    const char *section = find_last(text_view(&report).data, heading);
    return section ? owner_in_command(section + strlen(heading)) : (struct folder_owner){0};
}

struct folder_owner folder_owner_read(const char *folder)
{
    CLEANUP(strings_free) struct strings shards = {0};
    CLEANUP(strings_free) struct strings findings = {0};
    file_list(folder, "", &shards, &(struct error){0});
    workdir_list_failures(folder, &findings, &(struct error){0});
    struct folder_owner owner = owner_in_stats(folder);
    for (size_t i = 0; !owner.program && i < shards.count; i++)
        owner = owner_in_stats(shards.items[i]);
    for (size_t i = 0; !owner.program && i < findings.count; i++)
        owner = owner_in_report(findings.items[i]);
    return owner;
}

/* ---- Comparing ---- */

/* The way from its working folder to the program, on the heap. Empty if that is not known. */
static char *relative_path(const struct folder_owner *owner)
{
    if (!*owner->working_folder)
        return text_format("%s", "");
    bool is_root = strcmp(owner->working_folder, "/") == 0;
    AUTO_FREE char *from = text_format("%s/", is_root ? "" : owner->working_folder);
    size_t shared = 0;
    for (size_t i = 0; from[i] && from[i] == owner->program[i]; i++)
        shared = from[i] == '/' ? i + 1 : shared;
    struct text path = {0};
    for (const char *at = from + shared; *at; at++)
        text_puts(&path, *at == '/' ? "../" : "");
    text_puts(&path, owner->program + shared);
    return path.data;
}

/* Two working folders may have links to one bediv-out, and then nothing has moved. */
static bool share_their_results(const struct folder_owner *one, const struct folder_owner *other)
{
    AUTO_FREE char *first = workdir_path(one->working_folder, WORKDIR_DEFAULT_PARENT);
    AUTO_FREE char *second = workdir_path(other->working_folder, WORKDIR_DEFAULT_PARENT);
    return file_is_same(first, second) && file_exists(one->program);
}

/* A program that is gone may only have been cleaned away, as a/fuzz may be beside b/fuzz. So its
 * name counts only if it was outside the working folder, and its whole folder has gone too. */
static bool has_moved(const struct folder_owner *recorded, const char *relative,
                      const struct folder_owner *harness)
{
    if (file_exists(recorded->program))
        return false;
    AUTO_FREE char *folder = file_beside(recorded->program, ".");
    AUTO_FREE char *now = workdir_path(harness->working_folder, relative);
    if (*relative && file_exists(now))
        return false;
    bool was_outside = !*relative || view_starts_with(view_of(relative), "../");
    return (recorded->build && recorded->build == harness->build) ||
           (was_outside && !file_exists(folder) &&
            strcmp(file_name(recorded->program), file_name(harness->program)) == 0);
}

enum owner_match folder_owner_match(const struct folder_owner *recorded,
                                    const struct folder_owner *harness)
{
    if (!recorded->program)
        return OWNER_OTHER;
    if (strcmp(recorded->program, harness->program) == 0 ||
        file_is_same(recorded->program, harness->program))
        return OWNER_SAME_FILE;
    AUTO_FREE char *relative = relative_path(recorded);
    AUTO_FREE char *now = workdir_path(harness->working_folder, relative);
    if (*relative && file_is_same(now, harness->program) && !share_their_results(recorded, harness))
        return OWNER_PROJECT_MOVED;
    return has_moved(recorded, relative, harness) ? OWNER_PROGRAM_MOVED : OWNER_OTHER;
}
