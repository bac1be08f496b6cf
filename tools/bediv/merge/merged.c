#include "merge/merged.h"

#include "base/json.h"
#include "store/sessions.h"

#include <inttypes.h>
#include <stdlib.h>

/* ---- The census ---- */

/* One campaign's census stays as it is, and so exact. */
static bool add_census(struct whole *whole, const struct part *part, struct error *error)
{
    struct counts_merge *merge = &whole->merge;
    char *path = text_format("%s/census", part->folder);
    struct text *file = &whole->census;
    file->size = 0;
    bool done =
        file_read(path, COUNTS_FILE_MAX_SIZE, file, error) &&
        ((whole->counted == 1 ? counts_file_restore(text_view(file), part->build, &merge->tally,
                                                    &merge->branches, error)
                              : counts_merge_add(merge, text_view(file), part->build, error)) ||
         error_set(error, "%s %s", path, error->message));
    free(path);
    return done;
}

static bool pool_censuses(struct whole *whole, struct error *error)
{
    const struct parts *parts = &whole->parts;
    for (size_t i = 0; i < parts->count; i++)
        if (parts_counts(&parts->items[i]) && !add_census(whole, &parts->items[i], error))
            return false;
    if (whole->counted == 1)
        return true;
    counts_merge_finish(&whole->merge);
    text_free(&whole->census);
    FILE *stream = open_memstream(&whole->census.data, &whole->census.size);
    if (stream)
        counts_file_write(&whole->merge.counts, &whole->merge.branches, parts_first(parts)->build,
                          stream);
    return (stream && fclose(stream) == 0) || error_set(error, "there is no memory for the census");
}

/* ---- The figures ---- */

/* The parts ran side by side. What is new to all of them is new to the one that is least at risk.
 */
static void add_up_stats(struct whole *whole)
{
    const struct parts *parts = &whole->parts;
    struct stats *stats = &whole->stats;
    *stats = (struct stats){.risk = parts_first(parts)->stats.risk};
    for (size_t i = 0; i < parts->start_count; i++)
        stats_add_totals(stats, parts->starts[i].json);
    double repeats = 0;
    double stable = 0;
    stats->seconds = 0;
    for (size_t i = 0; i < parts->count; i++) {
        const struct stats *own = &parts->items[i].stats;
        if (!parts_counts(&parts->items[i]))
            continue;
        stats->seconds = MAX(stats->seconds, own->seconds);
        stats->discoveries = MAX(stats->discoveries, own->discoveries);
        stats->risk = own->risk.chance < stats->risk.chance ? own->risk : stats->risk;
        repeats += (double)own->repeats;
        stable += (double)own->repeats * own->stability;
    }
    stats->stability = repeats > 0 ? MIN(stable / repeats, 1) : 1;
    stats_collect_census(stats, &whole->merge.counts, &whole->merge.branches);
}

/* ---- The findings ---- */

/* Higher is better: it fails again, it has been shrunk, and it is short. */
static double merit_of(const char *folder, bool is_reproducible)
{
    char *shrunk = text_format("%s/shrunk.case", folder);
    double merit = 4.0 * file_exists_in(folder, "report.txt") + 2.0 * is_reproducible +
                   (file_exists(shrunk) ? 1 / (1 + (double)file_size(shrunk)) : 0);
    free(shrunk);
    return merit;
}

/* A finding whose folder the user has removed is left out. */
static void add_finding(struct findings *findings, const struct part *part,
                        const struct finding *read)
{
    char *folder = text_format("%s/failures/%s", part->folder, read->failure.id);
    struct finding *finding = findings_get(findings, read->failure.id);
    if (!finding && file_exists(folder)) {
        finding = findings_append(findings, read->failure.id, read->failure.kind);
        finding->first = read->first;
    }
    if (finding && file_exists(folder) &&
        (!finding->folder ||
         merit_of(folder, read->reproducible) > merit_of(finding->folder, finding->reproducible))) {
        free(finding->folder);
        finding->folder = text_format("%s", folder);
        finding->reproducible = read->reproducible;
    }
    if (finding && read->first.seconds < finding->first.seconds)
        finding->first = read->first;
    free(folder);
}

static int by_first_sighting(const void *a, const void *b)
{
    const struct finding *x = a;
    const struct finding *y = b;
    return x->first.seconds != y->first.seconds ? (x->first.seconds < y->first.seconds ? -1 : 1)
                                                : strcmp(x->failure.id, y->failure.id);
}

