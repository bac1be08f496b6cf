#include "campaign/campaign.h"

#include "base/units.h"
#include "campaign/host.h"
#include "campaign/imports.h"
#include "campaign/records.h"
#include "campaign/resume.h"

#include <math.h>

/* In seconds. */
#define SHORTEST_WAIT 0.001
#define TIME_TO_FINISH_CASE 0.25 /* after an interruption */

/* Workers that die between cases this often in a row would do so for ever. */
enum { MAX_FRUITLESS_STARTS = 5 };

static bool open_folder(struct campaign *campaign)
{
    const struct settings *settings = campaign->settings;
    return folder_open(&campaign->folder, settings->out, &campaign->error) &&
           resume_check_owner(&campaign->folder, settings->property->name, &campaign->error);
}

/* A later start with the same seed must not repeat an earlier one. */
static uint64_t seed_of(const struct campaign *campaign)
{
    const struct settings *settings = campaign->settings;
    uint64_t earlier =
        settings_keep_records(settings) ? folder_count_earlier(&campaign->folder) : 0;
    return settings->seed + rng_mix(rng_mix(campaign->before.runs + rng_mix(earlier)));
}

bool campaign_open(struct campaign *campaign, const struct settings *given)
{
    struct settings *settings = &campaign->fitted;
    *campaign = (struct campaign){settings, *given, .folder.lock = -1, .broken = true};
    if ((settings_keep_records(settings) && !open_folder(campaign)) ||
        (settings->out && !kept_load(&campaign->kept, settings, &campaign->error)) ||
        !seeds_load(&campaign->seeds, settings, &campaign->error) ||
        !imports_load(&campaign->seeds, settings, &campaign->error))
        return false;
    settings->max_choices = MAX(settings->max_choices, campaign->seeds.budget);
    search_init(&campaign->search, &campaign->shared, settings, &campaign->seeds);
    searcher_init(&campaign->searcher, &campaign->search, 0);
    findings_init(&campaign->findings, &campaign->shared, settings,
                  campaign->searcher.worker.c.record.capacity + campaign->kept.largest_cost);
    campaign->build = module_build();
    if (settings_keep_records(settings) && !resume(campaign))
        return false;
    searcher_join(&campaign->searcher, seed_of(campaign));
    campaign->broken = !records_open(campaign);
    return !campaign->broken;
}

double campaign_search_seconds(const struct campaign *campaign)
{
    return records_elapsed(campaign) - campaign->search_started;
}

static bool take_failure(struct campaign *campaign)
{
    const struct worker *worker = &campaign->searcher.worker;
    const struct progress *progress = campaign->searcher.progress;
    struct findings *findings = &campaign->findings;
    struct moment now = {campaign->before.seconds + records_elapsed(campaign),
                         progress->runs ? campaign->before.runs + progress->runs : 0};
    bool is_doubtful = failure_is_doubtful(worker);
    size_t known = findings->count;
    campaign->cut += progress->in_run && (worker->limit != LIMIT_NONE || is_doubtful);
    if (is_doubtful && worker->limit == LIMIT_CUT &&
        !pace_refers(&campaign->pace, worker, findings))
        return true;
    bool done = findings_add(findings, worker, now, &campaign->error);
    if (findings_are_pending(findings))
        campaign->files_due = 0;
    campaign->over |=
        campaign->settings->stop_on_failure && (!is_doubtful || findings->count > known);
    return done;
}

