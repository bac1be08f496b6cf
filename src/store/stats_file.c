#include "store/stats_file.h"

#include "base/hash.h"
#include "base/json.h"
#include "store/workdir.h"
#include "triage/history.h"

#include <inttypes.h>

const char *stop_name(enum stop stop)
{
    static const char *const names[STOP_COUNT] = {"",        "time",    "runs",         "risk",
                                                  "plateau", "failure", "interruption", "error"};
    return names[stop];
}

/* ---- Reading ---- */

static const char *string_in(struct stats_file *file, struct view json, const char *name)
{
    strings_add(&file->owned, json_string(json_member(json, name)));
    return file->owned.items[file->owned.count - 1];
}

static struct strings strings_in(struct view json, const char *name)
{
    struct strings list = {0};
    for (struct view rest = json_member(json, name), item; json_next(&rest, &item);)
        strings_add(&list, json_string(item));
    return list;
}

static void parse_head(struct stats_file *file, struct view json)
{
    file->property = string_in(file, json, "property");
    file->strategy = string_in(file, json, "strategy");
    file->generator = string_in(file, json, "generator");
    file->shard = string_in(file, json, "shard");
    file->seed = json_count_in(json, "seed");
    file->jobs = json_count_in(json, "jobs");
    file->merged = json_count_in(json, "merged");
    view_to_number(json_unquoted(json_member(json, "build")), 16, &file->build);
    for (enum stop stop = 0; stop < STOP_COUNT; stop++)
        if (view_is(json_unquoted(json_member(json, "stopped_by")), stop_name(stop)))
            file->stopped_by = stop;

    struct view harness = json_member(json, "harness");
    file->harness.path = string_in(file, harness, "path");
    file->harness.folder = string_in(file, harness, "folder");
    file->harness.place = string_in(file, harness, "place");
    file->arguments = strings_in(harness, "arguments");
    file->harness.prefix = strings_in(harness, "prefix");
    file->harness.subject = strings_in(harness, "subject");
}

/* An ID names a folder, so nothing that could lead out of `parent` may pass for one. */
static bool parse_finding(struct stats_file *file, const char *parent, struct view json)
{
    const char *id = string_in(file, json, "id");
    if (!*id || *id == '.' || strchr(id, '/') || strlen(id) >= FAILURE_ID_SIZE)
        return false;
    struct finding *finding = findings_append(&file->findings, id, parent);
    finding->count = json_count_in(json, "count");
    finding->first.run = json_count_in(json, "first_run");
    finding->reproducible = !view_is(json_member(json, "reproducible"), "false");
    const char *cause = string_in(file, json, "cause");
    const char *place = string_in(file, json, "place");
    if (json_member(json, "cause").size)
        finding_set_cause(finding, view_of(cause), view_of(place));
    else
        history_read_cause(finding);
    return json_number(json_member(json, "first_seconds"), &finding->first.seconds) &&
           finding->first.seconds <= STATS_LARGEST;
}

static bool parse_findings(struct stats_file *file, const char *folder, struct view list,
                           struct error *error)
{
    AUTO_FREE char *parent = workdir_path(folder, WORKDIR_FAILURES);
    bool done = true;
    size_t number = 1;
    for (struct view item; done && json_next(&list, &item); number++)
        done = parse_finding(file, parent, item) ||
               error_set(error, "failure %zu has no proper id or first_seconds", number);
    return done;
}

static bool parse_body(struct stats_file *file, const char *folder, struct view json,
                       struct error *error)
{
    if (!stats_parse(&file->stats, json, 0, error) ||
        !parse_findings(file, folder, json_member(json, "failures"), error) ||
        !sessions_parse(&file->sessions, json_member(json, "starts"), error))
        return false;
    /* A file that lists no session is a single one. */
    if (!file->sessions.count)
        session_update(sessions_add(&file->sessions, hash_bytes(json.data, json.size, 0)),
                       &file->stats, &(struct stats){0}, &file->findings);
    return (*file->property && *file->strategy) ||
           error_set(error, "the property or the strategy is missing");
}

bool stats_file_parse(struct stats_file *file, const char *folder, struct view text,
                      struct error *error)
{
    size_t line = 0;
    struct view json = json_root(text, &line);
    *file = (struct stats_file){0};
    parse_head(file, json);
    if (json_count_in(json, "format") > STATS_FORMAT)
        return error_set(error, "%s/" WORKDIR_STATS " is in a newer format than this bediv reads",
                         folder);
    return (json.size ? parse_body(file, folder, json, error)
                      : error_set(error, "line %zu is not JSON", line)) ||
           error_set(error, "%s/" WORKDIR_STATS " is damaged (%s)", folder, error->message);
}

