#include "merge/inputs.h"

#include "base/json.h"
#include "campaign/result.h"
#include "store/sessions.h"
#include "sync/shards.h"

#include <stdlib.h>

enum { MOST_NAMED = 10 };

/* ---- Finding and reading them ---- */

static bool read_part(struct part *part, struct error *error)
{
    char *path = text_format("%s/stats.json", part->folder);
    bool done = file_read(path, STATS_MAX_FILE, &part->file, error);
    part->json = json_root(text_view(&part->file));
    done = done &&
           (stats_parse(&part->stats, part->json, error) ||
            error_set(error, "%s %s", path, error->message)) &&
           ((view_to_number(json_unquoted(json_member(part->json, "build")), 16, &part->build) &&
             json_unquoted(json_member(part->json, "property")).size) ||
            error_set(error, "%s is damaged", path));
    view_to_number(json_member(part->json, "merged"), 10, &part->merged);
    struct text list = {0};
    if (done)
        starts_recall(&list, part->json);
    text_printf(&part->starts, "[%s]", text_view(&list).data);
    text_free(&list);
    free(path);
    return done;
}

static struct part *add_part(struct parts *parts, const char *folder)
{
    char *path = file_absolute(folder);
    for (size_t i = 0; i < parts->count; i++) {
        if (strcmp(parts->items[i].folder, path) == 0) {
            free(path);
            return &parts->items[i];
        }
    }
    parts->items = memory_grow(parts->items, parts->count, sizeof *parts->items);
    parts->items[parts->count] = (struct part){path};
    return &parts->items[parts->count++];
}

static bool add_folder(struct parts *parts, const char *folder, struct error *error)
{
    struct strings shards = {0};
    if (!file_is_folder(folder))
        return error_set(error, "there is no folder %s", folder);
    bool done = shards_list(folder, &shards, error);
    if (result_is_in(folder))
        add_part(parts, folder);
    else if (done && !shards.count)
        done = error_set(error, "%s holds no campaign and no shards, as bediv-out/PROPERTY would",
                         folder);
    for (size_t i = 0; i < shards.count; i++)
        add_part(parts, shards.items[i]);
    strings_free(&shards);
    return done;
}

static int by_folder(const void *a, const void *b)
{
    return strcmp(((const struct part *)a)->folder, ((const struct part *)b)->folder);
}

/* ---- One build and one property ---- */

static struct view property_of(const struct part *part)
{
    return json_unquoted(json_member(part->json, "property"));
}

/* The build that most of them have, and of equals the one that was named first. Merges have a say
 * only among themselves. */
static const struct part *find_usual(const struct parts *parts)
{
    const struct part *usual = parts->items;
    size_t most = 0;
    for (const struct part *part = parts->items; part < parts->items + parts->count; part++) {
        size_t votes = 0;
        for (size_t i = 0; i < parts->count; i++)
            votes += parts->items[i].build != part->build ? 0
                     : parts->items[i].merged             ? 1
                                                          : parts->count;
        usual = votes > most ? part : usual;
        most = MAX(most, votes);
    }
    return usual;
}

static bool check_alike(struct parts *parts, struct error *error)
{
    const struct part *usual = find_usual(parts);
    struct text odd = {0};
    size_t count = 0;
    for (struct part *part = parts->items; part < parts->items + parts->count; part++) {
        if (!view_equals(property_of(part), property_of(usual))) {
            text_free(&odd);
            return error_set(error, "%s is of the property '%.*s', and %s of '%.*s'", part->folder,
                             VIEW_BRIEFLY(property_of(part)), usual->folder,
                             VIEW_BRIEFLY(property_of(usual)));
        }
        if (part->build == usual->build)
            continue;
        part->is_stale = part->merged && (part->is_target || shards_are_in(part->folder));
        if (!part->is_stale && count++ < MOST_NAMED)
            text_printf(&odd, "\n    %s", part->folder);
    }
    if (count > MOST_NAMED)
        text_printf(&odd, "\n    and %zu more", count - MOST_NAMED);
    if (count)
        error_set(error,
                  "the counts of different builds do not add up. Resume these with the harness of "
                  "%s, or leave them out:%s",
                  usual->folder, odd.data);
    text_free(&odd);
    return !count;
}

