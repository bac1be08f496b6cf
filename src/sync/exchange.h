/* A shard's dealings with the others, its *peers*. In each round it publishes its digest and reads
 * some of theirs, in turn. It imports the cases that have features which it lacks, and the peers'
 * counts steer its strategy. It writes only in its own folder, and no file of another's can stop
 * it. */
#ifndef BEDIV_SYNC_EXCHANGE_H
#define BEDIV_SYNC_EXCHANGE_H

#include "search/search.h"
#include "sync/digest.h"

enum { EXCHANGE_PEERS_SAMPLED = 16 };

struct exchange {
    struct search *search;
    struct campaign_id campaign_id;
    const char *folder; /* this shard's */
    char *parent;       /* the folder that holds all the shards */
    struct peer *peers; /* all else that is in it, by name */
    size_t peer_count, next;
    size_t valid_peers; /* those of them that are known to be shards of this campaign */

    struct seen_coverage
        *promised;          /* by the cases that have been taken, which may not have run yet */
    struct hashset taken;   /* their names */
    struct hashset refused; /* the files that were not fit to take, as each was then */

    /* The counts of the peers that were read last stand for those of all. */
    struct peer_counts {
        uint64_t name;
        struct digest_count *counts;
        size_t count;
    } sampled[EXCHANGE_PEERS_SAMPLED];
    size_t next_sampled;

    struct digest own;  /* this shard's cases, which the corpus forgets when it is compacted */
    size_t listed;      /* how many of the corpus's present cases that has dealt with */
    uint64_t published; /* stands for the state that the digest has */
    double due;
};

/* `folder` is PARENT/SHARD, and must last. */
void exchange_open(struct exchange *exchange, struct search *search, const char *folder,
                   struct campaign_id id);
void exchange_free(struct exchange *exchange);

/* Makes a round if one is due, `now` seconds into the session. Only a failed write is an error. */
bool exchange_tick(struct exchange *exchange, double now, struct error *error);

/* Adds the corpus's newly saved cases to this shard's digest. */
void exchange_list_saved_cases(struct exchange *exchange);

bool exchange_publish(struct exchange *exchange, struct error *error);

#endif
