#include "cli/results/sarif.h"

#include "base/json.h"
#include "cli/results/location.h"
#include "triage/history.h"

#include <ctype.h>

#define SCHEMA "https://json.schemastore.org/sarif-2.1.0.json"
#define HELP "The message has the shrunk case, and the command that replays it."

enum { LONGEST_MESSAGE = 16 << 10 };

static const char *const descriptions[FAILURE_KIND_COUNT] = {
    [FAILURE_CHECK] = "A property's check failed",
    [FAILURE_CRASH] = "The subject crashed",
    [FAILURE_SANITIZER] = "A sanitizer reported an error",
    [FAILURE_STACK_OVERFLOW] = "The stack ran out",
    [FAILURE_TIMEOUT] = "A case took too long",
    [FAILURE_OUT_OF_MEMORY] = "A case used too much memory",
    [FAILURE_LEAK] = "Memory leaked",
    [FAILURE_EXIT] = "The subject ended the process",
};

/* In a message, {0} would be a placeholder and [text](target) a link. */
static void put_message(struct view message, struct text *out)
{
    CLEANUP(text_free) struct text shown = {0};
    CLEANUP(text_free) struct text escaped = {0};
    text_show(&shown, message.data, MIN(message.size, LONGEST_MESSAGE));
    bool has_link = strstr(shown.data, "](");
    for (const char *at = shown.data; *at; at++) {
        text_append(&escaped, "\\", has_link && strchr("[]\\", *at));
        text_append(&escaped, at, *at == '{' || *at == '}');
        text_append(&escaped, at, 1);
    }
    text_puts(out, "\"message\": {\"text\": ");
    text_json(out, text_view(&escaped).data);
    text_puts(out, "}");
}

static void put_uri(const char *path, struct text *out)
{
    text_puts(out, *path == '/' ? "\"uri\": \"file://" : "\"uri\": \"");
    for (const unsigned char *at = (const unsigned char *)path; *at; at++)
        text_printf(out, (*at < 0x80 && isalnum(*at)) || strchr("/-._~", *at) ? "%c" : "%%%02X",
                    *at);
    text_puts(out, "\"");
}

static void put_location(const struct location *location, struct text *out)
{
    text_puts(out, ",\n     \"locations\": [{\"physicalLocation\": {\"artifactLocation\": {");
    put_uri(location->path, out);
    text_printf(out, "%s}, \"region\": {\"startLine\": %u}}}]",
                *location->path == '/' ? "" : ", \"uriBaseId\": \"%SRCROOT%\"", location->line);
}

static void put_result(const struct outcomes *outcomes, const struct outcome *outcome,
                       const struct finding *finding, const char *root, struct text *out)
{
    const struct failure *failure = &finding->failure;
    const struct finding_history *history = &finding->history;
    text_printf(out, "{\"ruleId\": \"%s\", \"ruleIndex\": %d, \"level\": \"%s\",\n     ",
                failure_kind_name(failure->kind), (int)failure->kind,
                finding->is_listed ? "warning" : "error");
    AUTO_FREE char *message =
        text_format("%.*s\n\n%s", (int)strcspn(failure->cause.data, "\n"), failure->cause.data,
                    finding->report.size ? finding->report.data : failure->id);
    put_message(view_of(message), out);
    struct location location = location_of(outcome, finding, root);
    put_location(&location, out);
    free(location.path);
    json_put_string(out, ",\n     \"partialFingerprints\": {", "findingId/v1", failure->id);
    text_printf(out,
                "}, \"baselineState\": \"%s\", \"suppressions\": [%s],\n     \"properties\": {",
                history->state == FINDING_KNOWN ? "unchanged" : "new",
                finding->is_listed ? "{\"kind\": \"external\"}" : "");
    const char *const properties[][2] = {
        {"id", failure->id},
        {"harness", outcomes_name_harness(outcomes, outcome->harness)},
        {"property", outcome->property},
        {"state", finding_state_name(history->state)},
        {"firstSeen", history->first_seen.text},
        {"lastSeen", history->last_seen.text}};
    for (size_t i = 0; i < LENGTH(properties); i++) {
        CLEANUP(text_free) struct text shown = {0};
        text_show_line(&shown, properties[i][1]);
        json_put_string(out, i ? ", " : "", properties[i][0], text_view(&shown).data);
    }
    text_puts(out, "}}");
}

static void put_invocation(const struct outcomes *outcomes, struct text *out)
{
    size_t errors = 0;
    text_puts(out, "  \"invocations\": [{\"toolExecutionNotifications\": [");
    for (size_t i = 0; i < outcomes->count; i++) {
        const struct outcome *outcome = &outcomes->items[i];
        if (outcome->status != STATUS_ERROR)
            continue;
        AUTO_FREE char *message =
            text_format("%s: %s\n%s", outcome->property, text_view(&outcome->error).data,
                        text_view(&outcome->causes).data);
        text_printf(out, "%s\n    {\"level\": \"error\", ", errors++ ? "," : "");
        put_message(view_of(message), out);
        text_puts(out, "}");
    }
    text_printf(out, "], \"executionSuccessful\": %s}],\n", errors ? "false" : "true");
}

void sarif_format(const struct outcomes *outcomes, struct text *out)
{
    AUTO_FREE char *root = location_find_root();
    text_puts(out, "{\"$schema\": \"" SCHEMA
                   "\", \"version\": \"2.1.0\", \"runs\": [{\n  \"tool\": {\"driver\": {\"name\": "
                   "\"bediv\", \"version\": \"" BEDIV_VERSION "\", \"rules\": [");
    for (enum failure_kind kind = 0; kind < FAILURE_KIND_COUNT; kind++)
        text_printf(out,
                    "%s\n    {\"id\": \"%s\", \"shortDescription\": {\"text\": \"%s\"}, "
                    "\"fullDescription\": {\"text\": \"%s.\"}, \"help\": {\"text\": \"" HELP "\"}}",
                    kind ? "," : "", failure_kind_name(kind), descriptions[kind],
                    descriptions[kind]);
    text_puts(out, "]}},\n  \"originalUriBaseIds\": {\"%SRCROOT%\": {");
    put_uri(root, out);
    text_puts(out, "}},\n");
    put_invocation(outcomes, out);
    text_puts(out, "  \"results\": [");
    for (size_t i = 0, count = 0; i < outcomes->count; i++) {
        for (size_t j = 0; j < outcomes->items[i].findings.count; j++) {
            text_puts(out, count++ ? ",\n    " : "\n    ");
            put_result(outcomes, &outcomes->items[i], &outcomes->items[i].findings.items[j], root,
                       out);
        }
    }
    text_puts(out, "]\n}]}\n");
}