/* ---- Each start once ---- */

static bool add_starts(struct parts *parts, size_t index, struct error *error)
{
    const struct part *part = &parts->items[index];
    struct start start = {.part = index};
    for (struct view rest = text_view(&part->starts); json_next(&rest, &start.json);) {
        struct stats totals = {0};
        if (!view_to_number(json_unquoted(json_member(start.json, "id")), 16, &start.id) ||
            !stats_add_totals(&totals, start.json))
            return error_set(error, "%s/stats.json is damaged", part->folder);
        start.seconds = totals.seconds;
        parts->starts = memory_grow(parts->starts, parts->start_count, sizeof start);
        parts->starts[parts->start_count++] = start;
    }
    return true;
}

static int by_id_and_latest(const void *a, const void *b)
{
    const struct start *x = a;
    const struct start *y = b;
    if (x->id != y->id)
        return x->id < y->id ? -1 : 1;
    return x->seconds != y->seconds ? (x->seconds > y->seconds ? -1 : 1)
                                    : (x->part > y->part) - (x->part < y->part);
}

static bool is_held_elsewhere(const struct parts *parts, const struct start *start)
{
    const struct start *other = start;
    while (other > parts->starts && other[-1].id == start->id)
        other--;
    for (; other < parts->starts + parts->start_count && other->id == start->id; other++)
        if (other->part != start->part && other->seconds >= start->seconds &&
            parts_counts(&parts->items[other->part]))
            return true;
    return false;
}

static bool is_repeat(const struct parts *parts, size_t index)
{
    for (size_t i = 0; i < parts->start_count; i++)
        if (parts->starts[i].part == index && !is_held_elsewhere(parts, &parts->starts[i]))
            return false;
    return true;
}

/* The target gives way first, and then other merges, as their counts are estimates already. */
static bool sift_starts(struct parts *parts, struct error *error)
{
    for (size_t i = 0; i < parts->count; i++)
        if (!parts->items[i].is_stale && !add_starts(parts, i, error))
            return false;
    if (parts->start_count)
        qsort(parts->starts, parts->start_count, sizeof *parts->starts, by_id_and_latest);
    for (int turn = 0; turn < 3; turn++) {
        for (size_t i = parts->count; i--;) {
            struct part *part = &parts->items[i];
            if (turn == (part->is_target ? 0 : part->merged ? 1 : 2))
                part->is_repeat = is_repeat(parts, i);
        }
    }
    size_t kept = 0;
    for (size_t i = 0; i < parts->start_count; i++)
        if (!kept || parts->starts[kept - 1].id != parts->starts[i].id)
            parts->starts[kept++] = parts->starts[i];
    parts->start_count = kept;
    return true;
}

bool parts_load(struct parts *parts, const struct strings *folders, const char *target,
                struct error *error)
{
    *parts = (struct parts){0};
    for (size_t i = 0; i < folders->count; i++)
        if (!add_folder(parts, folders->items[i], error))
            return false;
    if (target && result_is_in(target))
        add_part(parts, target)->is_target = true;
    if (!parts->count)
        return error_set(error, "no campaign is named");
    for (size_t i = 0; i < parts->count; i++)
        if (!read_part(&parts->items[i], error))
            return false;
    if (!check_alike(parts, error))
        return false;
    qsort(parts->items, parts->count, sizeof *parts->items, by_folder);
    return sift_starts(parts, error);
}

void parts_free(struct parts *parts)
{
    for (size_t i = 0; i < parts->count; i++) {
        free(parts->items[i].folder);
        text_free(&parts->items[i].file);
        text_free(&parts->items[i].starts);
    }
    free(parts->items);
    free(parts->starts);
}

const struct part *parts_first(const struct parts *parts)
{
    const struct part *part = parts->items;
    while (!parts_counts(part))
        part++;
    return part;
}
