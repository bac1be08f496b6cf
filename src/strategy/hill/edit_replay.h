/* The source of `hill`. It plays a parent, span by span, with some edits.
 *
 * Each span that the generator opens is matched by its origin with one of the parent's, and each
 * draw with a choice of that span. What finds no match is drawn afresh, and what is left over is
 * dropped. So however much an edit changes inside a span, all after it stays in line. */
#ifndef BEDIV_STRATEGY_HILL_EDIT_REPLAY_H
#define BEDIV_STRATEGY_HILL_EDIT_REPLAY_H

#include "strategy/hill/case_tree.h"
#include "strategy/hill/span_inference.h"
#include "strategy/hill/values.h"

enum edit_kind {
    /* Of a choice. */
    EDIT_REDRAW,
    EDIT_NUDGE,
    EDIT_ECHO,
    EDIT_SET,
    /* Of a loop's "go on" or "stop": the element goes, or another comes before it. */
    EDIT_DELETE,
    EDIT_INSERT_FRESH,
    EDIT_INSERT_GIFT,
    EDIT_INSERT_COPY,
    /* Of a span. A gift is a span of the same origin from a mate; to wrap makes it a part of a
       new one. */
    EDIT_REGENERATE,
    EDIT_SIMPLIFY,
    EDIT_GIFT,
    EDIT_COPY,
    EDIT_WRAP,
};

struct edit {
    enum edit_kind kind;
    uint32_t target; /* the parent's choice or node */
    uint32_t node;   /* the one that is copied */
    uint64_t value;  /* the ones that are set */
    struct view text;
};

enum { PLAYER_MAX_EDITS = 128, PLAYER_MAX_MATES = 32 };

struct limits {
    uint64_t lo, hi;
};

/* It is scratch: a new worker starts with an idle one. */
struct player {
    struct dice dice;
    struct points *names;
    struct source *saved; /* if set, it gives all the answers */
    const struct specimen *parent;
    const struct specimen *mates[PLAYER_MAX_MATES]; /* each gives one gift */
    size_t mate_count;

    struct edit edits[PLAYER_MAX_EDITS];
    size_t edit_count;
    uint8_t *edit_of_choice, *edit_of_node; /* numbers from 1 */

    /* Of the case that it makes. */
    const struct record *record;
    uint16_t *points;
    struct limits *limits; /* of each choice, if they are wanted */
    bool wants_limits;
    uint32_t focus, edits_made;
    int32_t changed_point; /* the last value that was changed, while the shape holds; or -1 */

    struct frame *frames, *top;
    struct inference inference;
};

struct player *player_create(struct shared *shared, size_t max_choices, struct rng *rng,
                             struct points *names);

/* Begins a case with no edits and no leaning. Without a parent it is fresh. */
void player_start(struct player *player, const struct specimen *parent);

/* Fails if there is no room, or the target has an edit. */
bool player_add_edit(struct player *player, struct edit edit);

/* As a source does. */
uint64_t player_answer(struct player *player, bd_case *c, const struct domain *domain);

#endif
