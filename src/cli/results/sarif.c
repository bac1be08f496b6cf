#include "cli/results/sarif.h"

#include "base/json.h"
#include "triage/history.h"

#include <ctype.h>
#include <limits.h>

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

/* The repository's folder, or else the working folder, with a slash at its end. */
static char *find_root(void)
{
    AUTO_FREE char *here = file_absolute(".");
    AUTO_FREE char *folder = text_format("%s", here);
    for (char *end; (end = strrchr(folder, '/')); *end = '\0')
        if (file_exists_in(folder, ".git"))
            return text_format("%s/", folder);
    return text_format("%s/", strcmp(here, "/") == 0 ? "" : here);
}

/* Fails if the place is not FILE:LINE, with perhaps a remark in brackets. */
static bool put_location(const char *place, const char *root, struct text *out)
{
    AUTO_FREE char *file = text_format("%s", place);
    if (view_ends_with(view_of(file), ")") && strstr(file, " ("))
        *strstr(file, " (") = '\0';
    char *colon = strrchr(file, ':');
    uint64_t line = 0;
    if (!colon || !view_to_number(view_of(colon + 1), 10, &line) || !line || line > INT_MAX)
        return false;
    *colon = '\0';
    AUTO_FREE char *whole = realpath(file, NULL);
    const char *path = whole ? whole : file;
    path += view_starts_with(view_of(path), root) ? strlen(root) : 0;
    text_puts(out, ",\n     \"locations\": [{\"physicalLocation\": {\"artifactLocation\": {");
    put_uri(path, out);
    text_printf(out, "%s}, \"region\": {\"startLine\": %d}}}]",
                *path == '/' ? "" : ", \"uriBaseId\": \"%SRCROOT%\"", (int)line);
    return true;
}

static void put_result(const struct outcome *outcome, const struct finding *finding,
                       const char *root, struct text *out)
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
    if (!put_location(failure->place, root, out))
        put_location(outcome->place, root, out);
    json_put_string(out, ",\n     \"partialFingerprints\": {", "findingId/v1", failure->id);
    text_printf(out,
                "}, \"baselineState\": \"%s\", \"suppressions\": [%s],\n     \"properties\": {",
                history->state == FINDING_KNOWN ? "unchanged" : "new",
                finding->is_listed ? "{\"kind\": \"external\", \"status\": \"accepted\"}" : "");
    const char *const properties[][2] = {{"id", failure->id},
                                         {"harness", outcome->harness},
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
    AUTO_FREE char *root = find_root();
    text_puts(out, "{\"version\": \"2.1.0\", \"runs\": [{\n  \"tool\": {\"driver\": {\"name\": "
                   "\"bediv\", \"version\": \"" BEDIV_VERSION "\", \"rules\": [");
    for (enum failure_kind kind = 0; kind < FAILURE_KIND_COUNT; kind++)
        text_printf(out, "%s\n    {\"id\": \"%s\", \"shortDescription\": {\"text\": \"%s\"}}",
                    kind ? "," : "", failure_kind_name(kind), descriptions[kind]);
    text_puts(out, "]}},\n  \"originalUriBaseIds\": {\"%SRCROOT%\": {");
    put_uri(root, out);
    text_puts(out, "}},\n");
    put_invocation(outcomes, out);
    text_puts(out, "  \"results\": [");
    for (size_t i = 0, count = 0; i < outcomes->count; i++) {
        for (size_t j = 0; j < outcomes->items[i].findings.count; j++) {
            text_puts(out, count++ ? ",\n    " : "\n    ");
            put_result(&outcomes->items[i], &outcomes->items[i].findings.items[j], root, out);
        }
    }
    text_puts(out, "]\n}]}\n");
}
