#include "campaign/resume.h"

#include "base/file.h"
#include "base/json.h"
#include "diversity/counts_file.h"
#include "generators/spec.h"
#include "store/sessions.h"

#include <limits.h>
#include <stdlib.h>

/* A file of the folder. */
struct stored {
    char *path;
    bool exists;
    struct text contents;
};

static bool load(struct stored *file, const struct workdir *folder, const char *name, size_t limit,
                 struct error *error)
{
    *file = (struct stored){text_format("%s/%s", folder->path, name)};
    file->exists = file_exists(file->path);
    text_puts(&file->contents, "");
    return !file->exists || file_read(file->path, limit, &file->contents, error);
}

static struct view bytes_of(const struct stored *file)
{
    return (struct view){file->contents.data, file->contents.size};
}

static void unload(struct stored *file)
{
    free(file->path);
    text_free(&file->contents);
}

bool resume_check_owner(const struct workdir *folder, const char *property, struct error *error)
{
    struct stored stats;
    bool is_ours = load(&stats, folder, "stats.json", STATS_MAX_FILE, error);
    struct view owner = json_unquoted(json_member(json_root(bytes_of(&stats)), "property"));
    if (is_ours && owner.size && !view_is(owner, property))
        is_ours =
            error_set(error, "%s holds a campaign of the property '%.*s'; give '%s' its own --out",
                      folder->path, VIEW_BRIEFLY(owner), property);
    unload(&stats);
    return is_ours;
}

/* The error is a sentence. */
static bool can_go_on(struct campaign *campaign, const struct stored *stats,
                      const struct stored *census, struct error *why_not)
{
    if (!stats->exists || !census->exists)
        return error_set(why_not, "%s is missing", (stats->exists ? census : stats)->path);
    if (!stats_parse(&campaign->before, json_root(bytes_of(stats)), why_not))
        return error_set(why_not, "%s %s", stats->path, why_not->message);
    return counts_file_check(bytes_of(census), campaign->build, why_not) ||
           error_set(why_not, "%s %s", census->path, why_not->message);
}

static void warn_of_other_generator(const struct settings *settings, struct view json)
{
    struct view before = json_member(json, "generator");
    struct text now = {0};
    text_json(&now, settings->spec->name);
    if (view_starts_with(before, "\"") && !view_equals(before, text_view(&now)))
        warning_print("the last start had the generator %.*s, and this one has %s. The saved cases "
                      "keep their own.",
                      (int)MIN(before.size, PATH_MAX), before.data, now.data);
    text_free(&now);
}

static void go_on(struct campaign *campaign, const struct stored *stats,
                  const struct stored *census)
{
    struct view json = json_root(bytes_of(stats));
    struct view strategy = json_unquoted(json_member(json, "strategy"));
    campaign->before.is_mixed =
        campaign->before.runs && !view_is(strategy, campaign->settings->strategy->name);
    warn_of_other_generator(campaign->settings, json);
    campaign->search.is_resumed = true;
    campaign->search.earlier_runs = campaign->before.runs;
    campaign->search.progress[0]->discoveries =
        risk_recall(campaign->before.risk, campaign->before.discoveries, campaign->before.runs);
    stats_recall_findings(json, &campaign->findings);
    starts_recall(&campaign->earlier_starts, json);
    counts_file_restore(bytes_of(census), campaign->build, &campaign->crew.posts->searcher.tally,
                        &campaign->search.branches, &(struct error){0});
}

static bool start_afresh(struct campaign *campaign, const char *reason)
{
    campaign->before = (struct stats){0};
    char *place = workdir_set_figures_aside(&campaign->folder, &campaign->error);
    if (place)
        warning_print(
            "%s, so counting starts afresh. The old figures are now in %s; the corpus and "
            "the failures are taken up.",
            reason, place);
    bool done = place;
    free(place);
    return done;
}

bool resume(struct campaign *campaign)
{
    struct stored stats = {0};
    struct stored census = {0};
    struct error why_not;
    bool done = load(&stats, &campaign->folder, "stats.json", STATS_MAX_FILE, &campaign->error) &&
                load(&census, &campaign->folder, "census", COUNTS_FILE_MAX_SIZE, &campaign->error);
    if (done && can_go_on(campaign, &stats, &census, &why_not))
        go_on(campaign, &stats, &census);
    else if (done && (stats.exists || census.exists))
        done = start_afresh(campaign, why_not.message);
    unload(&census);
    unload(&stats);
    return done;
}
