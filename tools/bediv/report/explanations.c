#include "report/explanations.h"

#include "base/json.h"
#include "campaign/measure.h"
#include "render/html.h"

#include <limits.h>
#include <math.h>

enum { BLOCKERS_SHOWN = 8, OPERANDS_SHOWN = 8, VALUES_SHOWN = 12 };

static void add_place(const struct page_sources *sources, const char *path, unsigned line,
                      struct text *out)
{
    AUTO_FREE char *text = text_format("%s:%u", file_name(path), line);
    page_sources_link(sources, path, line, text, out);
}

static void add_source_line(const struct page_sources *sources, const char *path, unsigned line,
                            struct text *out)
{
    struct view text = page_sources_line(sources, path, line);
    text_puts(out, " <code>");
    html_bytes(out, text.data, text.size);
    text_puts(out, "</code>");
}

/* ---- Changed lines ---- */

void explanations_format_changes(const struct details *details, const struct page_sources *sources,
                                 struct text *out)
{
    const struct tested_lines *lines = &details->changes;
    if (!details->has_diff)
        return;
    size_t ran = 0;
    for (size_t i = 0; i < lines->count; i++)
        ran += tested_line_has_run(&lines->items[i]);
    text_puts(out, "<h2 id=\"changes\">Changed lines</h2>\n");
    if (!lines->count) {
        text_puts(out, "<p>None has instrumented code.</p>\n");
        return;
    }
    html_put(out,
             "<p><b>{}</b> of the {} that have code ran.</p><div class=\"card\"><table "
             "class=\"changes\"><tr><th>Line</th><th>Unique traces</th><th></th></tr>\n",
             units_count(ran).text, units_count(lines->count).text);
    for (const struct tested_line *line = lines->items; line < lines->items + lines->count;
         line++) {
        AUTO_FREE char *real = realpath(line->source, NULL);
        AUTO_FREE char *place = text_format("%s:%u", line->file, line->number);
        text_puts(out, "<tr><td class=\"name\">");
        page_sources_link(sources, real ? real : line->source, line->number, place, out);
        html_put(out, "</td><td class=\"{}\">{}</td><td class=\"name\">{}",
                 !line->covered                            ? "never"
                 : line->traces == 0                       ? "saved"
                 : line->traces < sources->all->rare_below ? "rare"
                                                           : "heat1",
                 tested_line_show(line).text, line->text);
        text_puts(out,
                  line->is_beside_removal ? "<small>beside lines that were removed</small>" : "");
        text_puts(out, line->is_in_failure
                           ? "<small>a finding is here; runs that fail are not counted</small>"
                           : "");
        text_puts(out, !line->is_in_failure && line->covered && line->covered < line->pieces
                           ? "<small>a part of it never ran</small></td></tr>\n"
                           : "</td></tr>\n");
    }
    text_puts(out, "</table></div>\n");
}

/* ---- Blockers ---- */

static void add_operands(const struct blocker *blocker, struct text *out)
{
    html_put(out, "<dt>{}</dt><dd><code>{}</code> against",
             blocker->varies ? "Last saw" : "Only saw", blocker->value);
    for (size_t i = 0; i < MIN(blocker->against.count, OPERANDS_SHOWN); i++)
        html_put(out, "{} <code>{}</code>", i ? "," : "", blocker->against.items[i]);
    if (blocker->against.count > OPERANDS_SHOWN)
        text_printf(out, " and %zu more", blocker->against.count - OPERANDS_SHOWN);
    text_puts(out, "</dd>");
}

static void add_blocker(const struct blocker *blocker, size_t rank,
                        const struct page_sources *sources, struct text *out)
{
    const struct source_place *condition = &blocker->condition;
    const struct source_place *target = &blocker->target;
    AUTO_FREE char *function = symbols_abbreviate(condition->function);
    html_put(out,
             "<div class=\"card blocker\"><h3>{}. {} <small>{} line{} with branches behind it; {} "
             "unique traces "
             "get here</small></h3><dl><dt>At</dt><dd>",
             units_count(rank).text, function, stats_show(fmax(blocker->lines, 1)).text,
             blocker->lines < 1.5 ? "" : "s", stats_show(blocker->traces).text);
    add_place(sources, condition->file, condition->line, out);
    add_source_line(sources, condition->file, condition->line, out);
    if (target->line != condition->line || strcmp(target->file, condition->file) != 0) {
        text_puts(out, "</dd><dt>Never to</dt><dd>");
        add_place(sources, target->file, target->line, out);
        add_source_line(sources, target->file, target->line, out);
    }
    text_puts(out, "</dd>");
    if (blocker->value)
        add_operands(blocker, out);
    for (size_t i = 0; i < BLOCKER_FUNCTIONS && blocker->functions[i]; i++) {
        AUTO_FREE char *name = symbols_abbreviate(blocker->functions[i]);
        html_put(out, i ? ", <code>{}</code>" : "<dt>Behind it</dt><dd><code>{}</code>", name);
    }
    text_puts(out, blocker->functions[0] ? "</dd></dl></div>\n" : "</dl></div>\n");
}

