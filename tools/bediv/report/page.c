#include "report/page.h"

#include "campaign/measure.h"
#include "render/html.h"
#include "report/explanations.h"
#include "report/finding_cards.h"
#include "report/places.h"
#include "report/property_view.h"
#include "triage/history.h"

static size_t count_open(const struct findings *findings)
{
    size_t count = 0;
    for (size_t i = 0; i < findings->count; i++)
        count += finding_is_open(&findings->items[i]);
    return count;
}

static void add_warnings(const struct report_data *data, struct text *out)
{
    if (data->sum->sites.shortfall)
        html_put(out, "<p class=\"warning\">{}</p>\n", data->sum->sites.shortfall);
    for (const struct analysis *each = data->properties; each < data->properties + data->count;
         each++)
        if (each->error || (each->result && !each->is_in_sum))
            html_put(out, "<p class=\"warning\"><code>{}</code> is left out of the sum. {}</p>\n",
                     each->name, each->error ? each->error : each->sites.shortfall);
        else if (each->result && each->result->file.stats.valid == 0 &&
                 each->result->file.stats.runs > 0)
            html_put(out, "<p class=\"warning\">No run of <code>{}</code> was valid.</p>\n",
                     each->name);
}

static void add_top(const struct report_data *data, struct text *out)
{
    const struct breakdown *breakdown = &data->sum->breakdown;
    struct stats sum = {0};
    size_t open = 0;
    size_t lines = 0;
    for (const struct analysis *each = data->properties; each < data->properties + data->count;
         each++) {
        if (each->is_in_sum)
            stats_add_totals(&sum, &each->result->file.stats, 1);
        open += count_open(&each->findings);
    }
    for (size_t i = 0; i < breakdown->line_count; i++)
        lines += breakdown->lines[i].total.covered > 0;
    html_put(out,
             "<p class=\"note\">{} runs in {}. A line is covered if any property reaches it.</p>\n",
             stats_show(sum.runs).text, units_duration(sum.seconds).text);
    add_warnings(data, out);
    AUTO_FREE char *of_branches =
        text_format("of %s; %s rare", units_count(breakdown->total.branches).text,
                    units_count(breakdown->total.rare).text);
    AUTO_FREE char *of_lines =
        text_format("of %s with a branch", units_count(breakdown->line_count).text);
    text_puts(out, "<div class=\"tiles\">\n");
    html_tile(out, "properties", "Properties", units_count(data->count).text,
              "each has its own view");
    html_tile(out, "files", "Covered branches", units_count(breakdown->total.covered).text,
              of_branches);
    html_tile(out, "files", "Covered lines", units_count(lines).text, of_lines);
    html_tile(out, "findings", "Findings", units_count(open).text, "that are not fixed");
    text_puts(out, "</div>\n");
}

static void add_property_row(const struct analysis *each, size_t number, struct text *out)
{
    const struct builds *builds = &each->builds;
    text_printf(out, "<tr><td class=\"name\"><a href=\"#view-%zu\">", number);
    html_put(out, "{}</a></td><td class=\"{}\">{}</td>", each->name,
             count_open(&each->findings) ? "never" : "",
             units_count(count_open(&each->findings)).text);
    if (!each->result) {
        text_printf(out, "<td colspan=\"7\" class=\"remark\">%s</td></tr>\n",
                    each->error ? "could not be read" : "no campaign");
        return;
    }
    const struct stats *stats = &each->result->file.stats;
    struct label change = {0};
    if (builds->count > 1)
        snprintf(change.text, sizeof change.text, "%+.0f",
                 builds->items[builds->count - 1].covered -
                     builds->items[builds->count - 2].covered);
    html_put(out,
             "<td>{}</td><td>{}</td><td>{}</td><td>{}</td><td>{}</td><td>{}</td><td>{}</td></tr>\n",
             units_count(each->breakdown.total.covered).text, change.text,
             measure_show(stats->b1, LOOK_COUNT).text, measure_show(stats->risk, LOOK_CHANCE).text,
             units_duration(stats->seconds).text, stats_show(stats->runs).text,
             measure_show(stats->valid / stats->runs, LOOK_SHARE).text);
}

