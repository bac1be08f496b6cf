/* Which kept case owns each feature: the last that was kept for it. A case that owns none of its
 * features any more is *superseded*, as by a trimmed copy of itself or by a higher score, and its
 * file can go. This is the supervisor's own. */
#ifndef BEDIV_CORPUS_OWNERS_H
#define BEDIV_CORPUS_OWNERS_H

#include "feedback/feedback.h"

/* The zero value has no cases. */
struct owners {
    struct owner {
        uint64_t name; /* of its file, if that may be removed */
        uint32_t features;
        bool is_superseded;
    } * cases;
    size_t case_count;

    struct owner_slot {
        uint64_t key; /* a feature or a file's name; 0 if the slot is free */
        size_t owner;
    } * slots;
    size_t slot_count, slots_used;

    size_t *superseded; /* those that have not been taken */
    size_t superseded_count;
};

/* Cases are numbered from 0, in the order of these calls. */
size_t owners_add(struct owners *self, struct features features);

/* Says that a case is in the file with this name, which is not 0. The file may later be removed
 * only if it was made for this case, and serves no other. */
void owners_note_file(struct owners *self, size_t number, uint64_t name, bool was_made);

/* Gives a superseded case whose file may be removed, once. Fails if there is none. */
bool owners_take_superseded(struct owners *self, size_t *number);

void owners_free(struct owners *self);

#endif