bool stats_file_read(struct stats_file *file, const char *folder, struct error *error)
{
    AUTO_FREE char *path = workdir_path(folder, WORKDIR_STATS);
    CLEANUP(text_free) struct text text = {0};
    *file = (struct stats_file){0};
    return file_read_text(path, STATS_MAX_FILE, &text, error) &&
           stats_file_parse(file, folder, text_view(&text), error);
}

void stats_file_free(struct stats_file *file)
{
    strings_free(&file->arguments);
    strings_free(&file->harness.prefix);
    strings_free(&file->harness.subject);
    findings_free(&file->findings);
    sessions_free(&file->sessions);
    strings_free(&file->owned);
    *file = (struct stats_file){0};
}

/* ---- Writing ---- */

static void add_strings(const char *name, const struct strings *list, struct text *out)
{
    text_printf(out, ", \"%s\": [", name);
    for (size_t i = 0; i < list->count; i++) {
        text_puts(out, i ? ", " : "");
        text_json(out, list->items[i]);
    }
    text_puts(out, "]");
}

#define NEXT ",\n  "

static void add_head(const struct stats_file *file, struct text *out)
{
    text_printf(out, "{\n  \"format\": %d", STATS_FORMAT);
    json_put_string(out, NEXT, "property", file->property);
    json_put_string(out, NEXT, "strategy", file->strategy);
    json_put_string(out, NEXT, "generator", file->generator);
    text_printf(out, NEXT "\"seed\": %" PRIu64 NEXT "\"build\": \"%016" PRIx64 "\"", file->seed,
                file->build);
    json_put_string(out, NEXT "\"harness\": {", "path", file->harness.path);
    if (file->harness.prefix.count)
        add_strings("prefix", &file->harness.prefix, out);
    add_strings("arguments", &file->arguments, out);
    if (file->harness.subject.count)
        add_strings("subject", &file->harness.subject, out);
    if (file->harness.place && *file->harness.place)
        json_put_string(out, ", ", "place", file->harness.place);
    json_put_string(out, ", ", "folder", file->harness.folder);
    json_put_string(out, "}" NEXT, "stopped_by", stop_name(file->stopped_by));
    text_printf(out, NEXT "\"%s\": %" PRIu64, file->merged ? "merged" : "jobs",
                file->merged ? file->merged : file->jobs);
    if (*file->shard)
        json_put_string(out, NEXT, "shard", file->shard);
}

/* The cause is as the report shows it, with bytes that do not print as escapes. */
static void add_finding(const struct stats_file *file, const char *folder,
                        const struct finding *finding, struct text *out)
{
    const struct failure *failure = &finding->failure;
    AUTO_FREE char *path = text_format("%s/" WORKDIR_FAILURES "/%s/%s", folder, failure->id,
                                       finding_case_name(finding->folder));
    AUTO_FREE char *command = report_replay_command(&file->harness, path);
    CLEANUP(text_free) struct text cause = {0};
    text_show(&cause, failure->cause.data, failure->cause.size);
    json_put_string(out, "{", "id", failure->id);
    text_printf(out,
                ", \"kind\": \"%s\", \"count\": %" PRIu64
                ", \"first_seconds\": %.3f, \"first_run\": %" PRIu64 ", \"reproducible\": %s",
                failure_kind_name(failure->kind), finding->count, finding->first.seconds,
                finding->first.run, finding->reproducible ? "true" : "false");
    json_put_string(out, ", ", "cause", text_view(&cause).data);
    json_put_string(out, ", ", "place", failure->place);
    json_put_string(out, ", ", "replay", command);
    text_puts(out, "}");
}

bool stats_file_write(const struct stats_file *file, const char *folder, struct error *error)
{
    struct text out = {0};
    AUTO_FREE char *absolute = file_absolute(folder);
    add_head(file, &out);
    stats_format(&file->stats, 0, NEXT, &out);
    text_puts(&out, NEXT "\"failures\": [");
    for (size_t i = 0; i < file->findings.count; i++) {
        text_puts(&out, i ? ",\n    " : "\n    ");
        add_finding(file, absolute, &file->findings.items[i], &out);
    }
    text_printf(&out, "%s]" NEXT "\"starts\": ", file->findings.count ? "\n  " : "");
    sessions_format(&file->sessions, &out);
    text_puts(&out, "\n}\n");
    return workdir_write(folder, WORKDIR_STATS, &out, error);
}
