/* A private copy of a case, with its values *flattened* into bytes: its texts as they are, and its
 * numbers in little-endian order. A stage finds and edits things by their offsets there, so it
 * treats a generator's choices as it does raw bytes. */
#ifndef BEDIV_STRATEGY_HILL_STAGES_FLAT_CASE_H
#define BEDIV_STRATEGY_HILL_STAGES_FLAT_CASE_H

#include "strategy/hill/child.h"

enum { FLAT_MAX_BYTES = 1 << 14 }; /* of a case that is not raw; any more are left out */

struct flat_case {
    struct case_tree *tree;
    struct limits *limits; /* of each choice */
    bool is_raw, is_text;
    struct view bytes;
    struct byte_owner {
        uint32_t choice, offset;
    } owners[FLAT_MAX_BYTES]; /* where each byte came from, unless the case is raw */
    char flattened[FLAT_MAX_BYTES];
};

/* It is in private memory. */
struct flat_case *flat_case_create(struct shared *shared, size_t max_choices);

/* Copies a child that has run, and whose replay wanted limits. */
void flat_case_load(struct flat_case *self, const struct child *child,
                    const struct observation *run);

/* Whether the choice at this index is a number that could have that value. */
bool flat_case_accepts(const struct flat_case *self, size_t index, uint64_t value);

/* These add edits to a child whose parent is this case. A draw that cannot have its new value keeps
 * the old one. */
void flat_case_set(const struct flat_case *self, struct child *child, uint32_t index,
                   uint64_t value, struct view text);
void flat_case_replace(const struct flat_case *self, struct child *child, struct byte_range range,
                       struct view bytes);

/* For a raw case: adds bytes to the end of a field's stretch. */
void flat_case_grow(const struct flat_case *self, struct child *child, struct byte_range stretch,
                    size_t count);

/* Gives each value in the range another of its kind: a digit for a digit, and so on. */
void flat_case_scramble(const struct flat_case *self, struct child *child, struct byte_range range,
                        struct rng *rng);

#endif
