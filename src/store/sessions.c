#include "store/sessions.h"

#include "base/hash.h"
#include "base/json.h"

#include <inttypes.h>

void starts_add(struct text *list, struct view item)
{
    text_puts(list, list->size ? ",\n    " : "\n    ");
    text_append(list, item.data, item.size);
}

static void begin_item(struct text *list, uint64_t id, const struct stats *stats,
                       const struct stats *before)
{
    starts_add(list, view_of("{"));
    text_printf(list, "\"id\": \"%016" PRIx64 "\"", id);
    stats_format_growth(stats, before, list);
    text_puts(list, ", \"failures\": {");
}

static void add_sightings(struct text *list, const struct finding *finding)
{
    if (finding->count > finding->earlier_count)
        text_printf(list, "%s\"%s\": %" PRIu64, list->data[list->size - 1] == '{' ? "" : ", ",
                    finding->failure.id, finding->count - finding->earlier_count);
}

void starts_add_current(struct text *list, uint64_t id, const struct stats *stats,
                        const struct stats *before, const struct findings *findings)
{
    begin_item(list, id, stats, before);
    for (size_t i = 0; i < findings->count; i++)
        add_sightings(list, &findings->items[i]);
    text_puts(list, "}}");
}

void starts_recall(struct text *list, struct view json)
{
    size_t before = list->size;
    struct view item;
    for (struct view rest = json_member(json, "starts"); json_next(&rest, &item);)
        starts_add(list, item);
    if (list->size > before)
        return;
    struct stats totals = {0};
    struct finding finding;
    stats_add_totals(&totals, json);
    begin_item(list, hash_bytes(json.data, json.size, 0), &totals, &(struct stats){0});
    for (struct view rest = json_member(json, "failures"); json_next(&rest, &item);)
        if (stats_parse_finding(item, &finding))
            add_sightings(list, &finding);
    text_puts(list, "}}");
}
