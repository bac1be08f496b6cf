/* The workers of a search. Each has a post, where a new one takes over when it ends. */
#ifndef BEDIV_CAMPAIGN_WORKERS_H
#define BEDIV_CAMPAIGN_WORKERS_H

#include "campaign/slow_runs.h"
#include "search/search.h"

struct post {
    struct searcher searcher;
    struct slow_runs slow_runs;
    enum {
        POST_VACANT,
        POST_FILLED, /* its worker runs, or has ended and is yet to be dealt with */
        POST_LENT,   /* the lab has its core */
        POST_CLOSED,
    } state;
    bool needs_reproducer;     /* to deal with that end */
    unsigned fruitless_starts; /* in a row */
};

struct crew {
    struct post *posts;
    size_t count;
    struct poll_set poll_set;
};

/* The crew must stay where it is from here on. */
void crew_init(struct crew *crew, struct search *search);
void crew_free(struct crew *crew);

/* Starts a worker at each vacant post. */
bool crew_fill(struct crew *crew, struct error *error);

/* Sleeps for no longer than `seconds`, and applies the limits. */
void crew_watch(struct crew *crew, const struct findings *findings, double seconds);

/* Ends all the workers, with no blame on their cases. */
void crew_stop(struct crew *crew);

static inline bool crew_has_ended(const struct post *post)
{
    return post->state == POST_FILLED && !post->searcher.worker.pid;
}

size_t crew_count_in(const struct crew *crew, unsigned state);

/* For how long a post has had a worker, on average. */
double crew_seconds(const struct crew *crew);

/* Of the workers that are running. */
double crew_cpu_seconds(const struct crew *crew);

#endif
