/* Keeps the parents for aiming at changed code (feedback/aim.h).
 *
 * A batch takes a target, and the nearest of its branches that has been reached: its own if it has
 * run, and otherwise one on the way there. Its parent is one of a few archived cases that hit that
 * branch, of three kinds. The *smallest* are shrunk for as long as they still hit it, so that few
 * edits go to waste. The *varied* each had a new *local trace*, which is the part of a trace that
 * is near any target, so they climb the diversity of the change itself. The *newest* each had some
 * hit count that no case of that branch had had, so they bring the rest of the subject's behaviour
 * to it.
 */
#ifndef BEDIV_STRATEGY_HILL_AIMER_H
#define BEDIV_STRATEGY_HILL_AIMER_H

#include "shm/hashset.h"
#include "strategy/hill/archive.h"

enum { AIMER_PARENTS = 8 }; /* of each kind, for a branch */
enum { AIMER_PAIRS = 1 << 24 };
enum aimed_kind { AIMED_SMALLEST, AIMED_VARIED, AIMED_NEWEST, AIMED_KINDS };

/* A handle. All workers share what it points to, with no locks. */
struct aimer {
    const struct aim *aim; /* NULL if there is none */
    struct aimer_state {
        bool is_near;
        uint32_t picks[AIM_TARGETS];
        struct aimed_branch {
            bool is_wanted; /* it has been some target's nearest */
            uint32_t offers, picks, newest_count;
            uint32_t parents[AIMED_KINDS][AIMER_PARENTS]; /* numbers plus 1, or 0 */
            struct smallest_parent {
                float weight;   /* its size times its cost */
                uint32_t tries; /* to shrink it */
            } smallest[AIMER_PARENTS];
        } branches[AIM_BRANCHES + 1];
        uint8_t pairs[AIMER_PAIRS / 8]; /* of an aimed branch and a hit count, by their hash */
    } * state;
    struct hashset local_traces;
};

struct aimer aimer_create(struct shared *shared, const struct aim *aim);

static inline bool aimer_is_on(const struct aimer *self)
{
    return self->aim && self->aim->target_count;
}

/* Whether the search has reached any target's branch. Each call looks at one more target. */
bool aimer_is_near(const struct aimer *self, struct archive *archive, uint64_t call);

/* What a batch is for. If it shrinks, its children are to be smaller than the parent. */
struct aimed_batch {
    uint32_t branch, slot;
    bool shrinks;
};

/* NULL if it finds no target that the search has come near. */
struct case_tree *aimer_pick(const struct aimer *self, struct archive *archive, struct rng *rng,
                             struct aimed_batch *batch);

/* What a case is worth. If it has a place, archive it, and put its number plus 1 there. */
struct aimed_case {
    bool hits_branch, is_locally_new;
    uint32_t *place;
};

struct aimed_case aimer_offer(const struct aimer *self, const struct trace *trace, float weight,
                              struct aimed_batch batch, struct rng *rng);

/* After an eviction, when the numbers mean nothing. */
void aimer_forget_parents(const struct aimer *self);

#endif
