/* A pattern as a nondeterministic automaton, by Thompson's construction. A repeated group is
 * written out, but a run is one state whatever its bounds. */
#ifndef BEDIV_GENERATORS_REGEX_AUTOMATON_H
#define BEDIV_GENERATORS_REGEX_AUTOMATON_H

#include "generators/regex/tree.h"

/* Each leads to the next state, except that a JUMP leads to its target, and a SPLIT to both. An
 * OPEN and a CLOSE stand around each part of the text that could be otherwise. */
enum state_kind {
    STATE_RUN,
    STATE_ANCHOR,
    STATE_SPLIT,
    STATE_JUMP,
    STATE_OPEN,
    STATE_CLOSE,
    STATE_ACCEPT
};

struct state {
    const struct node *node;
    enum state_kind kind;
    uint32_t target;
    uint32_t ring; /* where a RUN's slots start among all; it has one for each character it needs */

    /* The same state in the first optional round of a group, or else itself. Of two such twins the
     * earlier has more rounds left, and so accepts all that the later does. */
    uint32_t twin;
    bool has_twins;
    bool is_round; /* the part is one round of `node`, and not all of it */
};

struct automaton {
    struct state *states;
    size_t state_count, slot_count;
    bool has_anchors;
    const struct node *too_large; /* the node with which it passed a limit, or NULL */
};

#define AUTOMATON_LIMITS "50,000 states and 1,000,000 required characters"

/* It points into the tree. The caller frees its states. */
struct automaton automaton_build(const struct node *root);

#endif
