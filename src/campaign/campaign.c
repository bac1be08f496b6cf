#include "campaign/campaign.h"

#include "base/clock.h"
#include "base/hash.h"
#include "base/units.h"
#include "campaign/burial.h"
#include "campaign/checkpoint.h"
#include "campaign/resume.h"
#include "corpus/import.h"
#include "executor/signals.h"
#include "executor/target.h"

#include <math.h>
#include <sys/random.h>

/* In seconds. */
#define SHORTEST_WAIT 0.001
#define BETWEEN_TENDINGS 0.002
#define TIME_TO_FINISH_CASE 0.25 /* after an interruption */
#define TIME_TO_START_RUNTIME 120.0

static bool open_folder(struct campaign *campaign)
{
    const struct settings *settings = campaign->settings;
    return workdir_open(&campaign->folder, settings->out, &campaign->error) &&
           resume_check_owner(&campaign->folder, settings->property->name, &campaign->error);
}

/* A later start or another shard with the same seed must not repeat this one. */
static uint64_t seed_of(const struct campaign *campaign)
{
    const struct settings *settings = campaign->settings;
    uint64_t earlier =
        settings_keep_records(settings) ? workdir_count_earlier(&campaign->folder) : 0;
    uint64_t shard = settings->shard ? hash_string(settings->shard, 0) : 0;
    return settings->seed + rng_mix(rng_mix(campaign->before.runs + rng_mix(earlier + shard)));
}

static uint64_t unique_number(void)
{
    uint64_t number = (uint64_t)(clock_seconds() * 1e9);
    return getrandom(&number, sizeof number, GRND_NONBLOCK) > 0 ? number : rng_mix(number);
}

bool campaign_open(struct campaign *campaign, const struct settings *given)
{
    struct settings *settings = &campaign->fitted;
    *campaign = (struct campaign){settings, *given, .folder.lock = -1, .broken = true};
    if ((settings_keep_records(settings) && !open_folder(campaign)) ||
        (settings->out && !kept_load(&campaign->kept, settings, &campaign->error)) ||
        !seeds_load(&campaign->seeds, settings, &campaign->error) ||
        !import_load(&campaign->seeds, settings, &campaign->error))
        return false;
    settings->max_choices = MAX(settings->max_choices, campaign->seeds.budget);
    search_init(&campaign->search, &campaign->shared, settings, &campaign->seeds);
    struct crew *crew = &campaign->crew;
    crew_init(crew, &campaign->search);
    findings_init(&campaign->findings, &campaign->shared, settings,
                  crew->posts->searcher.worker.c.record.capacity + campaign->kept.largest_cost);
    worker_join(&campaign->findings.reproducer.runner.worker, &crew->poll_set);
    campaign->build = module_build();
    campaign->start_id = unique_number();
    if (settings_keep_records(settings) && !resume(campaign))
        return false;
    uint64_t seed = seed_of(campaign);
    for (size_t i = 0; i < crew->count; i++)
        searcher_join(&crew->posts[i].searcher, seed);
    if (settings->shard)
        exchange_open(&campaign->exchange, &campaign->search, campaign->build);
    campaign->broken = !records_open(campaign);
    return !campaign->broken;
}

double campaign_search_seconds(const struct campaign *campaign)
{
    return records_elapsed(campaign) - campaign->search_started;
}

void campaign_halt(struct campaign *campaign, enum stop reason)
{
    struct crew *crew = &campaign->crew;
    campaign->stop = campaign->stop ? campaign->stop : reason;
    campaign->search.control->stop = true;
    for (struct post *post = crew->posts; post < crew->posts + crew->count; post++)
        post->state = post->state == POST_FILLED ? POST_FILLED : POST_CLOSED;
}

/* Only the search's own time counts toward a plateau: not setups, seeds or shrinking. */
static double time_without_discovery(struct campaign *campaign, const struct progress *progress)
{
    double now = crew_seconds(&campaign->crew);
    if (!progress->runs || progress->discoveries.count != campaign->discoveries_seen)
        campaign->discovered_at = now;
    campaign->discoveries_seen = progress->discoveries.count;
    return now - campaign->discovered_at;
}

