#include "report/outline.h"

#include <math.h>

static int compare(const char *a, const char *b)
{
    return a == b ? 0 : strcmp(a, b);
}

/* An unknown line comes last. */
static int compare_lines(unsigned a, unsigned b)
{
    return COMPARE(a - 1, b - 1);
}

static int by_line(const void *a, const void *b)
{
    const struct site *x = a;
    const struct site *y = b;
    int order = compare(x->file, y->file);
    order = order ? order : compare_lines(x->line, y->line);
    order = order ? order : COMPARE(y->traces, x->traces);
    return order ? order : COMPARE(y->is_saved_only, x->is_saved_only);
}

static int by_function(const void *a, const void *b)
{
    const struct site *x = a;
    const struct site *y = b;
    int order = compare(x->file, y->file);
    order = order ? order : compare(x->function, y->function);
    return order ? order : by_line(a, b);
}

static int by_first_line(const void *a, const void *b)
{
    const struct outline_function *x = a;
    const struct outline_function *y = b;
    int order = compare_lines(x->line, y->line);
    return order ? order : compare(x->name, y->name);
}

/* On the heap, or NULL. */
static char *find_file(const char *given, const struct strings *roots)
{
    char *real = *given == '/' || !roots->count ? realpath(given, NULL) : NULL;
    for (size_t i = 0; !real && *given != '/' && i < roots->count; i++) {
        AUTO_FREE char *path = text_format("%s/%s", roots->items[i], given);
        real = realpath(path, NULL);
    }
    return real;
}

/* branches.csv has \xNN for each byte of a path that does not print. */
static char *find_escaped_file(const char *given, const struct strings *roots)
{
    CLEANUP(text_free) struct text path = text_unescape(given);
    return find_file(path.data, roots);
}

/* One header may have been included by several paths. */
static void resolve_paths(struct sites *sites, const struct strings *roots)
{
    qsort(sites->items, sites->count, sizeof *sites->items, by_line);
    const char *given = "";
    const char *resolved = "";
    for (struct site *site = sites->items; site < sites->items + sites->count; site++) {
        if (compare(site->file, given) != 0) {
            given = site->file;
            char *real = find_file(given, roots);
            real = real ? real : find_escaped_file(given, roots);
            resolved = real ? real : given;
            strings_add(&sites->strings, real);
        }
        site->file = resolved;
    }
}

static bool is_rare(const struct outline *outline, const struct site *site)
{
    return site->traces > 0 && site->traces < outline->rare_below;
}

static void count_site(const struct outline *outline, struct coverage *total,
                       const struct site *site)
{
    total->branches++;
    total->covered += site_is_covered(site);
    total->saved_only += site->is_saved_only;
    total->rare += is_rare(outline, site);
    total->most_traces = MAX(total->most_traces, site->traces);
    total->most_valid_traces = MAX(total->most_valid_traces, site->valid_traces);
}

/* The first site of a line is its best. Any other weak one only settles ties. */
static void add_to_function(const struct outline *outline, struct outline_function *function,
                            const struct site *site)
{
    bool is_whole_line = site->line && (!function->total.branches || site->line != site[-1].line);
    count_site(outline, &function->total, site);
    if (site->traces >= outline->rare_below)
        return;
    struct weakness *weakness = site->traces > 0      ? &function->rare
                                : site->is_saved_only ? &function->saved_only
                                                      : &function->never;
    if (!weakness->site ||
        (is_whole_line && (!weakness->lines || site->traces < weakness->site->traces)))
        weakness->site = site;
    weakness->lines += is_whole_line;
    weakness->weight += (is_whole_line ? 1 : 1e-9) / MAX(site->traces, 1);
}

/* Both orders have a file's sites in the same stretch. */
static void add_file(struct outline *outline, const struct site *sites, size_t start, size_t end)
{
    struct outline_file *file = &outline->files[outline->file_count];
    *file = (struct outline_file){sites[start].file, .first_function = outline->function_count,
                                  .first_line = outline->line_count};
    struct outline_function *functions = outline->functions + file->first_function;
    struct outline_line *lines = outline->lines + file->first_line;
    for (size_t i = start; i < end; i++) {
        const struct site *site = &sites[i];
        count_site(outline, &outline->total, site);
        count_site(outline, &file->total, site);
        if (i == start || compare(site->function, site[-1].function) != 0)
            functions[file->function_count++] =
                (struct outline_function){site->function, outline->file_count, site->line};
        add_to_function(outline, &functions[file->function_count - 1], site);
        site = &outline->by_line[i];
        if (site->line && (i == start || site->line != site[-1].line))
            lines[file->line_count++] = (struct outline_line){site->line, site};
        if (site->line)
            count_site(outline, &lines[file->line_count - 1].total, site);
    }
    qsort(functions, file->function_count, sizeof *functions, by_first_line);
    outline->function_count += file->function_count;
    outline->line_count += file->line_count;
    outline->file_count++;
}

/* A small subject has few traces in all, and a branch that a tenth of them hit is not rare. */
struct outline outline_of(struct sites *sites, const struct strings *roots)
{
    struct outline outline = {.rare_below =
                                  fmax(2, fmin(WELL_TESTED_TRACES, ceil(sites->traces / 10)))};
    if (!sites->count)
        return outline;
    resolve_paths(sites, roots);
    outline.files = memory_zeroed(sites->count, sizeof *outline.files);
    outline.functions = memory_zeroed(sites->count, sizeof *outline.functions);
    outline.lines = memory_zeroed(sites->count, sizeof *outline.lines);
    outline.by_line = memory_copy(sites->items, sites->count * sizeof *sites->items);
    qsort(outline.by_line, sites->count, sizeof *sites->items, by_line);
    qsort(sites->items, sites->count, sizeof *sites->items, by_function);
    for (size_t start = 0, end = 1; end <= sites->count; end++) {
        if (end == sites->count || compare(sites->items[end].file, sites->items[start].file) != 0) {
            add_file(&outline, sites->items, start, end);
            start = end;
        }
    }
    return outline;
}

void outline_free(struct outline *outline)
{
    free(outline->files);
    free(outline->functions);
    free(outline->lines);
    free(outline->by_line);
}
