/* The inputs of the valid cases that reached new coverage, as raw bytes in shared memory. They are
 * apart from the corpus, which holds choices, and only the cases that the strategy wants. */
#ifndef BEDIV_CORPUS_NEW_INPUTS_H
#define BEDIV_CORPUS_NEW_INPUTS_H

#include "base/view.h"
#include "shm/append_log.h"

/* The state of the search when an input was found. */
struct new_input {
    uint64_t run; /* 0 for a seed */
    size_t seeds_begun;
    size_t branches, buckets; /* reached by then */
};

void new_inputs_add(const struct append_log *log, struct new_input found, struct view bytes);

/* Fails if it has been written over. */
bool new_inputs_get(const struct append_log *log, size_t index, struct new_input *found,
                    struct view *bytes);

#endif