void explanations_format_blockers(const struct analysis *analysis,
                                  const struct page_sources *sources, struct text *out)
{
    const struct blockers *blockers = &analysis->blockers;
    bool has_code = false;
    for (size_t i = 0; i < analysis->sites.module_count; i++)
        has_code |= analysis->sites.modules[i].code->blocks.count > 0;
    if (!has_code)
        return;
    text_puts(out, "<h2 id=\"blockers\">Blockers</h2>\n<p class=\"note\">Runs often reach these "
                   "conditions, and have never gone one way from them. To get there, teach the "
                   "generator that construct, add a seed or a word, or have the property set that "
                   "option.</p>\n");
    text_puts(out, blockers->count ? "<div class=\"cards two\">\n" : "<p>None.</p><div>");
    for (size_t i = 0; i < blockers->count; i++) {
        if (i == BLOCKERS_SHOWN)
            text_printf(out,
                        "</div><details><summary>%zu more</summary><div class=\"cards two\">\n",
                        blockers->count - i);
        add_blocker(&blockers->items[i], i + 1, sources, out);
    }
    text_puts(out, blockers->count > BLOCKERS_SHOWN ? "</div></details>\n" : "</div>\n");
}

/* ---- The generator ---- */

/* Ends a row with a bar and a share. */
static void add_share(double valid, double invalid, double runs, struct text *out)
{
    runs = fmax(runs, fmax(valid + invalid, 1));
    text_printf(out,
                "</td><td class=\"share\"><span class=\"bar\" style=\"--good:%.1f%%;--run:%.1f%%\">"
                "</span></td><td>%s</td></tr>\n",
                100 * valid / runs, 100 * (valid + invalid) / runs,
                measure_show((valid + invalid) / runs, LOOK_SHARE).text);
}

static void add_sizes(struct view generator, double runs, struct text *out)
{
    html_put(
        out,
        "<div class=\"card\" id=\"sizes\"><h3>Sizes, in {}</h3><p class=\"note\">Their shares of "
        "the runs: blue is valid, and yellow invalid.</p><table>\n",
        json_label_in(generator, "size_unit").text);
    for (struct view rest = json_member(generator, "sizes"), item; json_next(&rest, &item);) {
        double from = json_number_in(item, "from");
        double to = json_number_in(item, "to");
        text_printf(out, "<tr><td>%s%s%s", stats_show(from).text, to > from ? " to " : "",
                    to > from ? stats_show(to).text : "");
        add_share(json_number_in(item, "valid"), json_number_in(item, "invalid"), runs, out);
    }
    text_puts(out, "</table></div>\n");
}

/* A place such as __FILE__ gives may be relative to the compiler's folder. */
static void add_text_place(const struct page_sources *sources, const char *place, bool shows_line,
                           struct text *out)
{
    AUTO_FREE char *path = text_format("%s", place);
    char *colon = strrchr(path, ':');
    uint64_t line = 0;
    if (!colon || !view_to_number(view_of(colon + 1), 10, &line) || line > INT_MAX) {
        html_text(out, place);
        return;
    }
    *colon = '\0';
    const char *whole = page_sources_find(sources, path);
    add_place(sources, whole, (unsigned)line, out);
    if (shows_line)
        add_source_line(sources, whole, (unsigned)line, out);
}

