#include "cli/results/junit.h"

#include <inttypes.h>

/* U+FFFE and U+FFFF are UTF-8, but no characters of XML. */
static void put_escaped(struct text *out, const char *before, const char *string, const char *after)
{
    static const char special[] = "<>&\"";
    static const char *const entities[] = {"&lt;", "&gt;", "&amp;", "&quot;"};
    CLEANUP(text_free) struct text shown = {0};
    text_show(&shown, string, strlen(string));
    text_puts(out, before);
    for (const char *at = shown.data; *at; at++) {
        const char *found = strchr(special, *at);
        if (found) {
            text_puts(out, entities[found - special]);
        } else if (strncmp(at, "\xef\xbf", 2) == 0 && (uint8_t)at[2] >= 0xbe) {
            text_printf(out, "\\xef\\xbf\\x%02x", (uint8_t)at[2]);
            at += 2;
        } else {
            text_append(out, at, 1);
        }
    }
    text_puts(out, after);
}

static void put_failure(const struct outcome *outcome, struct text *out)
{
    bool has_begun = false;
    for (size_t i = 0; i < outcome->findings.count; i++) {
        const struct finding *finding = &outcome->findings.items[i];
        if (finding->is_listed)
            continue;
        if (!has_begun) {
            text_printf(out, "      <failure type=\"%s\"",
                        failure_kind_name(finding->failure.kind));
            put_escaped(out, " message=\"", finding->failure.cause.data, "\">");
            put_escaped(out, "", text_view(&outcome->failed_cases).data, "");
        }
        put_escaped(out, has_begun ? "\n" : "", finding->report.data, "");
        has_begun = true;
    }
    text_puts(out, has_begun ? "</failure>\n" : "");
}

/* GitLab shows only the body of an error. */
static void put_case(const struct outcome *outcome, const char *harness, struct text *out)
{
    put_escaped(out, "    <testcase classname=\"", harness, "\"");
    put_escaped(out, " name=\"", outcome->property, "\"");
    text_printf(out, " time=\"%.3f\">\n", outcome->seconds);
    text_puts(out, outcome->is_skipped ? "      <skipped/>\n" : "");
    put_failure(outcome, out);
    if (outcome->status == STATUS_ERROR) {
        put_escaped(out, "      <error message=\"", text_view(&outcome->error).data, "\">");
        put_escaped(out, "", text_view(&outcome->error).data, "\n");
        put_escaped(out, "", text_view(&outcome->causes).data, "</error>\n");
    }
    CLEANUP(text_free) struct text summary = {0};
    text_printf(&summary, "%.0f runs, seed %" PRIu64, outcome->runs, outcome->seed);
    for (size_t i = 0; i < outcome->findings.count; i++)
        outcome_format_finding(&(struct terminal){0}, &outcome->findings.items[i], NULL, &summary);
    put_escaped(out, "      <system-out>", summary.data, "</system-out>\n    </testcase>\n");
}

static void put_suite(const struct outcomes *outcomes, const struct outcome *first, size_t count,
                      struct text *out)
{
    const char *harness = outcomes_name_harness(outcomes, first->harness);
    size_t counts[STATUS_ERROR + 1] = {0};
    double seconds = 0;
    for (size_t i = 0; i < count; i++) {
        counts[first[i].status]++;
        seconds += first[i].seconds;
    }
    put_escaped(out, "  <testsuite name=\"", harness, "\"");
    text_printf(out, " tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" time=\"%.3f\">\n", count,
                counts[STATUS_FAILED], counts[STATUS_ERROR], seconds);
    for (size_t i = 0; i < count; i++)
        put_case(&first[i], harness, out);
    if (first == outcomes->items && outcomes->warnings.size)
        put_escaped(out, "    <system-err>", outcomes->warnings.data, "</system-err>\n");
    text_puts(out, "  </testsuite>\n");
}

void junit_format(const struct outcomes *outcomes, struct text *out)
{
    const struct outcome *items = outcomes->items;
    text_puts(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n");
    for (size_t first = 0, end = 1; end <= outcomes->count; end++) {
        if (end == outcomes->count || strcmp(items[end].harness, items[first].harness) != 0) {
            put_suite(outcomes, items + first, end - first, out);
            first = end;
        }
    }
    text_puts(out, "</testsuites>\n");
}
