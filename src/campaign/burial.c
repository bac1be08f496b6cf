#include "campaign/burial.h"

#include "campaign/checkpoint.h"

/* Workers that die between cases this often in a row would do so for ever. */
enum { MAX_FRUITLESS_STARTS = 5 };

static bool take_failure(struct campaign *campaign, struct post *post)
{
    const struct worker *worker = &post->searcher.worker;
    const struct progress *progress = post->searcher.progress;
    struct findings *findings = &campaign->findings;
    struct moment now = {
        campaign->before.seconds + records_elapsed(campaign),
        progress->runs ? campaign->before.runs + search_progress(&campaign->search).runs : 0};
    bool is_doubtful = failure_is_doubtful(worker);
    size_t known = findings->count;
    campaign->cut += progress->in_run && (worker->limit != LIMIT_NONE || is_doubtful);
    if (is_doubtful && worker->limit == LIMIT_CUT &&
        !slow_runs_refers(&post->slow_runs, worker, findings))
        return true;
    bool done = findings_add(findings, worker, now, &campaign->error);
    if (findings_are_pending(findings))
        campaign->files_due = 0;
    if (campaign->settings->stop_on_failure && (!is_doubtful || findings->count > known))
        campaign_halt(campaign, STOP_FAILURE);
    return done;
}

static bool take_ending(struct campaign *campaign, struct post *post, enum exit_reason reason)
{
    const struct worker *worker = &post->searcher.worker;
    struct progress *progress = post->searcher.progress;
    bool ran_cases = worker->slot->case_number > 2 * (uint64_t)MAX_FRUITLESS_STARTS;
    post->fruitless_starts =
        reason == EXIT_REASON_IN_ENGINE && !ran_cases ? post->fruitless_starts + 1 : 0;
    switch (reason) {
    case EXIT_REASON_FAILURE:
        return take_failure(campaign, post);
    case EXIT_REASON_STOPPED:
        campaign->cut += progress->in_run;
        return true;
    case EXIT_REASON_INVALID:
        progress->invalid += progress->in_run;
        progress->over_budget +=
            progress->in_run && worker->c.record.state->verdict == VERDICT_OVER_BUDGET;
        return true;
    case EXIT_REASON_IN_ENGINE:
        campaign->engine_crashes++;
        return post->fruitless_starts < MAX_FRUITLESS_STARTS;
    default:
        return reason == EXIT_REASON_DONE;
    }
}

bool burial_perform(struct campaign *campaign, struct post *post)
{
    const struct searcher *searcher = &post->searcher;
    const struct control *control = campaign->search.control;
    /* The lab spends seconds on starting a runtime, so the search does not wait for that. */
    bool may_lend = !findings_are_pending(&campaign->findings) && !campaign->settings->runtime;
    post->state = POST_LENT;
    trace_counts_recover(&searcher->tally);
    enum exit_reason reason = failure_exit_reason(&searcher->worker, &campaign->error);
    bool done = take_ending(campaign, post, reason);
    bool is_finished = reason == EXIT_REASON_DONE && searcher_is_spent(searcher) &&
                       control->next_imported >= control->imported_count;
    if (is_finished || control->stop)
        post->state = POST_CLOSED;
    else if (!may_lend || !findings_are_pending(&campaign->findings))
        post->state = POST_VACANT;
    return done;
}

bool burial_is_routine(const struct campaign *campaign, const struct post *post)
{
    const struct worker *worker = &post->searcher.worker;
    enum exit_reason reason = failure_exit_reason(worker, &(struct error){0});
    if (reason != EXIT_REASON_FAILURE)
        return reason != EXIT_REASON_ERROR && (reason != EXIT_REASON_IN_ENGINE ||
                                               post->fruitless_starts + 1 < MAX_FRUITLESS_STARTS);
    struct failure failure = reproducer_examine(&campaign->findings.reproducer, worker);
    const struct finding *finding = findings_get(&campaign->findings, failure.id);
    failure_free(&failure);
    return finding && (finding->reproducible || finding->is_pending);
}