static void add_rejections(struct view generator, double runs, const struct page_sources *sources,
                           struct text *out)
{
    CLEANUP(text_free) struct text rows = {0};
    for (struct view rest = json_member(generator, "rejections"), item; json_next(&rest, &item);) {
        AUTO_FREE char *place = json_string(json_member(item, "place"));
        AUTO_FREE char *condition = json_string(json_member(item, "condition"));
        html_put(&rows, "<tr><td class=\"name\">{}<small>", condition);
        add_text_place(sources, place, false, &rows);
        text_puts(&rows, "</small>");
        add_share(0, json_number_in(item, "runs"), runs, &rows);
    }
    if (json_number_in(generator, "over_budget") > 0) {
        text_puts(&rows, "<tr><td class=\"name\">past --max-choices");
        add_share(0, json_number_in(generator, "over_budget"), runs, &rows);
    }
    text_printf(out, "<div class=\"card\" id=\"rejections\"><h3>Rejections</h3>%s%s%s</div>\n",
                rows.size
                    ? "<p class=\"note\">The runs that each assumption made invalid.</p><table>"
                    : "<p>No run was invalid.</p>",
                text_view(&rows).data, rows.size ? "</table>" : "");
}

static void add_never_valid(struct view generator, const struct page_sources *sources,
                            struct text *out)
{
    size_t count = 0;
    for (struct view rest = json_member(generator, "never_valid"), item; json_next(&rest, &item);) {
        AUTO_FREE char *place = json_string(json_member(item, "place"));
        struct view alternative = json_member(item, "alternative");
        if (!count++)
            text_puts(out,
                      "<div class=\"card\" id=\"never-valid\"><h3>Alternatives that never gave a "
                      "valid case</h3><table><tr><th>Draw</th><th>Alternative</th><th>Cases "
                      "seen</th></tr>\n");
        text_puts(out, "<tr><td class=\"name\">");
        add_text_place(sources, place, true, out);
        text_puts(out, "</td><td>");
        html_bytes(out, alternative.data, alternative.size);
        text_printf(out, "</td><td>%s</td></tr>\n", stats_show(json_number_in(item, "cases")).text);
    }
    text_puts(out, count ? "</table></div>\n" : "");
}

static void add_label(struct view label, double runs, struct text *out)
{
    AUTO_FREE char *name = json_string(json_member(label, "label"));
    struct view best = json_member(label, "maximum");
    html_put(out, "<div class=\"card event\"><h3>{} <code>{}</code></h3>",
             best.size ? "Maximum" : "Event", name);
    if (best.size) {
        text_puts(out, "<p>");
        html_bytes(out, best.data, best.size);
        text_puts(out, "</p></div>\n");
        return;
    }
    double distinct = json_number_in(label, "distinct");
    text_printf(out, "<p class=\"note\">%s value%s%s.</p><table>\n", stats_show(distinct).text,
                distinct == 1 ? "" : "s",
                distinct > VALUES_SHOWN ? ", of which these are the commonest" : "");
    struct view rest = json_member(label, "values");
    struct view item;
    for (size_t i = 0; i < VALUES_SHOWN && json_next(&rest, &item); i++) {
        text_puts(out, "<tr><td>");
        html_bytes(out, json_member(item, "value").data, json_member(item, "value").size);
        add_share(json_number_in(item, "runs"), 0, runs, out);
    }
    text_puts(out, "</table></div>\n");
}

static void add_samples(struct view generator, struct text *out)
{
    for (size_t valid = 2; valid--;) {
        size_t count = 0;
        for (struct view rest = json_member(generator, "samples"), item; json_next(&rest, &item);) {
            if (view_is(json_member(item, "valid"), "true") != valid)
                continue;
            if (!count++)
                text_printf(out, "<div class=\"card samples\"><h3>Samples of %svalid runs</h3>",
                            valid ? "" : "in");
            page_sources_format_excerpt(item, out);
        }
        text_puts(out, count ? "</div>\n" : "");
    }
}

void explanations_format_generator(const struct analysis *analysis,
                                   const struct page_sources *sources, struct text *out)
{
    struct view generator = analysis->details.generator;
    double runs = json_number_in(generator, "runs");
    if (runs == 0)
        return;
    text_printf(
        out,
        "<h2 id=\"generator\">The generator</h2>\n<p class=\"note\">Over the %s runs of the "
        "last session%s.</p>\n<div class=\"cards\">\n",
        stats_show(runs).text, analysis->merged.counted > 1 ? " of one shard" : "");
    add_sizes(generator, runs, out);
    add_rejections(generator, runs, sources, out);
    add_never_valid(generator, sources, out);
    for (struct view rest = json_member(generator, "events"), item; json_next(&rest, &item);)
        add_label(item, runs, out);
    text_puts(out, "</div><div class=\"cards\">\n");
    add_samples(generator, out);
    text_puts(out, "</div>\n");
}
