#include "campaign/checkpoint.h"

#include "base/clock.h"
#include "diversity/counts_file.h"
#include "store/branches_csv.h"
#include "store/sessions.h"

#include <stdlib.h>
#include <sys/resource.h>

/* In seconds. At first, when the figures change fastest, a period is only the time so far. */
#define STATS_PERIOD 0.25
#define SHORTEST_FILES_PERIOD 0.5 /* later a hundredth of the time so far, up to the next */
#define LONGEST_FILES_PERIOD 30.0

/* Work that grows with the campaign is done less often as it does: these are multiples of what it
 * last took. The workers wait while the census is saved. */
#define TIME_BETWEEN_REFRESHES 100
#define TIME_BETWEEN_SAVES 400

enum { CASES_PER_STEP = 500 }; /* so that a burst of them does not hold up the watchdog */

double records_elapsed(const struct campaign *campaign)
{
    return clock_seconds() - campaign->started;
}

static double seconds_of(struct timeval time)
{
    return (double)time.tv_sec + (double)time.tv_usec * 1e-6;
}

/* Of this process and of the children that it has reaped. */
static double cpu_seconds(void)
{
    struct rusage self;
    struct rusage children;
    getrusage(RUSAGE_SELF, &self);
    getrusage(RUSAGE_CHILDREN, &children);
    return seconds_of(self.ru_utime) + seconds_of(self.ru_stime) + seconds_of(children.ru_utime) +
           seconds_of(children.ru_stime);
}

static void refresh_stats(struct campaign *campaign)
{
    struct stats *stats = &campaign->stats;
    const struct stats *before = &campaign->before;
    double now = records_elapsed(campaign);
    stats->seconds = before->seconds + now;
    stats->cpu_seconds = before->cpu_seconds + cpu_seconds() + crew_cpu_seconds(&campaign->crew) -
                         campaign->cpu_at_start;
    stats->cut = before->cut + campaign->cut;
    stats->failures = campaign->findings.count;
    stats_collect(stats, before, &campaign->search);
    campaign->stats_due = now + MAX(MIN(STATS_PERIOD, now),
                                    TIME_BETWEEN_REFRESHES * (records_elapsed(campaign) - now));
}

static void format_stats(const struct campaign *campaign, struct text *out)
{
    struct text head = {0};
    struct text starts = {0};
    stats_format_head(&campaign->stats, campaign->settings, campaign->build, &head);
    text_append(&starts, text_view(&campaign->earlier_starts).data, campaign->earlier_starts.size);
    starts_add_current(&starts, campaign->start_id, &campaign->stats, &campaign->before,
                       &campaign->findings);
    stats_format_json(&campaign->stats, text_view(&head), &campaign->findings, text_view(&starts),
                      out);
    text_free(&starts);
    text_free(&head);
}

static bool write_stats(struct campaign *campaign)
{
    struct text json = {0};
    struct text row = {0};
    double period =
        MAX(MIN(SHORTEST_FILES_PERIOD, campaign->stats.seconds), campaign->stats.seconds / 100);
    campaign->files_due = records_elapsed(campaign) + MIN(period, LONGEST_FILES_PERIOD);
    campaign->files_due = MAX(campaign->files_due, campaign->stats_due);
    format_stats(campaign, &json);
    if (!workdir_write(&campaign->folder, "stats.json", &json, &campaign->error))
        return false;
    if (!file_exists_in(campaign->folder.path, "timeline.csv"))
        stats_format_heading(&row);
    stats_format_row(&campaign->stats, &row);
    return workdir_append(&campaign->folder, "timeline.csv", &row, &campaign->error);
}

static bool write_census(struct campaign *campaign, double start)
{
    char *path = text_format("%s/census", campaign->folder.path);
    struct draft draft;
    bool done = file_start_draft(&draft, path, &campaign->error);
    if (done) {
        counts_file_write(&campaign->search.counts, &campaign->search.branches, campaign->build,
                          draft.stream);
        trace_counts_release(&campaign->search.counts);
        done = file_finish_draft(&draft, &campaign->error);
        double now = records_elapsed(campaign);
        campaign->counts_due = now + TIME_BETWEEN_SAVES * (now - start);
    }
    free(path);
    return done;
}

/* The two files are then of one moment. */
static bool write_census_and_stats(struct campaign *campaign)
{
    double start = records_elapsed(campaign);
    bool is_held = trace_counts_hold(&campaign->search.counts);
    refresh_stats(campaign);
    bool done = !is_held || write_census(campaign, start);
    trace_counts_release(&campaign->search.counts);
    return done && write_stats(campaign);
}

bool records_write_branches(const struct campaign *campaign, struct error *error)
{
    const struct branches *branches = &campaign->search.branches;
    struct abundances sum = trace_counts_sum(&campaign->search.counts, branches_end(branches));
    struct text csv = {0};
    branches_csv_format(branches, &sum, "", &csv);
    abundances_free(&sum);
    return workdir_write(&campaign->folder, "branches.csv", &csv, error);
}

static bool write_corpus(struct campaign *campaign, size_t most)
{
    const struct settings *settings = campaign->settings;
    return corpus_save(&campaign->search.corpus, settings->out, settings->property->name, most,
                       &campaign->error);
}

static bool exchange_cases(struct campaign *campaign)
{
    return !campaign->settings->shard ||
           exchange_keep(&campaign->exchange, records_elapsed(campaign), &campaign->error);
}

bool records_open(struct campaign *campaign)
{
    campaign->started = clock_seconds();
    campaign->cpu_at_start = cpu_seconds();
    refresh_stats(campaign);
    return !settings_keep_records(campaign->settings) ||
           ((campaign->search.is_resumed || write_census_and_stats(campaign)) &&
            exchange_cases(campaign));
}

bool records_keep(struct campaign *campaign)
{
    if (!settings_keep_records(campaign->settings))
        return true;
    if (!write_corpus(campaign, CASES_PER_STEP) || !exchange_cases(campaign))
        return false;
    double now = records_elapsed(campaign);
    if (now >= campaign->files_due && now >= campaign->counts_due)
        return write_census_and_stats(campaign);
    if (now >= campaign->stats_due || now >= campaign->files_due)
        refresh_stats(campaign);
    return now < campaign->files_due || write_stats(campaign);
}

bool records_close(struct campaign *campaign)
{
    bool keeps = settings_keep_records(campaign->settings);
    bool done = !keeps || write_corpus(campaign, SIZE_MAX);
    refresh_stats(campaign);
    return !keeps || (done && write_census_and_stats(campaign) &&
                      (!campaign->settings->shard ||
                       exchange_publish(&campaign->exchange, &campaign->error)));
}
