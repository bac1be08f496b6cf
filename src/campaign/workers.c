#include "campaign/workers.h"

#include "base/clock.h"

#include <stdlib.h>

void crew_init(struct crew *crew, struct search *search)
{
    size_t count = search->settings->jobs;
    *crew = (struct crew){memory_zeroed(count, sizeof *crew->posts), count};
    for (struct post *post = crew->posts; post < crew->posts + count; post++) {
        searcher_init(&post->searcher, search);
        worker_join(&post->searcher.worker, &crew->poll_set);
    }
}

void crew_free(struct crew *crew)
{
    for (size_t i = 0; i < crew->count; i++) {
        worker_free(&crew->posts[i].searcher.worker);
        slow_runs_free(&crew->posts[i].slow_runs);
    }
    free(crew->posts);
}

bool crew_fill(struct crew *crew, struct error *error)
{
    for (struct post *post = crew->posts; post < crew->posts + crew->count; post++) {
        if (post->state != POST_VACANT)
            continue;
        if (!worker_start(&post->searcher.worker, search_run, &post->searcher, error))
            return false;
        post->state = POST_FILLED;
        post->needs_reproducer = false;
        post->slow_runs.looked_at = clock_seconds();
    }
    return true;
}

void crew_watch(struct crew *crew, const struct findings *findings, double seconds)
{
    bool was_running[MAX_JOBS] = {0};
    for (size_t i = 0; i < crew->count; i++) {
        const struct post *post = &crew->posts[i];
        was_running[i] = post->searcher.worker.pid;
        double period = was_running[i] ? slow_runs_period(&post->slow_runs, &post->searcher.worker,
                                                          findings, post->searcher.progress->runs)
                                       : seconds;
        seconds = crew_has_ended(post) ? 0 : MIN(seconds, period);
    }
    if (crew_count_in(crew, POST_FILLED))
        worker_wait_for_any(&crew->poll_set, seconds);
    for (size_t i = 0; i < crew->count; i++) {
        struct post *post = &crew->posts[i];
        if (was_running[i])
            slow_runs_look(&post->slow_runs, &post->searcher.worker, findings,
                           post->searcher.progress->runs);
    }
}

void crew_stop(struct crew *crew)
{
    for (size_t i = 0; i < crew->count; i++) {
        worker_stop(&crew->posts[i].searcher.worker);
        trace_counts_recover(&crew->posts[i].searcher.tally);
    }
}

size_t crew_count_in(const struct crew *crew, unsigned state)
{
    size_t count = 0;
    for (size_t i = 0; i < crew->count; i++)
        count += crew->posts[i].state == state;
    return count;
}

double crew_seconds(const struct crew *crew)
{
    double sum = 0;
    for (size_t i = 0; i < crew->count; i++)
        sum += crew->posts[i].slow_runs.seconds;
    return sum / (double)crew->count;
}

double crew_cpu_seconds(const struct crew *crew)
{
    double sum = 0;
    for (size_t i = 0; i < crew->count; i++)
        sum += worker_cpu_seconds(&crew->posts[i].searcher.worker);
    return sum;
}