static enum stop reason_to_stop(struct campaign *campaign)
{
    const struct settings *settings = campaign->settings;
    struct progress progress = search_progress(&campaign->search);
    bool has_begun = !settings->is_test || progress.runs > 0;
    double risk = risk_after(&progress.discoveries, campaign->before.runs + progress.runs).chance;
    if (signals_interrupted())
        return STOP_INTERRUPTION;
    if (campaign_search_seconds(campaign) >= settings->time && has_begun)
        return STOP_TIME;
    if (risk < settings->until_risk)
        return STOP_RISK;
    if (settings->until_plateau > 0 &&
        time_without_discovery(campaign, &progress) >= settings->until_plateau)
        return STOP_PLATEAU;
    return STOP_NONE;
}

/* A runtime's first start would take all of a short test's time, so it does not count. */
static void excuse_runtime(struct campaign *campaign, double now)
{
    const struct worker *first = &campaign->crew.posts->searcher.worker;
    if (!campaign->settings->runtime || campaign->has_started_runtime)
        return;
    campaign->search_started = now;
    campaign->has_started_runtime =
        first->slot->phase != PHASE_SETUP || first->setup_seconds > TIME_TO_START_RUNTIME;
}

/* When the time is up, the current cases may still run to their timeout, as they could be hangs. An
 * interruption does not wait for that. */
static void apply_deadlines(struct campaign *campaign)
{
    double now = records_elapsed(campaign);
    if (signals_interrupted() && campaign->interrupted_at == 0)
        campaign->interrupted_at = now;
    excuse_runtime(campaign, now);
    enum stop reason = campaign->stop ? campaign->stop : reason_to_stop(campaign);
    if (!reason)
        return;
    campaign_halt(campaign, reason);
    bool is_late = signals_interrupted() && now > campaign->interrupted_at + TIME_TO_FINISH_CASE;
    for (size_t i = 0; i < campaign->crew.count; i++) {
        struct worker *worker = &campaign->crew.posts[i].searcher.worker;
        if (is_late || worker->slot->phase == PHASE_SETUP)
            worker_stop(worker);
    }
}

/* While the lab is at work, the other workers go on. One that needs the lab waits its turn. */
static void tend(void *context)
{
    struct campaign *campaign = context;
    struct crew *crew = &campaign->crew;
    if (clock_seconds() < campaign->tending_due)
        return;
    crew_watch(crew, &campaign->findings, 0);
    apply_deadlines(campaign);
    for (struct post *post = crew->posts; post < crew->posts + crew->count; post++) {
        if (!crew_has_ended(post) || post->needs_reproducer)
            continue;
        post->needs_reproducer = !burial_is_routine(campaign, post);
        if (!post->needs_reproducer)
            burial_perform(campaign, post);
    }
    crew_fill(crew, &(struct error){0});
    campaign->tending_due = clock_seconds() + BETWEEN_TENDINGS;
}

static double longest_sleep(const struct campaign *campaign)
{
    double left = campaign->settings->time - campaign_search_seconds(campaign);
    const struct corpus *corpus = &campaign->search.corpus;
    bool has_backlog = settings_keep_records(campaign->settings) &&
                       corpus->saved < append_log_count(&corpus->cases);
    return has_backlog ? SHORTEST_WAIT : left > 0 ? left : INFINITY;
}

/* A step brings at most one new finding, whose worker stays as it ended until the next. */
static bool supervise(struct campaign *campaign)
{
    struct crew *crew = &campaign->crew;
    struct findings *findings = &campaign->findings;
    findings->reproducer.runner.meanwhile =
        crew->count > 1 || campaign->settings->runtime ? tend : NULL;
    findings->reproducer.runner.context = campaign;
    for (struct post *post = crew->posts; post < crew->posts + crew->count; post++)
        post->state = post->state == POST_LENT ? POST_VACANT : post->state;
    if (!crew_fill(crew, &campaign->error))
        return false;
    crew_watch(crew, findings, longest_sleep(campaign));
    apply_deadlines(campaign);
    size_t known = findings->count;
    for (size_t i = 0; i < crew->count && findings->count == known; i++)
        if (crew_has_ended(&crew->posts[i]) && !burial_perform(campaign, &crew->posts[i]))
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
            if (campaign->findings.items[i].reproducible)
                campaign_halt(campaign, STOP_FAILURE);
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
    const struct crew *crew = &campaign->crew;
    if (signals_interrupted())
        return crew_count_in(crew, POST_FILLED);
    return crew_count_in(crew, POST_CLOSED) < crew->count ||
           findings_are_pending(&campaign->findings);
}

