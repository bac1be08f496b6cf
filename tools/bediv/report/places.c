#include "report/places.h"

#include "coverage/symbols.h"
#include "executor/stack.h"
#include "render/html.h"

enum { LEADING_ROWS = 10 };

static const char *name_of(const struct breakdown_function *function)
{
    return *function->name ? function->name : "(unknown function)";
}

static void add_link(const struct breakdown *breakdown, const struct breakdown_function *function,
                     unsigned line, const struct page_sources *sources, struct text *out)
{
    AUTO_FREE char *name = symbols_abbreviate(name_of(function));
    text_puts(out, "<tr><td class=\"name\">");
    page_sources_link(sources, breakdown->files[function->file].path, line ? line : function->line,
                      name, out);
}

static void add_count(double count, struct text *out)
{
    text_printf(out, "<td>%s</td>", units_count((uint64_t)count).text);
}

/* ---- The weak places ---- */

enum list { RARE, SAVED_ONLY, GAPS, UNENTERED };

struct ranked {
    double weight;
    const struct breakdown_function *function;
};

static int by_weight(const void *a, const void *b)
{
    const struct ranked *x = a;
    const struct ranked *y = b;
    return x->weight != y->weight ? COMPARE(y->weight, x->weight)
                                  : COMPARE(x->function, y->function);
}

static double weight_of(const struct breakdown_function *function, enum list list)
{
    if (list == RARE)
        return function->rare.weight;
    if (list == SAVED_ONLY)
        return function->saved_only.weight;
    return (function->total.covered > 0) == (list == GAPS) ? function->never.weight : 0;
}

static void add_weak_row(const struct breakdown *breakdown,
                         const struct breakdown_function *function, enum list list,
                         struct page_sources *sources, struct text *out)
{
    const struct coverage *total = &function->total;
    const struct weakness *weakness = list == RARE         ? &function->rare
                                      : list == SAVED_ONLY ? &function->saved_only
                                                           : &function->never;
    const struct site *site = weakness->site;
    add_link(breakdown, function, site->line, sources, out);
    html_put(out, "<small>{}", file_name(site->file));
    text_printf(out, "%s%.0u", site->line ? ":" : "", site->line);
    size_t input = page_sources_add_example(sources, site->example);
    if (input)
        text_printf(out, ", <a href=\"#input-%zu\">its smallest input</a>", input);
    text_puts(out, "</small></td>");
    add_count((double)weakness->lines, out);
    add_count((double)(list == RARE         ? total->rare
                       : list == SAVED_ONLY ? total->saved_only
                                            : total->branches - total->covered),
              out);
    if (list == RARE)
        add_count(site->traces, out);
    text_puts(out, "</tr>\n");
}

static void add_weak_table(const struct breakdown *breakdown, enum list list,
                           struct page_sources *sources, struct text *out)
{
    AUTO_FREE struct ranked *ranking = memory_zeroed(breakdown->function_count, sizeof *ranking);
    size_t count = 0;
    for (size_t i = 0; i < breakdown->function_count; i++) {
        ranking[count] =
            (struct ranked){weight_of(&breakdown->functions[i], list), &breakdown->functions[i]};
        count += ranking[count].weight > 0 &&
                 !stack_is_runtime_source(breakdown->files[breakdown->functions[i].file].path);
    }
    qsort(ranking, count, sizeof *ranking, by_weight);
    if (count)
        text_printf(out, "<table><tr><th>Function</th><th>Lines</th><th>Branches</th>%s</tr>\n",
                    list == RARE ? "<th>Traces</th>" : "");
    for (size_t i = 0; i < MIN(count, LEADING_ROWS); i++)
        add_weak_row(breakdown, ranking[i].function, list, sources, out);
    text_puts(out, count ? "</table>" : "<p>None.</p>");
    if (count > LEADING_ROWS)
        text_printf(out, "<p class=\"note\"><a href=\"#files\">%s more</a></p>",
                    units_count(count - LEADING_ROWS).text);
    text_puts(out, "</div>\n");
}

