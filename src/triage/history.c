#include "triage/history.h"

#include "base/json.h"
#include "triage/report.h"

#include <inttypes.h>

enum { HISTORY_FORMAT = 1, LARGEST_HISTORY = 1 << 20 };

const char *finding_state_name(enum finding_state state)
{
    static const char *const names[FINDING_STATE_COUNT] = {"new", "back", "known", "fixed",
                                                           "stale"};
    return names[state];
}

/* ---- Reading ---- */

/* The cause may have several lines, so it ends at whichever of the later parts comes first. */
void history_read_cause(struct finding *finding)
{
    static const char *const later[] = {"\nshrunk: in ", "\nvaried: all ", "\nwarning: this case ",
                                        "\nstack:\n",    "\ninput (",      "\ndraws:\n",
                                        "\nnotes:\n",    "\narguments:\n", "\nlast output:\n",
                                        "\nreplay:\n"};
    AUTO_FREE char *path = text_format("%s/" FINDING_REPORT, finding->folder);
    CLEANUP(text_free) struct text report = {0};
    file_read(path, REPORT_MAX_FILE, &report, &(struct error){0});
    char *cause = report.size ? strstr(report.data, "\ncause: ") : NULL;
    if (!cause)
        return;
    for (size_t i = 0; i < LENGTH(later); i++)
        for (char *end; (end = strstr(cause, later[i]));)
            *end = '\0';
    char *last = strrchr(cause, '\n');
    bool has_place = view_starts_with(view_of(last), "\nplace: ");
    if (has_place)
        *last = '\0';
    finding_set_cause(finding, view_of(cause + strlen("\ncause: ")),
                      view_of(has_place ? last + strlen("\nplace: ") : ""));
}

bool history_parse(struct finding *finding, struct view json)
{
    struct finding_history *history = &finding->history;
    *history = (struct finding_history){
        FINDING_STATE_COUNT, json_label_in(json, "first_seen"), json_label_in(json, "last_seen"),
        json_label_in(json, "fixed"), json_label_in(json, "checked")};
    for (enum finding_state state = 0; state < FINDING_STATE_COUNT; state++)
        if (view_is(json_unquoted(json_member(json, "state")), finding_state_name(state)))
            history->state = state;
    history->count = json_count_in(json, "count");
    history->returns = json_count_in(json, "returns");
    view_to_number(json_unquoted(json_member(json, "first_build")), 16, &history->first_build);
    view_to_number(json_unquoted(json_member(json, "last_build")), 16, &history->last_build);
    finding->reproducible = !view_is(json_member(json, "reproducible"), "false");
    AUTO_FREE char *cause = json_string(json_member(json, "cause"));
    AUTO_FREE char *place = json_string(json_member(json, "place"));
    finding_set_cause(finding, view_of(cause), view_of(place));
    return history->state < FINDING_STATE_COUNT && json_count_in(json, "format") == HISTORY_FORMAT;
}

static struct label date_of(const struct finding *finding, const char *name)
{
    AUTO_FREE char *path = text_format("%s/%s", finding->folder, name);
    return units_date(file_time(file_exists(path) ? path : finding->folder));
}

static void read_one(struct finding *finding)
{
    AUTO_FREE char *path = text_format("%s/" FINDING_HISTORY, finding->folder);
    CLEANUP(text_free) struct text text = {0};
    if (file_read_text(path, LARGEST_HISTORY, &text, &(struct error){0}) &&
        history_parse(finding, json_root(text_view(&text), &(size_t){0})))
        return;
    struct label last = date_of(finding, FINDING_REPORT);
    finding->history = (struct finding_history){FINDING_KNOWN, date_of(finding, FINDING_ORIGINAL),
                                                last, .checked = last, .count = 1};
    finding->reproducible = true;
    history_read_cause(finding);
}

static bool is_before(struct label date, struct label other)
{
    return strcmp(date.text, other.text) < 0;
}

/* Of two checks in one second, the one that saw it counts, unless the other knows of that sighting.
 */
