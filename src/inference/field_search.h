/* Finds an input's fields by experiment. A number that could be a length is raised, which must harm
 * the run. As many bytes are then put in where its stretch might end. If that undoes the harm, the
 * number is a field. The caller runs each probe and says what harm is: to `hill` it is lost
 * coverage, and to the shrinker the loss of the failure. */
#ifndef BEDIV_INFERENCE_FIELD_SEARCH_H
#define BEDIV_INFERENCE_FIELD_SEARCH_H

#include "base/rng.h"
#include "inference/fields.h"

enum { FIELD_SEARCH_MEMORY = 1 << 20, FIELD_SEARCH_GUESSES = 8, FIELD_SEARCH_CHAIN = 8 };

struct field_search {
    /* Set by the caller, who zeroes the rest. */
    struct view input;
    struct fields *fields; /* those that are known, which new ones are added to */
    /* FIELD_SEARCH_MEMORY counts, by hash: how often a number was no field, in an input like this
     * one. It is tried ever more rarely, but then another input may be the first to use it. */
    uint8_t *refuted;
    struct rng *rng;
    size_t least_harm; /* that counts */
    size_t at;         /* the offset that it has come to */

    unsigned form;
    enum { PROBE_NONE, PROBE_RAISED, PROBE_GUESS, PROBE_CHAIN, PROBE_CONTROL } probe;
    struct field
        guesses[FIELD_SEARCH_GUESSES]; /* the candidate, with each stretch that it may have */
    size_t guess_count, guess, best_guess;
    size_t first_harm, best_harm;
    struct field chain[FIELD_SEARCH_CHAIN];
    size_t chain_length;
};

/* Gives the next probe, or fails at the input's end. It is the input with these fields, after that
 * edit by fields_replace, and then fields_write. */
bool field_search_next(struct field_search *self, struct fields *fields, struct replacement *edit);

/* Takes that probe's result, and returns whether it has found a field. */
bool field_search_take(struct field_search *self, size_t harm);

#endif
