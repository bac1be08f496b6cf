#include "campaign/campaign.h"

#include "base/clock.h"
#include "base/units.h"
#include "campaign/branchlist.h"
#include "campaign/host.h"

#include <math.h>
#include <sys/resource.h>

/* In seconds. */
#define STATS_PERIOD 0.25
#define SHORTEST_FILES_PERIOD 0.5 /* later a hundredth of the time so far, up to the next */
#define LONGEST_FILES_PERIOD 30.0
#define TIME_TO_FINISH_CASE 0.25 /* after an interruption */

/* Workers that die between cases this often in a row would do so for ever. */
enum { MAX_FRUITLESS_STARTS = 5 };

static double elapsed(const struct campaign *campaign)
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
    stats->seconds = elapsed(campaign);
    stats->cpu_seconds =
        cpu_seconds() + worker_cpu_seconds(&campaign->searcher.worker) - campaign->cpu_before;
    stats->failures = campaign->findings.count;
    stats_collect(stats, &campaign->searcher);
    campaign->stats_due = stats->seconds + STATS_PERIOD;
}

static bool write_stats(struct campaign *campaign)
{
    struct text json = {0};
    struct text row = {0};
    double period = MAX(SHORTEST_FILES_PERIOD, campaign->stats.seconds / 100);
    campaign->files_due = campaign->stats.seconds + MIN(period, LONGEST_FILES_PERIOD);
    stats_format_json(&campaign->stats, campaign->settings, campaign->build, &campaign->findings,
                      &json);
    if (!folder_write(&campaign->folder, "stats.json", &json, &campaign->error))
        return false;
    stats_format_row(&campaign->stats, &row);
    return folder_append(&campaign->folder, "timeline.csv", &row, &campaign->error);
}

static bool write_branches(struct campaign *campaign)
{
    const struct branches *branches = &campaign->search.branches;
    struct abundances sum = census_sum(&campaign->searcher.tally, 1, branches_end(branches));
    struct text csv = {0};
    branchlist_format(branches, &sum, &csv);
    abundances_free(&sum);
    return folder_write(&campaign->folder, "branches.csv", &csv, &campaign->error);
}

static bool save_corpus(struct campaign *campaign)
{
    const struct settings *settings = campaign->settings;
    return corpus_save(&campaign->search.corpus, settings->out, settings->property->name,
                       &campaign->error);
}

static bool open_folder(struct campaign *campaign)
{
    const struct settings *settings = campaign->settings;
    struct text heading = {0};
    if (!folder_open(&campaign->folder, settings->out, settings->property->name, &campaign->error))
        return false;
    stats_format_heading(&heading);
    return folder_write(&campaign->folder, "timeline.csv", &heading, &campaign->error);
}

bool campaign_open(struct campaign *campaign, const struct settings *settings)
{
    *campaign = (struct campaign){.settings = settings, .folder.lock = -1, .broken = true};
    if ((!settings->is_test && !open_folder(campaign)) ||
        !seeds_load(&campaign->seeds, settings, &campaign->error))
        return false;
    search_init(&campaign->search, &campaign->shared, settings, &campaign->seeds);
    /* A second start with one seed must not repeat the first. */
    searcher_init(&campaign->searcher, &campaign->search, 0,
                  settings->seed + rng_mix(rng_mix(campaign->folder.earlier_starts)));
    findings_init(&campaign->findings, &campaign->shared, settings,
                  campaign->searcher.worker.c.record.capacity);
    campaign->build = module_build();
    campaign->started = clock_seconds();
    campaign->cpu_before = cpu_seconds();
    refresh_stats(campaign);
    campaign->broken = !settings->is_test && !write_stats(campaign);
    return !campaign->broken;
}

static bool take_failure(struct campaign *campaign)
{
    const struct worker *worker = &campaign->searcher.worker;
    const struct progress *progress = campaign->searcher.progress;
    size_t known = campaign->findings.count;
    campaign->stats.cut += progress->in_run && worker->limit != LIMIT_NONE;
    campaign->over |= campaign->settings->stop_on_failure;
    if (!findings_add(&campaign->findings, worker, elapsed(campaign), progress->runs,
                      &campaign->error))
        return false;
    if (campaign->findings.count > known)
        campaign->files_due = 0;
    return true;
}

/* Deals with a worker that has ended. */
static bool bury(struct campaign *campaign)
{
    struct searcher *searcher = &campaign->searcher;
    struct progress *progress = searcher->progress;
    census_recover(&searcher->tally, branches_end(&campaign->search.branches));
    enum ending ending = failure_ending(&searcher->worker, &campaign->error);
    bool ran_cases = searcher->worker.slot->case_number > 2 * (uint64_t)MAX_FRUITLESS_STARTS;
    campaign->fruitless_starts =
        ending == ENDING_IN_ENGINE && !ran_cases ? campaign->fruitless_starts + 1 : 0;
    campaign->over = ending == ENDING_DONE || campaign->search.orders->stop;
    switch (ending) {
    case ENDING_FAILURE:
        return take_failure(campaign);
    case ENDING_STOPPED:
        campaign->stats.cut += progress->in_run;
        return true;
    case ENDING_INVALID:
        progress->invalid += progress->in_run;
        progress->over_budget +=
            progress->in_run && searcher->worker.c.record.state->verdict == VERDICT_OVER_BUDGET;
        return true;
    case ENDING_IN_ENGINE:
        campaign->engine_deaths++;
        return campaign->fruitless_starts < MAX_FRUITLESS_STARTS;
    default:
        return ending == ENDING_DONE;
    }
}