static bool is_checked_later(const struct finding *one, const struct finding *other)
{
    if (strcmp(one->history.checked.text, other->history.checked.text) != 0)
        return is_before(other->history.checked, one->history.checked);
    return finding_is_open(one) != finding_is_open(other) &&
           finding_is_open(one) == (one->history.last_build != other->history.last_build);
}

/* The later check decides the state. But what one shard has had before is not new to the campaign.
 */
static void join(struct finding *own, struct finding *other)
{
    if (is_checked_later(other, own)) {
        struct finding earlier = *own;
        *own = *other;
        *other = earlier;
    }
    struct finding_history *joined = &own->history;
    const struct finding_history *added = &other->history;
    if (joined->state == FINDING_NEW && added->state != FINDING_NEW)
        joined->state = added->state == FINDING_KNOWN || added->state == FINDING_STALE
                            ? FINDING_KNOWN
                            : FINDING_BACK;
    if (is_before(added->first_seen, joined->first_seen)) {
        joined->first_seen = added->first_seen;
        joined->first_build = added->first_build;
    }
    if (is_before(joined->last_seen, added->last_seen)) {
        joined->last_seen = added->last_seen;
        joined->last_build = added->last_build;
    }
    joined->count = MAX(joined->count, added->count);
    joined->returns = MAX(joined->returns, added->returns);
}

static void add(struct findings *findings, const char *parent, const char *id)
{
    struct finding *own = findings_get(findings, id);
    CLEANUP(findings_free) struct findings other = {0};
    read_one(findings_append(own ? &other : findings, id, parent));
    if (own)
        join(own, other.items);
}

bool history_load(struct findings *findings, const char *parent, struct error *error)
{
    CLEANUP(strings_free) struct strings folders = {0};
    bool done = file_list(parent, "", &folders, error);
    for (size_t i = 0; i < folders.count; i++) {
        const char *folder = folders.items[i];
        if (strlen(file_name(folder)) < FAILURE_ID_SIZE &&
            file_exists_in(folder, finding_case_name(folder)))
            add(findings, parent, file_name(folder));
    }
    return done;
}

void history_mark_listed(struct findings *findings, const struct strings *known)
{
    for (size_t i = 0; i < findings->count; i++) {
        struct finding *finding = &findings->items[i];
        finding->is_listed = strings_have(known, finding->failure.id);
        if (finding->is_listed && finding->history.state == FINDING_NEW)
            finding->history.state = FINDING_KNOWN;
    }
}

/* ---- Writing ---- */

void history_format(const struct finding *finding, const char *separator, struct text *out)
{
    const struct finding_history *history = &finding->history;
    CLEANUP(text_free) struct text cause = {0};
    text_show(&cause, finding->failure.cause.data, finding->failure.cause.size);
    const char *const members[][2] = {{"state", finding_state_name(history->state)},
                                      {"first_seen", history->first_seen.text},
                                      {"last_seen", history->last_seen.text},
                                      {"fixed", history->fixed.text},
                                      {"checked", history->checked.text},
                                      {"cause", text_view(&cause).data},
                                      {"place", finding->failure.place}};
    for (size_t i = 0; i < LENGTH(members); i++)
        json_put_string(out, separator, members[i][0], members[i][1]);
    text_printf(out, "%s\"first_build\": \"%016" PRIx64 "\"", separator, history->first_build);
    text_printf(out, "%s\"last_build\": \"%016" PRIx64 "\"", separator, history->last_build);
    text_printf(out, "%s\"count\": %" PRIu64, separator, history->count);
    text_printf(out, "%s\"returns\": %" PRIu64, separator, history->returns);
    text_printf(out, "%s\"reproducible\": %s", separator, finding->reproducible ? "true" : "false");
}

bool history_save(const struct finding *finding, const char *folder, struct error *error)
{
    CLEANUP(text_free) struct text out = {0};
    text_printf(&out, "{\n  \"format\": %d", HISTORY_FORMAT);
    history_format(finding, ",\n  ", &out);
    text_puts(&out, "\n}\n");
    AUTO_FREE char *path = text_format("%s/" FINDING_HISTORY, folder);
    return file_write(path, out.data, out.size, error);
}
