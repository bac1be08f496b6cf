/* The shrinker's state, and its passes. A pass edits a draft of the best case and proposes it. Only
 * shrinker_try runs a draft, compares it and keeps it, so no pass can make the result wrong. A pass
 * can therefore guess freely, and a wrong guess costs one run.
 *
 * After a success the best case is what the generator really drew, which may differ from the draft
 * anywhere. So a pass holds no pointer into it across a try, and checks its indexes again. */
#ifndef BEDIV_SHRINK_SHRINKER_H
#define BEDIV_SHRINK_SHRINKER_H

#include "shm/hashset.h"
#include "shrink/shrink.h"

struct shrinker {
    struct judge *judge;
    bool is_over; /* the budget has run out */
    uint64_t runs, successes;
    struct hashset tried; /* hashes of the proposals so far, so that none is run twice */

    struct choices best;
    struct bounds *bounds;
    struct span *spans; /* from 1 */
    uint32_t span_count;

    struct choice *draft;
    size_t draft_count;
    struct text draft_bytes;
    struct position *positions; /* room for a guide */

    uint32_t failed_site;       /* of the best case's failing allocation, or 0 */
    struct cmp_watch checksums; /* the sites of those that the failure lies behind */
};

/* Makes the draft a copy of the best case. */
void shrinker_draft(struct shrinker *s);

/* Replaces the draft's choices from `from` up to `to` with those of the best case in `with`. */
struct range {
    size_t from, to;
};
void shrinker_replace(struct shrinker *s, struct range range, struct range with);
void shrinker_delete(struct shrinker *s, struct range range);

/* Runs the draft, and returns whether it has become the best case. If `span` is not 0, all the
 * edits must lie inside that span, and what follows it stays aligned. */
bool shrinker_try(struct shrinker *s, uint32_t span);
bool shrinker_try_guided(struct shrinker *s, uint32_t span, struct guide guide);

/* Runs the best case with each of a token's own simplifications, and keeps those that still fail.
 */
void shrinker_try_simplifications(struct shrinker *s, size_t index);

/* Runs the draft, and only says whether it fails in the same way. */
bool shrinker_probe(struct shrinker *s);

/* Runs the draft as it is, for what the subject compares. A run that fails logs nothing. */
bool shrinker_probe_logged(struct shrinker *s);

/* The innermost span that has the choice, or 0. */
uint32_t shrinker_span_at(const struct shrinker *s, size_t index);

static inline struct range range_of(const struct span *span)
{
    return (struct range){span->first, span->end};
}

/* Negative if a is the simpler of two values of one kind. */
int shrinker_compare_values(enum choice_kind kind, uint64_t a, uint64_t b);

static inline bool is_integer(const struct shrinker *s, size_t index)
{
    return index < s->best.count && choice_is_integer(s->best.items[index].kind);
}

static inline bool is_negative(const struct shrinker *s, size_t index)
{
    return s->best.items[index].kind == CHOICE_INT && (int64_t)s->best.items[index].value < 0;
}

/* How far an integer choice is from its simplest value. */
static inline uint64_t distance_of(const struct shrinker *s, size_t index)
{
    uint64_t difference = s->best.items[index].value - s->bounds[index].simplest;
    return is_negative(s, index) ? 0 - difference : difference;
}

/* The value that it would have at another distance, on the same side. */
static inline uint64_t at_distance(const struct shrinker *s, size_t index, uint64_t distance)
{
    return s->bounds[index].simplest + (is_negative(s, index) ? 0 - distance : distance);
}

#define EACH_SPAN(s, number) \
    for (uint32_t number = 1; (number) <= (s)->span_count && !(s)->is_over; (number)++)
#define EACH_CHOICE(s, index) \
    for (size_t index = 0; (index) < (s)->best.count && !(s)->is_over; (index)++)

/* The passes. Each is described where it is defined: these in structure.c, */
void pass_drop_elements(struct shrinker *s);
void pass_drop_optionals(struct shrinker *s);
void pass_hoist(struct shrinker *s);
void pass_hoist_guided(struct shrinker *s);
void pass_join(struct shrinker *s);
void pass_shorten_counted(struct shrinker *s);
void pass_drop_and_renumber(struct shrinker *s);
void pass_reorder(struct shrinker *s);
void pass_drop_blocks(struct shrinker *s);

/* these in values.c, */
void pass_zero_all(struct shrinker *s);
void pass_lower_each(struct shrinker *s);
void pass_lower_equals(struct shrinker *s);
void pass_lower_pairs(struct shrinker *s);
void pass_move_between_pairs(struct shrinker *s);
void pass_spare_allocations(struct shrinker *s);

/* this in texts.c, */
void pass_simplify_texts(struct shrinker *s);

/* this in combinations.c, */
void pass_combine(struct shrinker *s);

/* and this in framing.c. */
void pass_cut_within_lengths(struct shrinker *s);

/* The first looks for checksums in a draw of at least that many bytes. The second repairs those
 * that the draft has failed in a logged run. Each returns whether there were any. */
bool framing_find_checksums(struct shrinker *s, size_t least_size);
bool framing_repair(struct shrinker *s);

#endif
