#include "store/sessions.h"

#include "base/json.h"

#include <inttypes.h>

struct session *sessions_add(struct sessions *sessions, uint64_t id)
{
    APPEND(sessions->items, sessions->count, (struct session){id});
    return &sessions->items[sessions->count - 1];
}

void sessions_free(struct sessions *sessions)
{
    for (size_t i = 0; i < sessions->count; i++)
        free(sessions->items[i].sightings);
    free(sessions->items);
}

static void add_sighting(struct session *session, struct view id, uint64_t count)
{
    session->sightings =
        memory_grow(session->sightings, session->sighting_count, sizeof *session->sightings);
    struct sighting *sighting = &session->sightings[session->sighting_count++];
    snprintf(sighting->id, sizeof sighting->id, "%.*s", VIEW_BRIEFLY(id));
    sighting->count = count;
}

void session_update(struct session *session, const struct stats *stats, const struct stats *before,
                    const struct findings *findings)
{
    session->totals = *stats;
    stats_add_totals(&session->totals, before, -1);
    session->sighting_count = 0;
    for (size_t i = 0; i < findings->count; i++) {
        const struct finding *each = &findings->items[i];
        if (each->count > each->earlier_count)
            add_sighting(session, view_of(each->failure.id), each->count - each->earlier_count);
    }
}

bool sessions_parse(struct sessions *sessions, struct view json, struct error *error)
{
    for (struct view item; json_next(&json, &item);) {
        struct session *session = sessions_add(sessions, 0);
        if (!view_to_number(json_unquoted(json_member(item, "id")), 16, &session->id) ||
            !stats_parse(&session->totals, item, STAT_TOTAL, error))
            return error_set(error, "start %zu has no proper id or totals", sessions->count);
        uint64_t count = 0;
        for (struct view rest = json_member(item, "failures"), id, value;
             json_next_member(&rest, &id, &value);)
            if (view_to_number(value, 10, &count))
                add_sighting(session, id, count);
    }
    return true;
}

void sessions_format(const struct sessions *sessions, struct text *out)
{
    for (size_t i = 0; i < sessions->count; i++) {
        const struct session *session = &sessions->items[i];
        text_printf(out, "%s\n    {\"id\": \"%016" PRIx64 "\"", i ? "," : "[", session->id);
        stats_format(&session->totals, STAT_TOTAL, ", ", out);
        text_puts(out, ", \"failures\": {");
        for (size_t n = 0; n < session->sighting_count; n++) {
            text_puts(out, n ? ", " : "");
            text_json(out, session->sightings[n].id);
            text_printf(out, ": %" PRIu64, session->sightings[n].count);
        }
        text_puts(out, "}}");
    }
    text_puts(out, "\n  ]");
}
