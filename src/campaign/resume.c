#include "campaign/resume.h"

#include "diversity/counts_file.h"
#include "store/workdir.h"

/* The error says why not, in a sentence. */
static bool can_go_on(struct saved_state *saved, const char *folder, struct view stats,
                      uint64_t build, struct error *why_not)
{
    bool is_parsed = stats_file_parse(&saved->file, folder, stats, why_not);
    const char *missing = file_exists_in(folder, WORKDIR_STATS) ? WORKDIR_COUNTS : WORKDIR_STATS;
    if (!file_exists_in(folder, missing))
        return error_set(why_not, "%s/%s is missing", folder, missing);
    return is_parsed && (counts_file_check(text_view(&saved->counts), build, why_not) ||
                         error_set(why_not, "%s/" WORKDIR_COUNTS " %s", folder, why_not->message));
}

static bool start_afresh(const char *folder, const char *reason, struct error *error)
{
    AUTO_FREE char *place = workdir_set_figures_aside(folder, error);
    if (!place)
        return false;
    warning_print("%s, so counting starts afresh. The old figures are now in %s; the corpus and "
                  "the failures are taken up.",
                  reason, place);
    return true;
}

static bool start_new_build(struct builds *builds, const char *folder, struct error *error)
{
    AUTO_FREE char *place = builds_set_figures_aside(builds, folder, error);
    return place;
}

static bool check_property(const char *folder, const char *owner, const char *property,
                           struct error *error)
{
    return !*owner || strcmp(owner, property) == 0 ||
           error_set(error, "%s holds a campaign of the property '%s'; give '%s' its own --out",
                     folder, owner, property);
}

bool resume_load(struct saved_state *saved, struct builds *builds, const char *folder,
                 const char *property, uint64_t build, struct error *error)
{
    AUTO_FREE char *stats_path = workdir_path(folder, WORKDIR_STATS);
    AUTO_FREE char *counts_path = workdir_path(folder, WORKDIR_COUNTS);
    bool has_stats = file_exists(stats_path);
    bool has_counts = file_exists(counts_path);
    CLEANUP(text_free) struct text stats = {0};
    struct error why_not;
    *saved = (struct saved_state){0};
    bool done =
        builds_read(builds, folder, error) &&
        (!has_stats || file_read_text(stats_path, STATS_MAX_FILE, &stats, error)) &&
        (!has_counts || file_read(counts_path, COUNTS_FILE_MAX_SIZE, &saved->counts, error));
    if (done && (has_stats || has_counts)) {
        saved->exists = can_go_on(saved, folder, text_view(&stats), build, &why_not);
        struct view counts = text_view(&saved->counts);
        bool is_rebuilt = !saved->exists && saved->file.sessions.count &&
                          counts_file_is_of(counts, saved->file.build) &&
                          !counts_file_check(counts, build, &(struct error){0});
        done = check_property(folder, saved->file.property, property, error) &&
               (saved->exists || (is_rebuilt ? start_new_build(builds, folder, error)
                                             : start_afresh(folder, why_not.message, error)));
    }
    if (!saved->exists)
        saved_state_free(saved);
    return done;
}

void saved_state_free(struct saved_state *saved)
{
    stats_file_free(&saved->file);
    text_free(&saved->counts);
}
