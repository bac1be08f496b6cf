#include "report/finding_cards.h"

#include "render/html.h"
#include "store/workdir.h"
#include "triage/history.h"

enum { SHOWN_BYTES = 32 << 10, SHOWN_CAUSE = 300 };

static void add_block(const struct text *text, bool is_binary, struct text *out)
{
    struct view shown = {text->data, MIN(text->size, SHOWN_BYTES)};
    CLEANUP(text_free) struct text dump = {0};
    if (is_binary) {
        text_hex_dump(&dump, shown.data, shown.size);
        shown = text_view(&dump);
    }
    text_puts(out, is_binary ? "<pre class=\"hexdump\">\n" : "<pre>\n");
    html_bytes(out, shown.data, shown.size);
    text_puts(out, "</pre>\n");
    if (text->size > SHOWN_BYTES)
        text_printf(out, "<p class=\"note\">These are the first %s bytes.</p>\n",
                    units_count(SHOWN_BYTES).text);
}

/* Fails if the file is missing or too large to show. */
static bool read_file_of(const struct finding *finding, const char *name, struct text *contents)
{
    AUTO_FREE char *path = workdir_path(finding->folder, name);
    text_puts(contents, "");
    return file_read(path, RECORD_MAX_INPUT, contents, &(struct error){0});
}

static void add_card(const struct finding *finding, const struct finding *entry, struct text *out)
{
    const struct failure *failure = &finding->failure;
    CLEANUP(text_free) struct text input = {0};
    CLEANUP(text_free) struct text report = {0};
    AUTO_FREE char *cause = memory_copy(failure->cause.data, strcspn(failure->cause.data, "\n"));
    bool has_input = read_file_of(finding, FINDING_INPUT, &input);
    html_put(out,
             "<div class=\"card finding\"><h3>{} <small>first at {}; seen {} "
             "time{}{}</small></h3>\n<p>{} <code>{}</code></p>\n",
             failure->id, units_duration(finding->first.seconds).text,
             units_count(finding->count).text, finding->count == 1 ? "" : "s",
             finding->reproducible ? "" : "; not reproduced in a fresh process", cause,
             failure->place);
    if (entry)
        html_put(out, "<p class=\"note\"><b>{}</b>; first seen {}, and last {}.</p>\n",
                 finding_state_name(entry->history.state),
                 html_date(entry->history.first_seen).text,
                 html_date(entry->history.last_seen).text);
    if (has_input) {
        text_printf(out, "<p class=\"note\">%s input, %s byte%s:</p>",
                    file_exists_in(finding->folder, FINDING_SHRUNK) ? "Shrunk" : "Original",
                    units_count(input.size).text, input.size == 1 ? "" : "s");
        add_block(&input, text_is_binary(input.data, input.size), out);
    }
    if (read_file_of(finding, FINDING_REPORT, &report)) {
        text_printf(out, "<details%s><summary>The full report, and how to replay it</summary>",
                    has_input ? "" : " open");
        add_block(&report, false, out);
        text_puts(out, "</details>");
    } else {
        text_puts(out, "<p class=\"note\">It has no report yet.</p>");
    }
    text_puts(out, "</div>\n");
}

/* `view` is the number of its property's view, or 0 inside that. */
static void add_row(const struct finding *finding, const char *property, size_t view,
                    struct text *rows)
{
    const struct failure *failure = &finding->failure;
    const struct finding_history *history = &finding->history;
    AUTO_FREE char *cause =
        memory_copy(failure->cause.data, MIN(strcspn(failure->cause.data, "\n"), SHOWN_CAUSE));
    text_puts(rows, "<tr><td class=\"name\">");
    if (view)
        text_printf(rows, "<a href=\"#view-%zu-findings\">", view);
    html_put(rows, view ? "{} in {}</a>" : "{}", failure->id, property);
    html_put(rows,
             "<small>{}{}{}</small></td><td class=\"{}\">{}</td><td>{}</td><td>{}</td></tr>\n",
             cause, *failure->place ? ", at " : "", failure->place,
             history->state == FINDING_FIXED   ? "heat1"
             : history->state == FINDING_KNOWN ? "rare"
                                               : "never",
             finding_state_name(history->state), html_date(history->first_seen).text,
             html_date(history->last_seen).text);
}

static void add_table(const char *heading, const struct text *rows, struct text *out)
{
    if (rows->size)
        text_printf(out,
                    "<div class=\"card wide finding\"><table "
                    "class=\"history\"><tr><th>%s</th><th>State</th><th>First "
                    "seen</th><th>Last seen</th></tr>\n%s</table></div>\n",
                    heading, rows->data);
}

void finding_cards_format(const struct analysis *analysis, struct text *out)
{
    const struct findings *shown =
        analysis->result ? &analysis->result->file.findings : &(struct findings){0};
    CLEANUP(text_free) struct text rows = {0};
    text_puts(out, "<h2 id=\"findings\">Findings</h2>\n");
    for (size_t i = 0; i < shown->count; i++)
        add_card(&shown->items[i], findings_get(&analysis->findings, shown->items[i].failure.id),
                 out);
    for (size_t i = 0; i < analysis->findings.count; i++)
        if (!findings_get(shown, analysis->findings.items[i].failure.id))
            add_row(&analysis->findings.items[i], "", 0, &rows);
    add_table("Not seen by this build's campaign", &rows, out);
    text_puts(out, rows.size || shown->count ? "" : "<p>None.</p>\n");
}

void finding_cards_format_all(const struct report_data *data, struct text *out)
{
    CLEANUP(text_free) struct text rows = {0};
    text_puts(out, "<h2 id=\"findings\">Findings</h2>\n");
    for (enum finding_state state = 0; state < FINDING_STATE_COUNT; state++)
        for (size_t i = 0; i < data->count; i++)
            for (size_t j = 0; j < data->properties[i].findings.count; j++)
                if (data->properties[i].findings.items[j].history.state == state)
                    add_row(&data->properties[i].findings.items[j], data->properties[i].name, i + 1,
                            &rows);
    add_table("Finding", &rows, out);
    text_puts(out, rows.size ? "" : "<p>None.</p>\n");
}
