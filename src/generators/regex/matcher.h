/* Runs an automaton over a text, in all its states at once, as Pike's machine does. So it never
 * backtracks: a character costs at most one visit of each state. */
#ifndef BEDIV_GENERATORS_REGEX_MATCHER_H
#define BEDIV_GENERATORS_REGEX_MATCHER_H

#include "generators/regex/automaton.h"

/* It takes over the automaton's states. */
struct matcher *matcher_create(struct automaton automaton);
void matcher_free(struct matcher *matcher);

/* In bytes. */
size_t matcher_size(const struct matcher *matcher);

/* As a language's. It reads no further than a match could go. */
size_t matcher_longest_prefix(struct matcher *matcher, struct view text);

/* Allows that many more visits of states in all, after which nothing matches. There is no limit at
 * first. */
void matcher_allow(struct matcher *matcher, int64_t steps);
bool matcher_is_exhausted(const struct matcher *matcher);

/* The anchor that last did not hold, or NULL. */
const struct node *matcher_failed_anchor(const struct matcher *matcher);

/* A stretch of a text, and the node that matched it. */
struct part {
    const struct node *node;
    bool is_round; /* one round of the node, and not all of it */
    struct stretch stretch;
};

struct parts {
    struct part *items;
    size_t count;
};

/* One way in which all of a text matches, with each part before those inside it. There are none if
 * it does not match, or if the ways are too many to follow. They last until the next call. */
struct parts matcher_parse(struct matcher *matcher, struct view text);

#endif
