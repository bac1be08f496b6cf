/* A shard's dealings with the others. In each round it publishes its digest and looks at some of
 * theirs, in turn. It takes the cases that claim coverage that it lacks, and their counts steer it.
 * It writes only in its own folder, and no file of another's can stop it. */
#ifndef BEDIV_SYNC_EXCHANGE_H
#define BEDIV_SYNC_EXCHANGE_H

#include "search/search.h"
#include "sync/digest.h"

enum { EXCHANGE_ADVISERS = 16 };

struct exchange {
    struct search *search;
    struct campaign_id campaign_id;
    char *commons;                /* the folder that holds all the shards */
    struct neighbour *neighbours; /* all else that is in it, by name */
    size_t neighbour_count, next;
    size_t peers; /* those of them that are known to be shards of this campaign */

    struct seen_coverage *promised; /* by the cases that have been taken */
    struct hashset taken;           /* their names */

    /* The counts of the peers that were read last stand for those of all. */
    struct adviser {
        uint64_t name;
        struct digest_count *counts;
        size_t count;
    } advisers[EXCHANGE_ADVISERS];
    size_t next_adviser;

    uint64_t published; /* stands for the state that the digest has */
    double due;
};

void exchange_open(struct exchange *exchange, struct search *search, uint64_t build);
void exchange_free(struct exchange *exchange);

/* Makes a round if one is due, `now` seconds into this start. Only a failed write is an error. */
bool exchange_keep(struct exchange *exchange, double now, struct error *error);
bool exchange_publish(struct exchange *exchange, struct error *error);

#endif
