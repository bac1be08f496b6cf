#include "campaign/result.h"

#include "csv.h"
#include "store/workdir.h"
#include "sync/shards.h"

#include <math.h>

/* A running campaign may be ahead of its stats.json here, or halfway through a row. */
void result_parse_timeline(struct result *result, struct view text)
{
    CLEANUP(csv_free) struct csv row = csv_start(text, ',');
    size_t columns[STAT_COUNT];
    csv_next(&row);
    for (enum stat_index i = 0; i < STAT_COUNT; i++)
        columns[i] = csv_find(&row, stats_name(i));
    double reached = 0;
    for (size_t width = row.count; csv_next(&row);) {
        struct stats point;
        for (size_t i = 0; i < STAT_COUNT; i++)
            if (!csv_number(&row, columns[i], &point.values[i]) || point.values[i] > STATS_LARGEST)
                point.values[i] = NAN;
        if (row.count == width && point.seconds > reached &&
            point.seconds < result->file.stats.seconds) {
            APPEND(result->timeline, result->point_count, point);
            reached = point.seconds;
        }
    }
    APPEND(result->timeline, result->point_count, result->file.stats);
}

bool result_read_timeline(struct result *result, const char *folder, struct error *error)
{
    AUTO_FREE char *path = workdir_path(folder, WORKDIR_TIMELINE);
    CLEANUP(text_free) struct text text = {0};
    bool done = !file_exists(path) || file_read_text(path, RESULT_MAX_TIMELINE, &text, error);
    result_parse_timeline(result, text_view(&text));
    return done;
}

bool result_is_in(const char *folder)
{
    return file_exists_in(folder, WORKDIR_STATS);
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
            "%s is not a campaign's folder, such as bediv-out/PROPERTY: it has no " WORKDIR_STATS,
            folder);
    return stats_file_read(&result->file, folder, error) &&
           result_read_timeline(result, folder, error);
}

void result_free(struct result *result)
{
    stats_file_free(&result->file);
    free(result->folder);
    free(result->timeline);
    *result = (struct result){0};
}

struct stats result_at(const struct result *result, double seconds)
{
    size_t next = 0;
    for (size_t end = result->point_count; next < end;) {
        size_t middle = (next + end) / 2;
        if (result->timeline[middle].seconds <= seconds)
            next = middle + 1;
        else
            end = middle;
    }
    if (next == result->point_count)
        return result->file.stats;
    struct stats point = next ? result->timeline[next - 1] : (struct stats){.risk = NAN};
    const struct stats *after = &result->timeline[next];
    double part = (seconds - point.seconds) / (after->seconds - point.seconds);
    for (size_t i = 0; i < STAT_COUNT; i++)
        point.values[i] += part * (after->values[i] - point.values[i]);
    return point;
}
