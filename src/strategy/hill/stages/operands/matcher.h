/* What the matchers of integers, real numbers and texts share, while they look for the operands of
 * one case (operands.h). */
#ifndef BEDIV_STRATEGY_HILL_STAGES_OPERANDS_MATCHER_H
#define BEDIV_STRATEGY_HILL_STAGES_OPERANDS_MATCHER_H

#include "strategy/hill/stages/operands/substitution.h"

enum { MATCHES_PER_OPERAND = 3, BYTES_PER_STEP = 16 /* of memchr */ };

struct matcher {
    struct operands *found;
    const struct flat_case *flat;
    struct view bytes, twin_bytes;
    struct choices choices, twin_choices;
    const struct cmp_log *twin_log; /* NULL if there is no twin */
    struct rng *rng;
    size_t work;
    struct fields fields;
};

/* `found` is sought in the case, as is `twin_found` in its twin, and `wanted` would replace it. */
struct integer_goal {
    uint64_t found, twin_found;
    uint64_t wanted[2]; /* the second is its neighbour, for a test that may be one of order */
    size_t wanted_count, width;
};

/* Visits `count` places once each, from a random one on, until `matches` has reached its limit. */
// NOLINTBEGIN(bugprone-macro-parentheses): `at` is a name to declare
#define EACH_FROM_RANDOM(self, at, count, matches)           \
    for (size_t left = ((self)->work += (count), (count)),   \
                at = rng_below((self)->rng, (uint32_t)left); \
         left-- && (matches) < MATCHES_PER_OPERAND; (at) = (at) + 1 < (count) ? (at) + 1 : 0)
// NOLINTEND(bugprone-macro-parentheses)

void matcher_add(struct matcher *self, struct substitution sub, struct view bytes);

/* Lists up to MATCHES_PER_OPERAND offsets at which the case has `own` and its twin has `twin`. */
size_t matcher_find_bytes(struct matcher *self, struct view own, struct view twin, size_t *offsets);

/* ---- integers.c ---- */

void matcher_list_numbers(struct matcher *self, enum encoding encoding);

/* What looks like a sign may be a hyphen. */
struct number_place digits_without_sign(struct view bytes, struct number_place place);

/* The first two seek it as a whole choice and in binary, and return the number of matches. The
 * third seeks it in every form. */
size_t match_choices(struct matcher *self, const struct integer_goal *goal);
size_t match_binary(struct matcher *self, const struct integer_goal *goal);
void match_integer(struct matcher *self, const struct integer_goal *goal);

/* ---- reals.c and texts.c ---- */

void match_real(struct matcher *self, const struct number_pair *pair, double found, double wanted);
void match_text(struct matcher *self, struct view found, struct view wanted);

#endif
