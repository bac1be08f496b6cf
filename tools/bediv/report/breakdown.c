#include "report/breakdown.h"

#include "base/view.h"
#include "report/details.h"

#include <math.h>

/* An unknown line comes last. */
static int compare_lines(unsigned a, unsigned b)
{
    return COMPARE(a - 1, b - 1);
}

static int by_line(const void *a, const void *b)
{
    const struct site *x = a;
    const struct site *y = b;
    int order = sites_compare_names(x->file, y->file);
    order = order ? order : compare_lines(x->line, y->line);
    order = order ? order : COMPARE(y->traces, x->traces);
    return order ? order : COMPARE(y->is_saved_only, x->is_saved_only);
}

static int by_function(const void *a, const void *b)
{
    const struct site *x = a;
    const struct site *y = b;
    int order = sites_compare_names(x->file, y->file);
    order = order ? order : sites_compare_names(x->function, y->function);
    return order ? order : by_line(a, b);
}

static int by_first_line(const void *a, const void *b)
{
    const struct breakdown_function *x = a;
    const struct breakdown_function *y = b;
    int order = compare_lines(x->line, y->line);
    return order ? order : sites_compare_names(x->name, y->name);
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
        if (sites_compare_names(site->file, given) != 0) {
            given = site->file;
            char *real = find_file(given, roots);
            real = real ? real : find_escaped_file(given, roots);
            resolved = real ? real : given;
            strings_add(&sites->strings, real);
        }
        site->file = resolved;
    }
}

size_t breakdown_size_without_clone(const char *name)
{
    static const char *const marks[] = {" [clone .", " (.",         ".cold",      ".part.",
                                        ".isra.",    ".constprop.", ".lto_priv.", ".llvm."};
    size_t size = strlen(name);
    for (size_t i = 0; i < LENGTH(marks); i++)
        if (strstr(name, marks[i]) && !(*marks[i] == ' ' && strstr(name, " (...")))
            size = MIN(size, (size_t)(strstr(name, marks[i]) - name));
    return size;
}

/* The pieces into which a compiler has split a function count as that function. */
static void join_clones(struct sites *sites)
{
    const char *given = "";
    const char *joined = "";
    for (struct site *site = sites->items; site < sites->items + sites->count; site++) {
        if (sites_compare_names(site->function, given) != 0 &&
            !view_ends_with(view_of(site->file), ".java")) {
            joined = given = site->function;
            if (given[breakdown_size_without_clone(given)]) {
                strings_add(&sites->strings,
                            memory_copy(given, breakdown_size_without_clone(given)));
                joined = sites->strings.items[sites->strings.count - 1];
            }
        }
        site->function = sites_compare_names(site->function, given) == 0 ? joined : site->function;
    }
}

static bool is_rare(const struct breakdown *breakdown, const struct site *site)
{
    return site->traces > 0 && site->traces < breakdown->rare_below;
}

static void count_site(const struct breakdown *breakdown, struct coverage *total,
                       const struct site *site)
{
    total->branches++;
    total->covered += site_is_covered(site);
    total->saved_only += site->is_saved_only;
    total->rare += is_rare(breakdown, site);
    total->most_traces = MAX(total->most_traces, site->traces);
    total->most_valid_traces = MAX(total->most_valid_traces, site->valid_traces);
}

/* The first site of a line is its best. Any other weak one only settles ties. */
static void add_to_function(const struct breakdown *breakdown, struct breakdown_function *function,
                            const struct site *site)
{
    bool is_whole_line = site->line && (!function->total.branches || site->line != site[-1].line);
    count_site(breakdown, &function->total, site);
    if (site->traces >= breakdown->rare_below)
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
static void add_file(struct breakdown *breakdown, const struct site *sites, size_t start,
                     size_t end)
{
    struct breakdown_file *file = &breakdown->files[breakdown->file_count];
    *file = (struct breakdown_file){sites[start].file, .first_function = breakdown->function_count,
                                    .first_line = breakdown->line_count};
    struct breakdown_function *functions = breakdown->functions + file->first_function;
    struct breakdown_line *lines = breakdown->lines + file->first_line;
    for (size_t i = start; i < end; i++) {
        const struct site *site = &sites[i];
        count_site(breakdown, &breakdown->total, site);
        count_site(breakdown, &file->total, site);
        if (i == start || sites_compare_names(site->function, site[-1].function) != 0)
            functions[file->function_count++] =
                (struct breakdown_function){site->function, breakdown->file_count, site->line};
        add_to_function(breakdown, &functions[file->function_count - 1], site);
        site = &breakdown->by_line[i];
        if (site->line && (i == start || site->line != site[-1].line))
            lines[file->line_count++] = (struct breakdown_line){site->line, site};
        if (site->line)
            count_site(breakdown, &lines[file->line_count - 1].total, site);
    }
    qsort(functions, file->function_count, sizeof *functions, by_first_line);
    breakdown->function_count += file->function_count;
    breakdown->line_count += file->line_count;
    breakdown->file_count++;
}

/* A small subject has few traces in all, and a branch that a tenth of them hit is not rare. */
struct breakdown breakdown_of(struct sites *sites, const struct strings *roots)
{
    struct breakdown breakdown = {.rare_below =
                                      fmax(2, fmin(WELL_TESTED_TRACES, ceil(sites->traces / 10)))};
    if (!sites->count)
        return breakdown;
    join_clones(sites);
    resolve_paths(sites, roots);
    breakdown.files = memory_zeroed(sites->count, sizeof *breakdown.files);
    breakdown.functions = memory_zeroed(sites->count, sizeof *breakdown.functions);
    breakdown.lines = memory_zeroed(sites->count, sizeof *breakdown.lines);
    breakdown.by_line = memory_copy(sites->items, sites->count * sizeof *sites->items);
    qsort(breakdown.by_line, sites->count, sizeof *sites->items, by_line);
    qsort(sites->items, sites->count, sizeof *sites->items, by_function);
    sites->by_number = memory_zeroed(sites->count, sizeof(struct site *));
    for (size_t i = 0; i < sites->count; i++)
        sites->by_number[sites->items[i].number] = &sites->items[i];
    for (size_t start = 0, end = 1; end <= sites->count; end++) {
        if (end == sites->count ||
            sites_compare_names(sites->items[end].file, sites->items[start].file) != 0) {
            add_file(&breakdown, sites->items, start, end);
            start = end;
        }
    }
    return breakdown;
}

struct example *breakdown_example_of(const struct breakdown *breakdown,
                                     const struct breakdown_line *line)
{
    struct example *smallest = NULL;
    for (const struct site *site = line->sites; site < line->sites + line->total.branches; site++)
        if (site->example && site->traces < breakdown->rare_below &&
            (!smallest || site->example->size < smallest->size))
            smallest = site->example;
    return smallest;
}

void breakdown_free(struct breakdown *breakdown)
{
    free(breakdown->files);
    free(breakdown->functions);
    free(breakdown->lines);
    free(breakdown->by_line);
}
