#include "cli/results/location.h"

#include "base/process.h"

#include <limits.h>

char *location_find_root(void)
{
    AUTO_FREE char *here = file_absolute(".");
    AUTO_FREE char *folder = text_format("%s", here);
    for (char *end; (end = strrchr(folder, '/')); *end = '\0')
        if (file_exists_in(folder, ".git"))
            return text_format("%s/", folder);
    return text_format("%s/", strcmp(here, "/") == 0 ? "" : here);
}

/* A check names its file as the compiler was given it, from the folder in which that ran. */
static char *find_in_compile_folders(const char *harness, const char *file)
{
    const char *const command[] = {"readelf",         "--wide", "--debug-dump=info",
                                   "--dwarf-depth=1", harness,  NULL};
    CLEANUP(text_free) struct text units = {0};
    process_run(command, &(struct text){0}, &units);
    char *found = NULL;
    for (const char *at = text_view(&units).data; !found && (at = strstr(at, "DW_AT_comp_dir"));) {
        at += strcspn(at, "/\n");
        AUTO_FREE char *path = text_format("%.*s/%s", (int)strcspn(at, "\n"), at, file);
        found = realpath(path, NULL);
    }
    return found;
}

/* It has no path unless the place is FILE:LINE, with perhaps a remark in brackets. */
static struct location parse(const char *place, const char *harness, const char *root)
{
    AUTO_FREE char *file = memory_copy(place, strcspn(place, "\n"));
    if (view_ends_with(view_of(file), ")") && strstr(file_name(file), " ("))
        *strstr(file_name(file), " (") = '\0';
    char *colon = strrchr(file, ':');
    uint64_t line = 0;
    if (!colon || !view_to_number(view_of(colon + 1), 10, &line) || !line || line > INT_MAX)
        return (struct location){0};
    *colon = '\0';
    AUTO_FREE char *whole = *file == '/' ? NULL : find_in_compile_folders(harness, file);
    whole = whole ? whole : realpath(file, NULL);
    const char *path = whole ? whole : file;
    path += view_starts_with(view_of(path), root) ? strlen(root) : 0;
    return (struct location){text_format("%s", path), (unsigned)line};
}

static bool is_inside(const struct location *location)
{
    return location->path && *location->path != '/';
}

static void take_if_better(struct location *best, struct location other)
{
    bool is_better = !best->path || is_inside(&other);
    free(is_better ? best->path : other.path);
    *best = is_better ? other : *best;
}

struct location location_of(const struct outcome *outcome, const struct finding *finding,
                            const char *root)
{
    struct location best = parse(finding->failure.place, outcome->harness, root);
    for (const char *at = text_view(&finding->report).data;
         !is_inside(&best) && (at = strstr(at, root)); at++)
        take_if_better(&best, parse(at, outcome->harness, root));
    AUTO_FREE char *harness = text_format("%s:1", outcome->harness);
    const char *const others[] = {outcome->place, harness};
    for (size_t i = 0; i < LENGTH(others) && !best.path; i++)
        best = parse(others[i], outcome->harness, root);
    return best;
}
