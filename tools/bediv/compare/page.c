#include "compare/page.h"

#include "compare/figures.h"
#include "compare/tables.h"
#include "render/html.h"

static void add_cards(const struct study *study, const struct subject *subject,
                      enum measure_id first, enum measure_id last, struct text *out)
{
    text_puts(out, "<div class=\"cards\">\n");
    for (enum measure_id id = first; id <= last; id++) {
        struct plot plot = figures_plot(study, subject, id);
        struct table table = {0};
        text_puts(out, "<div class=\"card\">");
        plot_format(&plot, out);
        tables_add_measure(&table, study, subject, &measures[id], "At the end");
        table_format_html(&table, out);
        text_puts(out, "</div>\n");
        free(plot.series);
    }
    text_puts(out, "</div>\n");
}

static void add_overview(const struct study *study, struct text *out)
{
    CLEANUP(strings_free) struct strings sentences = {0};
    struct table table = {0};
    text_puts(out, "<nav><a href=\"#inputs\">Diverse valid inputs</a> <a "
                   "href=\"#diversity\">Behavioural diversity</a> "
                   "<a href=\"#failures\">Failures</a> <a href=\"#context\">Context</a></nav>\n");
    if (study->strategies.count > 1) {
        text_printf(out, "<div class=\"card narrow\"><h3>Ratios of the medians%s</h3>",
                    study->subject_count > 1 ? ", in geometric mean over the subjects" : "");
        tables_add_summary(&table, study);
        table_format_html(&table, out);
        text_puts(out, "</div>\n");
    }
    tables_explain(study, &sentences);
    text_puts(out, "<ul class=\"note\"><li>A curve is the median of the trials, and its band is "
                   "the interval.</li>");
    for (size_t i = 0; i < sentences.count; i++)
        html_put(out, "<li>{}</li>", sentences.items[i]);
    text_puts(out, "</ul>\n");
}

static void add_subject_heading(const struct study *study, const struct subject *subject,
                                struct text *out)
{
    AUTO_FREE char *trials = tables_describe_trials(study, subject);
    html_put(out, "<h3>{} <small>{}</small></h3>\n", subject->name, trials);
}

static void add_table_cards(const struct study *study,
                            void (*fill)(struct table *, const struct study *,
                                         const struct subject *),
                            struct text *out)
{
    text_puts(out, "<div class=\"cards two\">\n");
    for (size_t i = 0; i < study->subject_count; i++) {
        struct table table = {0};
        html_put(out, "<div class=\"card\"><h3>{}</h3>", study->subjects[i].name);
        fill(&table, study, &study->subjects[i]);
        table_format_html(&table, out);
        text_puts(out, "</div>\n");
    }
    text_puts(out, "</div>\n");
}

void page_format_study(const struct study *study, struct text *out)
{
    const struct subject *end = study->subjects + study->subject_count;
    html_begin(out, "Comparison of strategies");
    add_overview(study, out);
    text_puts(out, "<h2 id=\"inputs\">Diverse valid inputs</h2>\n<p class=\"note\">The valid runs "
                   "with a trace of their own, "
                   "as a share of all runs and as a number.</p>\n");
    for (const struct subject *subject = study->subjects; subject < end; subject++) {
        add_subject_heading(study, subject, out);
        add_cards(study, subject, MEASURE_DIVERSE_SHARE, MEASURE_DIVERSE, out);
    }
    text_puts(out, "<h2 id=\"diversity\">Behavioural diversity</h2>\n<p class=\"note\">How many "
                   "branches were covered at all, and "
                   "how many were exercised typically and commonly by the unique traces.</p>\n");
    for (const struct subject *subject = study->subjects; subject < end; subject++) {
        add_subject_heading(study, subject, out);
        add_cards(study, subject, MEASURE_B0, MEASURE_B2, out);
        text_puts(out, "<details><summary>Over valid runs alone</summary>\n");
        add_cards(study, subject, MEASURE_VALID_B0, MEASURE_VALID_B2, out);
        text_puts(out, "</details>\n");
    }
    text_puts(out, "<h2 id=\"failures\">Failures</h2>\n<p class=\"note\">The means are of the "
                   "first discovery, over the "
                   "trials that made it.</p>\n");
    add_table_cards(study, tables_add_findings, out);
    text_puts(out, "<h2 id=\"context\">Context</h2>\n<p class=\"note\">Larger inputs and unstable "
                   "traces raise B(q) by "
                   "themselves. Bytes and choices are means for a run, and a branch is well tested "
                   "by 100 unique traces.</p>\n");
    add_table_cards(study, tables_add_context, out);
    html_end(out);
}
