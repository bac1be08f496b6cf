/* The inputs of the valid cases that have new features, as raw bytes in shared memory. They are
 * apart from the corpus, which holds choices, and only the cases that the strategy wants. */
#ifndef BEDIV_CORPUS_NEW_INPUTS_H
#define BEDIV_CORPUS_NEW_INPUTS_H

#include "base/view.h"
#include "feedback/feedback.h"
#include "shm/append_log.h"

/* The state of the search when an input was found. */
struct new_input {
    uint64_t run; /* 0 for a seed */
    size_t seeds_begun;
    size_t branches, buckets; /* reached by then */
    struct features features;
};

struct new_inputs {
    struct append_log log;
    size_t *taken; /* how many of its records; it is the supervisor's own */
};

struct new_inputs new_inputs_create(struct shared *shared);
void new_inputs_add(const struct new_inputs *inputs, struct new_input found, struct view bytes);

/* Gives the oldest that has not been taken, or fails if there is none. Its bytes and features last
 * until the next new_inputs_reclaim. */
bool new_inputs_take(const struct new_inputs *inputs, struct new_input *found, struct view *bytes);

/* Empties the log if it is full, while no worker uses it. Fails if some are yet to be taken. */
bool new_inputs_reclaim(const struct new_inputs *inputs);

#endif
