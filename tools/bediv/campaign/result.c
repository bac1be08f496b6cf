#include "campaign/result.h"

#include "base/json.h"
#include "csv.h"
#include "store/stats.h"
#include "sync/shards.h"

#include <math.h>
#include <stdlib.h>

#define LARGEST_FIGURE 1e19

#define FIELD_NAME(field, name) name,
static const char *const names[FIELD_COUNT] = {FIELDS(FIELD_NAME)};

static const char *string_in(const json_t *object, const char *name)
{
    const char *string = json_string_value(json_object_get(object, name));
    return string ? string : "";
}

static double number_in(const json_t *object, const char *name)
{
    const json_t *value = json_object_get(object, name);
    double number = json_number_value(value);
    return json_is_number(value) && number >= 0 && number <= LARGEST_FIGURE ? number : NAN;
}

/* An ID names a folder, so nothing else may pass for one. */
static bool take_faults(struct result *result, struct error *error)
{
    const json_t *list = json_object_get(result->stats, "failures");
    result->faults = memory_zeroed(json_array_size(list), sizeof *result->faults);
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *item = json_array_get(list, i);
        struct fault fault = {string_in(item, "id"), number_in(item, "count"),
                              number_in(item, "first_seconds"), number_in(item, "first_run"),
                              !json_is_false(json_object_get(item, "reproducible"))};
        if (!*fault.id || *fault.id == '.' || strchr(fault.id, '/') || isnan(fault.first_seconds))
            return error_set(error, "failure %zu has no proper id or first_seconds", i + 1);
        result->faults[result->fault_count++] = fault;
    }
    return true;
}

static bool take_stats(struct result *result, struct view text, struct error *error)
{
    json_error_t problem;
    struct view root = json_root(text);
    text = root.size ? root : text;
    const json_t *stats = result->stats =
        json_loadb(text.data, text.size, JSON_DECODE_INT_AS_REAL, &problem);
    if (!stats)
        return error_set(error, "line %d: %s", problem.line, problem.text);
    if (number_in(stats, "format") > STATS_FORMAT)
        return error_set(error, "it is in a newer format than this bediv reads");
    for (size_t i = 0; i < FIELD_COUNT; i++)
        if (isnan(result->last.of[i] = number_in(stats, names[i])) && i <= FIELD_B2)
            return error_set(error, "'%s' is missing or out of range", names[i]);
    result->property = string_in(stats, "property");
    result->strategy = string_in(stats, "strategy");
    result->build = string_in(stats, "build");
    result->stopped_by = string_in(stats, "stopped_by");
    result->harness = string_in(json_object_get(stats, "harness"), "path");
    result->working_folder = string_in(json_object_get(stats, "harness"), "folder");
    const json_t *subject = json_object_get(json_object_get(stats, "harness"), "subject");
    for (size_t i = 0; json_is_string(json_array_get(subject, i)); i++)
        strings_add(&result->subject,
                    text_format("%s", json_string_value(json_array_get(subject, i))));
    result->is_exact = !json_is_false(json_object_get(stats, "exact"));
    result->merged = number_in(stats, "merged");
    /* Jansson's integers have only 63 bits. */
    view_to_number(json_member(root, "seed"), 10, &result->seed);
    if (!*result->property || !*result->strategy)
        return error_set(error, "the property or the strategy is missing");
    return take_faults(result, error);
}

static void add_point(struct result *result, const struct point *point)
{
    result->timeline = memory_grow(result->timeline, result->point_count, sizeof *point);
    result->timeline[result->point_count++] = *point;
}