bool campaign_step(struct campaign *campaign)
{
    bool looks_into = findings_are_pending(&campaign->findings) && !signals_interrupted();
    bool done = campaign->kept.reviewed < campaign->kept.count ? review(campaign)
                : looks_into                                   ? investigate(campaign)
                                                               : supervise(campaign);
    bool goes_on = done && has_work(campaign);
    campaign->broken = !done || (goes_on && !records_keep(campaign));
    return goes_on && !campaign->broken;
}

static void explain_no_valid_case(struct campaign *campaign, const struct progress *progress)
{
    const struct rejection *rejections = campaign->crew.posts->searcher.rejections;
    const struct rejection *worst = rejections;
    for (size_t i = 0; i < MAX_REJECTIONS; i++)
        worst = rejections[i].count > worst->count ? &rejections[i] : worst;
    uint64_t rejected = 0;
    for (size_t post = 0; post < campaign->crew.count; post++)
        for (size_t i = 0; i < MAX_REJECTIONS; i++) {
            const struct rejection *each = &campaign->crew.posts[post].searcher.rejections[i];
            rejected += each->key == worst->key ? each->count : 0;
        }
    struct error *error = &campaign->error;
    if (progress->over_budget > rejected)
        error_set(error,
                  "%s of them drew more than %s choices. Raise --max-choices, or generate less.",
                  units_count(progress->over_budget).text,
                  units_count(campaign->settings->max_choices).text);
    else
        error_set(error, "%s of them were rejected where %.*s. Generate cases that meet this.",
                  units_count(rejected).text, (int)sizeof worst->text - 1, worst->text);
    error_set(error, "property %s: none of %s runs was valid, so nothing was tested. %s",
              campaign->settings->property->name, units_count(progress->runs).text, error->message);
}

static enum stop final_reason(const struct campaign *campaign)
{
    if (campaign->broken)
        return STOP_ERROR;
    if (signals_interrupted())
        return STOP_INTERRUPTION;
    if (search_progress(&campaign->search).runs >= campaign->settings->runs)
        return STOP_RUNS;
    return campaign->stop ? campaign->stop : STOP_FAILURE;
}

enum status campaign_finish(struct campaign *campaign)
{
    struct error first = campaign->error;
    crew_stop(&campaign->crew);
    struct progress progress = search_progress(&campaign->search);
    campaign->stats.stop = final_reason(campaign);
    bool saved = records_close(campaign);
    if (campaign->broken)
        campaign->error = first;
    if (campaign->broken || !saved)
        return STATUS_ERROR;
    if (campaign->findings.count)
        return STATUS_FAILED;
    if (!progress.runs && campaign->crew.posts->searcher.worker.slot->phase == PHASE_SETUP &&
        !signals_interrupted()) {
        error_set(&campaign->error, "the time was up before %s ended, so nothing was tested",
                  target_setup_name());
        return STATUS_ERROR;
    }
    if (campaign->stats.valid || !progress.invalid)
        return STATUS_PASSED;
    explain_no_valid_case(campaign, &progress);
    return STATUS_ERROR;
}

void campaign_close(struct campaign *campaign)
{
    crew_free(&campaign->crew);
    findings_free(&campaign->findings);
    exchange_free(&campaign->exchange);
    text_free(&campaign->earlier_starts);
    kept_free(&campaign->kept);
    seeds_free(&campaign->seeds);
    shared_free(&campaign->shared);
    workdir_close(&campaign->folder);
}