/* When the time is up, the current case may still run to its timeout, as it could be a hang. An
 * interruption does not wait for that. */
static void apply_deadlines(struct campaign *campaign)
{
    const struct settings *settings = campaign->settings;
    struct orders *orders = campaign->search.orders;
    double now = elapsed(campaign);
    bool has_begun = !settings->is_test || campaign->searcher.progress->runs > 0;
    if (host_interrupted() && campaign->interrupted_at == 0)
        campaign->interrupted_at = now;
    if (host_interrupted() || (now >= settings->time && has_begun))
        orders->stop = true;
    bool is_in_setup = campaign->searcher.worker.slot->phase == PHASE_SETUP;
    if (orders->stop && is_in_setup)
        worker_stop(&campaign->searcher.worker);
    if (host_interrupted() && now > campaign->interrupted_at + TIME_TO_FINISH_CASE)
        worker_stop(&campaign->searcher.worker);
}

static bool supervise(struct campaign *campaign)
{
    struct worker *worker = &campaign->searcher.worker;
    if (!worker->pid && !worker_start(worker, search_run, &campaign->searcher, &campaign->error))
        return false;
    double left = campaign->settings->time - elapsed(campaign);
    worker_poll(worker, left > 0 ? left : INFINITY);
    apply_deadlines(campaign);
    if (!worker->pid && !bury(campaign))
        return false;
    if (branches_overflowed(&campaign->search.branches))
        return error_set(
            &campaign->error,
            "the subject has more than %s counters or %d instrumented objects; compile "
            "the parts that are not under test with a plain compiler",
            units_count(BRANCH_LIMIT).text, MODULE_LIMIT);
    return true;
}

static bool keep_records(struct campaign *campaign)
{
    if (campaign->settings->is_test || campaign->over)
        return true;
    if (!save_corpus(campaign))
        return false;
    double now = elapsed(campaign);
    if (now >= campaign->stats_due || now >= campaign->files_due)
        refresh_stats(campaign);
    return now < campaign->files_due || write_stats(campaign);
}

bool campaign_step(struct campaign *campaign)
{
    campaign->broken = !supervise(campaign) || !keep_records(campaign);
    return !campaign->broken && !campaign->over;
}

static void explain_no_valid_case(struct campaign *campaign)
{
    const struct stats *stats = &campaign->stats;
    const struct rejection *rejections = campaign->searcher.progress->rejections;
    const struct rejection *worst = rejections;
    for (size_t i = 0; i < MAX_REJECTIONS; i++)
        worst = rejections[i].count > worst->count ? &rejections[i] : worst;
    struct error *error = &campaign->error;
    if (stats->over_budget > worst->count)
        error_set(error,
                  "%s of them drew more than %s choices. Raise --max-choices, or generate less.",
                  units_count(stats->over_budget).text,
                  units_count(campaign->settings->max_choices).text);
    else
        error_set(error, "%s of them were rejected where %.*s. Generate cases that meet this.",
                  units_count(worst->count).text, (int)sizeof worst->text - 1, worst->text);
    error_set(error, "property %s: none of %s runs was valid, so nothing was tested. %s",
              campaign->settings->property->name, units_count(stats->runs).text, error->message);
}

enum status campaign_finish(struct campaign *campaign)
{
    bool is_test = campaign->settings->is_test;
    struct error first = campaign->error;
    worker_stop(&campaign->searcher.worker);
    census_recover(&campaign->searcher.tally, branches_end(&campaign->search.branches));
    bool saved = is_test || save_corpus(campaign);
    refresh_stats(campaign);
    saved = is_test || (saved && write_stats(campaign) && write_branches(campaign));
    if (campaign->broken)
        campaign->error = first;
    if (campaign->broken || !saved)
        return STATUS_ERROR;
    if (campaign->findings.count)
        return STATUS_FAILED;
    if (!campaign->stats.runs && campaign->searcher.worker.slot->phase == PHASE_SETUP &&
        !host_interrupted()) {
        error_set(&campaign->error, "the time was up before BD_SETUP ended, so nothing was tested");
        return STATUS_ERROR;
    }
    if (campaign->stats.valid || !campaign->stats.invalid)
        return STATUS_PASSED;
    explain_no_valid_case(campaign);
    return STATUS_ERROR;
}

void campaign_close(struct campaign *campaign)
{
    worker_free(&campaign->searcher.worker);
    findings_free(&campaign->findings);
    seeds_free(&campaign->seeds);
    shared_free(&campaign->shared);
    folder_close(&campaign->folder);
}