void places_format_weak(const struct breakdown *breakdown, bool knows_uncovered,
                        struct page_sources *sources, struct text *out)
{
    text_puts(out, "<h2>What is poorly tested</h2>\n");
    text_printf(out,
                "<div class=\"cards%s\">\n<div class=\"card\" id=\"rare\"><h3>Covered only "
                "rarely</h3><p class=\"note\">"
                "Branches that fewer than %.0f unique traces reach; the rarest line is named.</p>",
                breakdown->total.saved_only ? " two" : "", breakdown->rare_below);
    add_weak_table(breakdown, RARE, sources, out);
    if (breakdown->total.saved_only) {
        text_puts(out, "<div class=\"card\" id=\"saved\"><h3>Covered only by saved cases</h3>"
                       "<p class=\"note\">Seeds, the corpus or other shards' cases get here, but "
                       "no run has.</p>");
        add_weak_table(breakdown, SAVED_ONLY, sources, out);
    }
    if (knows_uncovered) {
        text_puts(out, "<div class=\"card\" id=\"gaps\"><h3>Never covered, in functions that "
                       "ran</h3><p class=\"note\">"
                       "The generator gets this far, and no further.</p>");
        add_weak_table(breakdown, GAPS, sources, out);
        text_puts(
            out,
            "<div class=\"card\" id=\"unentered\"><h3>Never covered at all</h3><p class=\"note\">"
            "These may be out of the property's reach.</p>");
        add_weak_table(breakdown, UNENTERED, sources, out);
    }
    text_puts(out, "</div>\n");
}

/* ---- All places ---- */

/* Of the folders that all known files share. */
static size_t common_prefix(const struct breakdown *breakdown)
{
    const char *first =
        breakdown->files[!*breakdown->files[0].path && breakdown->file_count > 1].path;
    const char *last = breakdown->files[breakdown->file_count - 1].path;
    size_t size = 0;
    for (size_t i = 0; first[i] && first[i] == last[i]; i++)
        size = first[i] == '/' ? i + 1 : size;
    return size;
}

static void add_totals(const struct breakdown *breakdown, const struct coverage *total,
                       struct text *out)
{
    double all = (double)total->branches;
    size_t by_runs = total->covered - total->saved_only;
    text_printf(out,
                "</td><td><span class=\"bar\" "
                "style=\"--good:%.0f%%;--run:%.0f%%;--any:%.0f%%\"></span></td>",
                100 * (double)(by_runs - total->rare) / all, 100 * (double)by_runs / all,
                100 * (double)total->covered / all);
    add_count(all, out);
    add_count((double)total->covered, out);
    add_count((double)total->rare, out);
    if (breakdown->total.saved_only)
        add_count((double)total->saved_only, out);
    add_count((double)(total->branches - total->covered), out);
    add_count(total->most_traces, out);
    text_puts(out, "</tr>\n");
}

void places_format_all(const struct breakdown *breakdown, const struct page_sources *sources,
                       struct text *out)
{
    bool is_all = breakdown == sources->all;
    text_printf(
        out,
        "<h2 id=\"files\">Files and functions</h2>\n<p class=\"note\">A name opens its source, "
        "and a heading sorts the table.%s</p>\n",
        is_all ? "" : " What this property never entered is left out.");
    if (!breakdown->file_count)
        return;
    size_t prefix = common_prefix(breakdown);
    text_printf(out,
                "<p><input id=\"filter\" type=\"search\" placeholder=\"Find a file or a "
                "function\" aria-label=\"Find a file or a function\"></p>\n"
                "<div class=\"card wide\"><table id=\"outline\"><thead><tr><th>File or "
                "function</th><th></th>"
                "<th>Branches</th><th>Covered</th><th>Rare</th>%s<th>Never</th><th>Most "
                "traces</th></tr></thead>\n",
                breakdown->total.saved_only ? "<th>Saved only</th>" : "");
    for (size_t i = 0; i < breakdown->file_count; i++) {
        const struct breakdown_file *file = &breakdown->files[i];
        if (!is_all && !file->total.covered)
            continue;
        text_printf(
            out,
            "<tbody%s><tr><td class=\"name\"><button aria-label=\"Show its functions\"></button>",
            breakdown->function_count <= (size_t)3 * LEADING_ROWS ? " class=\"open\"" : "");
        page_sources_link(sources, file->path, 0,
                          *file->path ? file->path + prefix : "(no place is known)", out);
        add_totals(breakdown, &file->total, out);
        for (size_t j = 0; j < file->function_count; j++) {
            const struct breakdown_function *function =
                &breakdown->functions[file->first_function + j];
            if (is_all || function->total.covered) {
                add_link(breakdown, function, 0, sources, out);
                add_totals(breakdown, &function->total, out);
            }
        }
        text_puts(out, "</tbody>\n");
    }
    text_puts(out, "</table></div>\n");
}