static void add_overview(const struct report_data *data, struct page_sources *sources,
                         struct text *out)
{
    const struct analysis *sum = data->sum;
    add_top(data, out);
    finding_cards_format_all(data, out);
    explanations_format_changes(&sum->details, sources, out);
    text_puts(out,
              "<h2>Properties</h2>\n<div class=\"card wide\" id=\"properties\"><table><tr><th>"
              "Property</th><th>Findings</th><th>Covered</th><th>Since the last build</th><th>B(1)"
              "</th><th>Risk</th><th>Time</th><th>Runs</th><th>Valid</th></tr>\n");
    for (size_t i = 0; i < data->count; i++)
        add_property_row(&data->properties[i], i + 1, out);
    text_puts(out, "</table></div>\n");
    places_format_weak(&sum->breakdown, !sum->sites.shortfall, sources, out);
    explanations_format_blockers(sum, sources, out);
}

/* In lines' counts, of which a function's row is as large as several. */
enum { ROOM_OF_VIEWS = 1500000, SIZE_OF_FUNCTION = 8 };

static bool has_room(const struct breakdown *breakdown, size_t views)
{
    size_t size = 0;
    for (size_t i = 0; i < breakdown->line_count; i++)
        size += breakdown->lines[i].total.covered > 0;
    for (size_t i = 0; i < breakdown->function_count; i++)
        size += breakdown->functions[i].total.covered ? SIZE_OF_FUNCTION : 0;
    return size <= ROOM_OF_VIEWS / views;
}

/* A browser lays out no template, so a page of many opens as fast as a page of one. The lines of a
 * build that is gone are not those of the page's files. */
static void add_view(const struct report_data *data, size_t index, struct page_sources *sources,
                     struct text *out)
{
    const struct analysis *each = &data->properties[index];
    bool is_whole = has_room(&each->breakdown, data->count);
    CLEANUP(page_sources_free)
    struct page_sources none = page_sources_read(&(struct breakdown){0}, 0);
    none.example_room = 0;
    struct page_sources *linked = is_whole && each->is_in_sum ? sources : &none;
    text_printf(out, "<template id=\"property-%zu\">", index + 1);
    html_put(out, "<nav><a href=\"#view-0\">All properties</a></nav><h1>{}</h1>\n", each->name);
    property_view_format(each, linked, out);
    if (!is_whole)
        html_put(
            out,
            "<h2 id=\"files\">Files and functions</h2>\n<p>They are too many for a page of all "
            "the properties. Run <code>bediv report</code> on <code>{}</code>.</p>\n",
            data->folders.items[index]);
    else if (each->result)
        places_format_all(&each->breakdown, linked, out);
    if (linked == sources)
        page_sources_format_counts(sources, &each->breakdown, out);
    text_puts(out, "</template>\n");
}

void page_format(const struct report_data *data, struct text *out)
{
    CLEANUP(page_sources_free)
    struct page_sources sources = page_sources_read(&data->sum->breakdown, data->sum->sites.built);
    html_begin(out, data->sum->name);
    text_puts(out, "<div id=\"view\">\n");
    if (data->is_project)
        add_overview(data, &sources, out);
    else
        property_view_format(data->sum, &sources, out);
    places_format_all(&data->sum->breakdown, &sources, out);
    text_puts(out, "</div>\n");
    for (size_t i = 0; i < sources.all->line_count; i++)
        page_sources_add_example(&sources,
                                 breakdown_example_of(sources.all, &sources.all->lines[i]));
    for (size_t i = 0; data->is_project && i < data->count; i++)
        add_view(data, i, &sources, out);
    page_sources_format(&sources, out);
    html_end(out);
}