/* A running campaign may be ahead of its stats.json here, or halfway through a row. */
static void take_timeline(struct result *result, struct view text)
{
    struct csv row = csv_start(text, ',');
    size_t columns[FIELD_COUNT];
    csv_next(&row);
    for (size_t i = 0; i < FIELD_COUNT; i++)
        columns[i] = csv_find(&row, names[i]);
    double reached = 0;
    for (size_t width = row.count; csv_next(&row);) {
        struct point point;
        for (size_t i = 0; i < FIELD_COUNT; i++)
            if (!csv_number(&row, columns[i], &point.of[i]) || point.of[i] > LARGEST_FIGURE)
                point.of[i] = NAN;
        double seconds = point.of[FIELD_SECONDS];
        if (row.count == width && seconds > reached && seconds < result->last.of[FIELD_SECONDS]) {
            add_point(result, &point);
            reached = seconds;
        }
    }
    add_point(result, &result->last);
    csv_free(&row);
}

bool result_parse(struct result *result, struct view stats, struct view timeline,
                  struct error *error)
{
    if (!take_stats(result, stats, error))
        return false;
    take_timeline(result, timeline);
    return true;
}

bool result_is_in(const char *folder)
{
    return file_exists_in(folder, "stats.json");
}

bool result_load(struct result *result, const char *folder, struct error *error)
{
    *result = (struct result){text_format("%s", folder)};
    if (!result_is_in(folder) && shards_are_in(folder))
        return error_set(error, "%s holds shards. Name one, or join them first with bediv merge.",
                         folder);
    if (!result_is_in(folder))
        return error_set(
            error,
            "%s is not a campaign's folder, such as bediv-out/PROPERTY: it has no stats.json",
            folder);
    char *stats_path = text_format("%s/stats.json", folder);
    char *timeline_path = text_format("%s/timeline.csv", folder);
    struct text stats = {0};
    struct text timeline = {0};
    text_puts(&timeline, "");
    bool done = file_read(stats_path, STATS_MAX_FILE, &stats, error) &&
                (!file_exists(timeline_path) ||
                 file_read(timeline_path, RESULT_MAX_TIMELINE, &timeline, error)) &&
                (result_parse(result, (struct view){stats.data, stats.size},
                              (struct view){timeline.data, timeline.size}, error) ||
                 error_set(error, "%s: %s", stats_path, error->message));
    text_free(&timeline);
    text_free(&stats);
    free(timeline_path);
    free(stats_path);
    return done;
}

void result_free(struct result *result)
{
    json_decref(result->stats);
    free(result->folder);
    strings_free(&result->subject);
    free(result->timeline);
    free(result->faults);
    *result = (struct result){0};
}

struct point result_at(const struct result *result, double seconds)
{
    size_t next = 0;
    for (size_t end = result->point_count; next < end;) {
        size_t middle = (next + end) / 2;
        if (result->timeline[middle].of[FIELD_SECONDS] <= seconds)
            next = middle + 1;
        else
            end = middle;
    }
    if (next == result->point_count)
        return result->last;
    struct point point = next ? result->timeline[next - 1] : (struct point){.of[FIELD_RISK] = NAN};
    const struct point *after = &result->timeline[next];
    double part =
        (seconds - point.of[FIELD_SECONDS]) / (after->of[FIELD_SECONDS] - point.of[FIELD_SECONDS]);
    for (size_t i = 0; i < FIELD_COUNT; i++)
        point.of[i] += part * (after->of[i] - point.of[i]);
    return point;
}

bool result_read_fault(const struct result *result, const struct fault *fault, const char *name,
                       struct text *contents)
{
    char *path = fault->folder ? text_format("%s/%s", fault->folder, name)
                               : text_format("%s/failures/%s/%s", result->folder, fault->id, name);
    text_puts(contents, "");
    bool done = file_read(path, RECORD_MAX_INPUT, contents, &(struct error){0});
    free(path);
    return done;
}

char *result_describe_fault(const struct result *result, const struct fault *fault,
                            const char *label)
{
    struct text report = {0};
    char *heading = text_format("\n%s: ", label);
    result_read_fault(result, fault, "report.txt", &report);
    const char *found = strstr(report.data, heading);
    found = found ? found + strlen(heading) : "";
    char *line = memory_copy(found, strcspn(found, "\n"));
    free(heading);
    text_free(&report);
    return line;
}
