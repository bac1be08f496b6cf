#include "cli/commands/junit.h"

#include "cli/saved_cases.h"
#include "coverage/symbols.h"

#include <inttypes.h>

static void put_escaped(struct text *out, const char *string)
{
    static const char special[] = "<>&\"";
    static const char *const entities[] = {"&lt;", "&gt;", "&amp;", "&quot;"};
    CLEANUP(text_free) struct text shown = {0};
    text_show(&shown, string, strlen(string));
    for (const char *at = shown.data; *at; at++) {
        const char *found = strchr(special, *at);
        if (found)
            text_puts(out, entities[found - special]);
        else
            text_append(out, at, 1);
    }
}

static void put_suite_name(struct text *out)
{
    AUTO_FREE char *program = symbols_program_path();
    put_escaped(out, file_name(program));
}

static void put_failure(struct text *out, const struct snapshot *snapshot)
{
    const struct findings *findings = snapshot->findings;
    CLEANUP(text_free) struct text names = {0};
    saved_cases_format_failed(snapshot, &names);
    const struct failure *first = &findings->items[0].failure;
    text_printf(out, "      <failure type=\"%s\" message=\"", failure_kind_name(first->kind));
    put_escaped(out, first->cause.data);
    text_puts(out, "\">");
    put_escaped(out, text_view(&names).data);
    for (size_t i = 0; i < findings->count; i++)
        put_escaped(out, findings->items[i].report.data);
    text_puts(out, "</failure>\n");
}

void junit_add(struct junit *junit, const struct snapshot *snapshot, enum status status,
               const struct error *error)
{
    struct text *out = &junit->cases;
    junit->counts[status]++;
    text_puts(out, "    <testcase classname=\"");
    put_suite_name(out);
    text_printf(out, "\" name=\"%s\" time=\"%.3f\">\n", snapshot->settings->exec.property->name,
                snapshot->stats.seconds);
    if (status == STATUS_FAILED ||
        (snapshot->unjudged && snapshot->unjudged->count && snapshot->findings->count))
        put_failure(out, snapshot);
    if (status == STATUS_ERROR) {
        text_puts(out, "      <error message=\"");
        put_escaped(out, error->message);
        text_puts(out, "\">");
        for (size_t i = 0; snapshot->unjudged && i < snapshot->unjudged->count; i++) {
            put_escaped(out, snapshot->unjudged->items[i]);
            text_puts(out, "\n");
        }
        text_puts(out, "</error>\n");
    }
    text_printf(out, "      <system-out>%.0f runs, seed %" PRIu64 "</system-out>\n",
                snapshot->stats.runs, snapshot->settings->search.seed);
    text_puts(out, "    </testcase>\n");
}

bool junit_finish(struct junit *junit, const char *path, struct error *error)
{
    const size_t *counts = junit->counts;
    CLEANUP(text_free) struct text xml = {0};
    text_puts(&xml,
              "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n  <testsuite name=\"");
    put_suite_name(&xml);
    text_printf(&xml, "\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\">\n",
                counts[STATUS_PASSED] + counts[STATUS_FAILED] + counts[STATUS_ERROR],
                counts[STATUS_FAILED], counts[STATUS_ERROR]);
    text_append(&xml, junit->cases.data, junit->cases.size);
    if (junit->warnings.size) {
        text_puts(&xml, "    <system-err>");
        put_escaped(&xml, junit->warnings.data);
        text_puts(&xml, "</system-err>\n");
    }
    text_puts(&xml, "  </testsuite>\n</testsuites>\n");
    bool done = !path || file_write(path, xml.data, xml.size, error);
    text_free(&junit->cases);
    text_free(&junit->warnings);
    return done;
}
