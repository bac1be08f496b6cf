#include "store/builds.h"

#include "base/json.h"
#include "store/workdir.h"

#include <inttypes.h>
#include <math.h>

enum { BUILDS_FORMAT = 1, LARGEST_FILE = 16 << 20 };

void builds_free(struct builds *builds)
{
    free(builds->items);
    *builds = (struct builds){0};
}

static void add_effort(struct effort *total, struct effort part, double factor)
{
    total->sessions = fmax(total->sessions + factor * part.sessions, 0);
    total->runs = fmax(total->runs + factor * part.runs, 0);
    total->seconds = fmax(total->seconds + factor * part.seconds, 0);
}

/* A merge's sessions have no order. */
static bool goes_on(const struct build *last, const struct stats_file *file)
{
    return last->hash == file->build &&
           (file->merged || last->first_session == file->sessions.items[0].id);
}

void builds_note(struct builds *builds, const struct stats_file *file, time_t time)
{
    const struct stats *stats = &file->stats;
    struct label date = units_date(time);
    if (!builds->count || !goes_on(&builds->items[builds->count - 1], file))
        APPEND(builds->items, builds->count,
               (struct build){file->build, file->sessions.items[0].id,
                              units_date(time - (time_t)fmin(stats->seconds, (double)time))});
    struct build *last = &builds->items[builds->count - 1];
    struct effort effort = {(double)file->sessions.count, stats->runs, stats->seconds};
    if (effort.sessions != last->effort.sessions || effort.runs != last->effort.runs)
        last->ended = date;
    add_effort(&builds->total, last->effort, -1);
    add_effort(&builds->total, last->effort = effort, 1);
    last->covered = stats->b0 + fmax(stats->saved_only_branches, 0);
    last->branches = fmax(stats->branches_total, 0);
    last->b1 = stats->b1;
    last->corpus = fmax(stats->corpus, 0);
    last->findings = (double)file->findings.count;
}

/* ---- Reading ---- */

static struct effort parse_effort(struct view json)
{
    return (struct effort){json_number_in(json, "sessions"), json_number_in(json, "runs"),
                           json_number_in(json, "seconds")};
}

void builds_parse(struct builds *builds, struct view json)
{
    builds->total = parse_effort(json);
    builds->set_aside = json_count_in(json, "set_aside");
    for (struct view rest = json_member(json, "builds"), item; json_next(&rest, &item);) {
        struct build build = {.started = json_label_in(item, "started"),
                              json_label_in(item, "ended"),
                              parse_effort(item),
                              json_number_in(item, "covered"),
                              json_number_in(item, "branches_total"),
                              json_number_in(item, "b1"),
                              json_number_in(item, "corpus"),
                              json_number_in(item, "failures")};
        view_to_number(json_unquoted(json_member(item, "build")), 16, &build.hash);
        view_to_number(json_unquoted(json_member(item, "first_session")), 16, &build.first_session);
        APPEND(builds->items, builds->count, build);
    }
}

static void note_folder(struct builds *builds, const char *folder)
{
    CLEANUP(stats_file_free) struct stats_file file;
    AUTO_FREE char *path = workdir_path(folder, WORKDIR_STATS);
    if (stats_file_read(&file, folder, &(struct error){0}))
        builds_note(builds, &file, file_time(path));
}

bool builds_read(struct builds *builds, const char *folder, struct error *error)
{
    AUTO_FREE char *path = workdir_path(folder, WORKDIR_HISTORY);
    CLEANUP(text_free) struct text text = {0};
    *builds = (struct builds){0};
    bool is_read = file_is_regular(path) && file_read_text(path, LARGEST_FILE, &text, error);
    struct view json = is_read ? json_root(text_view(&text), &(size_t){0}) : view_of("");
    if (json_count_in(json, "format") > BUILDS_FORMAT)
        return error_set(error, "%s is in a newer format than this bediv reads", path);
    builds_parse(builds, json);
    builds->is_damaged = file_size(path) && !json_member(json, "builds").size;
    for (unsigned n = 1, end = builds->count ? 0 : workdir_count_earlier(folder); n <= end; n++) {
        AUTO_FREE char *earlier = text_format("%s/" WORKDIR_EARLIER "/%u", folder, n);
        note_folder(builds, earlier);
    }
    note_folder(builds, folder);
    return true;
}

/* ---- Writing ---- */

static void format_effort(struct effort effort, const char *separator, struct text *out)
{
    text_printf(out, "%s\"sessions\": %.0f%s\"runs\": %.0f%s\"seconds\": %.3f", separator,
                effort.sessions, separator, effort.runs, separator, effort.seconds);
}

void builds_format(const struct builds *builds, const char *separator, struct text *out)
{
    format_effort(builds->total, separator, out);
    text_printf(out, "%s\"builds\": [", separator);
    for (size_t first = builds->count - MIN(builds->count, BUILDS_KEPT), i = first;
         i < builds->count; i++) {
        const struct build *build = &builds->items[i];
        text_printf(out,
                    "%s\n    {\"build\": \"%016" PRIx64 "\", \"first_session\": \"%016" PRIx64 "\"",
                    i > first ? "," : "", build->hash, build->first_session);
        json_put_string(out, ", ", "started", build->started.text);
        json_put_string(out, ", ", "ended", build->ended.text);
        format_effort(build->effort, ", ", out);
        text_printf(
            out,
            ", \"covered\": %.0f, \"branches_total\": %.0f, \"b1\": %.1f, \"corpus\": %.0f, "
            "\"failures\": %.0f}",
            build->covered, build->branches, build->b1, build->corpus, build->findings);
    }
    text_puts(out, "]");
}

static bool keep_damaged_file(const char *folder, struct error *error)
{
    AUTO_FREE char *path = workdir_path(folder, WORKDIR_HISTORY);
    AUTO_FREE char *copy = file_first_unused(folder, "history-", ".damaged", &(unsigned){0});
    warning_print("%s is damaged, so the history starts from what the folder has. It is now %s.",
                  path, copy);
    return file_copy(path, copy, error);
}

bool builds_write(struct builds *builds, const char *folder, struct error *error)
{
    if (builds->is_damaged && !keep_damaged_file(folder, error))
        return false;
    builds->is_damaged = false;
    struct text out = {0};
    text_printf(&out, "{\n  \"format\": %d,\n  \"set_aside\": %" PRIu64, BUILDS_FORMAT,
                builds->set_aside);
    builds_format(builds, ",\n  ", &out);
    text_puts(&out, "\n}\n");
    return workdir_write(folder, WORKDIR_HISTORY, &out, error);
}

/* The history is saved before anything goes, so a kill loses none of it. */
char *builds_set_figures_aside(struct builds *builds, const char *folder, struct error *error)
{
    uint64_t replaced = builds->set_aside;
    builds->set_aside = 0;
    if (!builds_write(builds, folder, error))
        return NULL;
    if (replaced)
        workdir_remove_earlier(folder, replaced);
    builds->set_aside = workdir_count_earlier(folder) + 1;
    char *place = workdir_set_figures_aside(folder, error);
    if (!place || builds_write(builds, folder, error))
        return place;
    free(place);
    return NULL;
}
