/* The inputs of the valid cases that reached new coverage, for a campaign with no folder. Workers
 * add them to shared memory. */
#ifndef BEDIV_CORPUS_NEWS_H
#define BEDIV_CORPUS_NEWS_H

#include "base/view.h"
#include "shm/append_log.h"

struct news {
    uint64_t run;             /* 0 for a seed */
    size_t seeds;             /* that had been begun */
    size_t branches, buckets; /* reached by then */
};

struct append_log news_create(struct shared *shared);
void news_add(const struct append_log *log, struct news news, struct view input);

/* Fails if it has been written over. */
bool news_get(const struct append_log *log, size_t index, struct news *news, struct view *input);

#endif