/* Deals with a worker that has ended. */
static bool bury(struct campaign *campaign)
{
    struct searcher *searcher = &campaign->searcher;
    struct progress *progress = searcher->progress;
    census_recover(&searcher->tally);
    enum ending ending = failure_ending(&searcher->worker, &campaign->error);
    bool ran_cases = searcher->worker.slot->case_number > 2 * (uint64_t)MAX_FRUITLESS_STARTS;
    campaign->fruitless_starts =
        ending == ENDING_IN_ENGINE && !ran_cases ? campaign->fruitless_starts + 1 : 0;
    campaign->over = ending == ENDING_DONE || campaign->search.orders->stop;
    switch (ending) {
    case ENDING_FAILURE:
        return take_failure(campaign);
    case ENDING_STOPPED:
        campaign->cut += progress->in_run;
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

/* Only the search's own time counts toward a plateau: not setups, seeds or shrinking. */
static double time_without_discovery(struct campaign *campaign)
{
    const struct progress *progress = campaign->searcher.progress;
    if (!progress->runs || progress->discoveries.count != campaign->discoveries_seen)
        campaign->discovered_at = campaign->pace.seconds;
    campaign->discoveries_seen = progress->discoveries.count;
    return campaign->pace.seconds - campaign->discovered_at;
}

static enum stop reason_to_stop(struct campaign *campaign)
{
    const struct settings *settings = campaign->settings;
    const struct progress *progress = campaign->searcher.progress;
    bool has_begun = !settings->is_test || progress->runs > 0;
    double risk = risk_after(&progress->discoveries, campaign->before.runs + progress->runs).chance;
    if (host_interrupted())
        return STOP_INTERRUPTION;
    if (campaign_search_seconds(campaign) >= settings->time && has_begun)
        return STOP_TIME;
    if (risk < settings->until_risk)
        return STOP_RISK;
    if (settings->until_plateau > 0 && time_without_discovery(campaign) >= settings->until_plateau)
        return STOP_PLATEAU;
    return STOP_NONE;
}

/* When the time is up, the current case may still run to its timeout, as it could be a hang. An
 * interruption does not wait for that. */
static void apply_deadlines(struct campaign *campaign)
{
    struct orders *orders = campaign->search.orders;
    double now = records_elapsed(campaign);
    if (host_interrupted() && campaign->interrupted_at == 0)
        campaign->interrupted_at = now;
    campaign->stop = campaign->stop ? campaign->stop : reason_to_stop(campaign);
    if (campaign->stop)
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
    double left = campaign->settings->time - campaign_search_seconds(campaign);
    const struct corpus *corpus = &campaign->search.corpus;
    bool has_backlog =
        settings_keep_records(campaign->settings) && corpus->saved < log_count(&corpus->cases);
    pace_poll(&campaign->pace, worker, &campaign->findings, campaign->searcher.progress->runs,
              has_backlog ? SHORTEST_WAIT
              : left > 0  ? left
                          : INFINITY);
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

/* A kept hang takes the whole timeout, so the time for the search starts after these. */
static bool review(struct campaign *campaign)
{
    struct kept *kept = &campaign->kept;
    bool done = kept_review(kept, &campaign->findings, &campaign->error);
    campaign->search_started = records_elapsed(campaign);
    if (kept->reviewed == kept->count && campaign->settings->stop_on_failure)
        for (size_t i = 0; i < campaign->findings.count; i++)
            campaign->over |= campaign->findings.items[i].reproducible;
    return done;
}

/* The list is on disk before a finding is looked into, and again after. */
static bool investigate(struct campaign *campaign)
{
    campaign->files_due = 0;
    return findings_investigate(&campaign->findings, &campaign->error);
}

static bool has_work(const struct campaign *campaign)
{
    if (host_interrupted())
        return campaign->searcher.worker.pid;
    return !campaign->over || findings_are_pending(&campaign->findings);
}

bool campaign_step(struct campaign *campaign)
{
    bool done = campaign->kept.reviewed < campaign->kept.count ? review(campaign)
                : findings_are_pending(&campaign->findings)    ? investigate(campaign)
                                                               : supervise(campaign);
    bool goes_on = done && has_work(campaign);
    campaign->broken = !done || (goes_on && !records_keep(campaign));
    return goes_on && !campaign->broken;
}

static void explain_no_valid_case(struct campaign *campaign)
{
    const struct progress *progress = campaign->searcher.progress;
    const struct rejection *rejections = progress->rejections;
    const struct rejection *worst = rejections;
    for (size_t i = 0; i < MAX_REJECTIONS; i++)
        worst = rejections[i].count > worst->count ? &rejections[i] : worst;
    struct error *error = &campaign->error;
    if (progress->over_budget > worst->count)
        error_set(error,
                  "%s of them drew more than %s choices. Raise --max-choices, or generate less.",
                  units_count(progress->over_budget).text,
                  units_count(campaign->settings->max_choices).text);
    else
        error_set(error, "%s of them were rejected where %.*s. Generate cases that meet this.",
                  units_count(worst->count).text, (int)sizeof worst->text - 1, worst->text);
    error_set(error, "property %s: none of %s runs was valid, so nothing was tested. %s",
              campaign->settings->property->name, units_count(progress->runs).text, error->message);
}

static enum stop final_reason(const struct campaign *campaign)
{
    if (campaign->broken)
        return STOP_ERROR;
    if (host_interrupted())
        return STOP_INTERRUPTION;
    if (campaign->searcher.progress->runs >= campaign->settings->runs)
        return STOP_RUNS;
    return campaign->stop ? campaign->stop : STOP_FAILURE;
}

enum status campaign_finish(struct campaign *campaign)
{
    const struct progress *progress = campaign->searcher.progress;
    struct error first = campaign->error;
    worker_stop(&campaign->searcher.worker);
    census_recover(&campaign->searcher.tally);
    campaign->stats.stop = final_reason(campaign);
    bool saved = records_close(campaign);
    if (campaign->broken)
        campaign->error = first;
    if (campaign->broken || !saved)
        return STATUS_ERROR;
    if (campaign->findings.count)
        return STATUS_FAILED;
    if (!progress->runs && campaign->searcher.worker.slot->phase == PHASE_SETUP &&
        !host_interrupted()) {
        error_set(&campaign->error, "the time was up before BD_SETUP ended, so nothing was tested");
        return STATUS_ERROR;
    }
    if (campaign->stats.valid || !progress->invalid)
        return STATUS_PASSED;
    explain_no_valid_case(campaign);
    return STATUS_ERROR;
}

void campaign_close(struct campaign *campaign)
{
    worker_free(&campaign->searcher.worker);
    findings_free(&campaign->findings);
    pace_free(&campaign->pace);
    kept_free(&campaign->kept);
    seeds_free(&campaign->seeds);
    shared_free(&campaign->shared);
    folder_close(&campaign->folder);
}