static void count_sightings(struct findings *findings, const struct parts *parts)
{
    for (size_t n = 0; n < findings->count; n++)
        findings->items[n].count = 0;
    for (size_t i = 0; i < parts->start_count; i++) {
        struct view sightings = json_member(parts->starts[i].json, "failures");
        for (struct finding *each = findings->items;
             each && each < findings->items + findings->count; each++) {
            uint64_t count = 0;
            if (view_to_number(json_member(sightings, each->failure.id), 10, &count))
                each->count = MIN(each->count + MIN(count, INT64_MAX), INT64_MAX);
        }
    }
    for (size_t n = 0; n < findings->count; n++)
        findings->items[n].count = MAX(findings->items[n].count, 1);
}

static void gather_findings(struct whole *whole)
{
    static const struct settings without_folder;
    const struct parts *parts = &whole->parts;
    struct findings *findings = &whole->findings;
    findings->reproducer.settings = &without_folder;
    for (const struct part *part = parts->items; part < parts->items + parts->count; part++) {
        struct view item;
        struct finding read;
        for (struct view rest = json_member(part->json, "failures");
             !part->is_stale && json_next(&rest, &item);)
            if (stats_parse_finding(item, &read))
                add_finding(findings, part, &read);
    }
    if (findings->count)
        qsort(findings->items, findings->count, sizeof *findings->items, by_first_sighting);
    count_sightings(findings, parts);
}

bool whole_make(struct whole *whole, const struct strings *folders, const char *target,
                struct error *error)
{
    *whole = (struct whole){0};
    if (!parts_load(&whole->parts, folders, target, error))
        return false;
    for (size_t i = 0; i < whole->parts.count; i++)
        whole->counted += parts_counts(&whole->parts.items[i]);
    counts_merge_init(&whole->merge);
    if (!pool_censuses(whole, error))
        return false;
    if (whole->counted == 1)
        whole->stats = parts_first(&whole->parts)->stats;
    else
        add_up_stats(whole);
    gather_findings(whole);
    whole->stats.failures = whole->findings.count;
    return true;
}

void whole_free(struct whole *whole)
{
    parts_free(&whole->parts);
    counts_merge_free(&whole->merge);
    findings_free(&whole->findings);
    text_free(&whole->census);
}

/* ---- As stats.json ---- */

/* `otherwise` stands in unless the parts agree. If it is NULL, the first part speaks for all. */
static void add_member(const struct parts *parts, const char *name, const char *otherwise,
                       struct text *out)
{
    struct view value = json_member(parts_first(parts)->json, name);
    for (size_t i = 0; otherwise && i < parts->count; i++)
        if (parts_counts(&parts->items[i]) &&
            !view_equals(value, json_member(parts->items[i].json, name)))
            value = view_of(otherwise);
    value = value.size ? value : view_of("null");
    text_printf(out, "\"%s\": %.*s,\n  ", name, (int)value.size, value.data);
}

void whole_format_stats(const struct whole *whole, struct text *out)
{
    static const char *const members[][2] = {
        {"property"}, {"strategy", "\"mixed\""}, {"generator"}, {"seed"}, {"build"},
        {"harness"},  {"stopped_by", "null"}};
    const struct parts *parts = &whole->parts;
    struct text head = {0};
    struct text starts = {0};
    uint64_t merged = 0;
    for (size_t i = 0; i < LENGTH(members); i++)
        add_member(parts, members[i][0], members[i][1], &head);
    for (size_t i = 0; i < parts->count; i++)
        merged += parts_counts(&parts->items[i]) ? MAX(parts->items[i].merged, 1) : 0;
    text_printf(&head, "\"merged\": %" PRIu64, merged);
    for (size_t i = 0; i < parts->start_count; i++)
        starts_add(&starts, parts->starts[i].json);
    stats_format_json(&whole->stats, text_view(&head), &whole->findings, text_view(&starts), out);
    text_free(&starts);
    text_free(&head);
}

bool whole_to_result(const struct whole *whole, const char *folder, struct result *result,
                     struct error *error)
{
    struct text stats = {0};
    struct text timeline = {0};
    char *path = text_format("%s/timeline.csv", parts_first(&whole->parts)->folder);
    *result = (struct result){text_format("%s", folder), .census = text_view(&whole->census)};
    whole_format_stats(whole, &stats);
    if (whole->counted == 1)
        file_read(path, RESULT_MAX_TIMELINE, &timeline, error);
    bool done =
        result_parse(result, text_view(&stats), text_view(&timeline), error) ||
        error_set(error, "%s/stats.json: %s", parts_first(&whole->parts)->folder, error->message);
    for (size_t i = 0; done && i < result->fault_count; i++)
        result->faults[i].folder = whole->findings.items[i].folder;
    free(path);
    text_free(&timeline);
    text_free(&stats);
    return done;
}
