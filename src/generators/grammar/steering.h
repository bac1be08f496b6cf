/* Tells the generator which edges lead to a dead end, however far ahead: to a token that the
 * lexer's mode cannot give, that must fuse with the one before it, or that follows EOF. It also
 * tells which edges would leave the sentence blank.
 *
 * For each node and context (contexts.h), it knows the contexts in which the node's rule can then
 * end. A rule's goal is the set of contexts from which the rules that have called it can be
 * finished. An edge is a dead end if it cannot reach that goal. Most nodes have no such edge under
 * any goal, and there the generator need not ask.
 *
 * The contexts come from samples, and so may be wrong. Steering therefore changes only odds, and
 * never what a choice means or whether it can be replayed. */
#ifndef BEDIV_GENERATORS_GRAMMAR_STEERING_H
#define BEDIV_GENERATORS_GRAMMAR_STEERING_H

#include "generators/grammar/contexts.h"

/* A sentence's progress is its context's bit, with this one while it is blank. In a goal, this bit
 * says that the sentence may be blank when the rule ends, as more can follow. */
#define STEERING_BLANK (UINT64_C(1) << MAX_CONTEXTS)

enum outlook { OUTLOOK_DEAD_END, OUTLOOK_BLANK, OUTLOOK_GOOD };

struct steering {
    struct contexts contexts;
    uint64_t *reach; /* for each node and context */
    uint64_t *risks; /* for each node: the progress with which its outlooks may differ */
    bool *shows;     /* for each node: it writes something that is not blank */
    bool *can_show;  /* for each node: it can lead to one that does */
    uint64_t last_goal;
    bool *is_balanced; /* for each rule (lexer/mode_stack.h) */
    uint64_t balanced_ends[MAX_CONTEXTS];
};

/* Sets the grammar's `steering`. */
void steering_create(struct grammar *grammar);
void steering_free(struct steering *steering);

/* The goal of a rule that returns to `node`, in a rule that has `goal`. */
uint64_t steering_goal_before(const struct steering *self, uint32_t node, uint64_t goal);

/* A mask for the goal of a rule that began in a context. Contexts alone cannot tell which mode a
 * `popMode` leads back to, but a balanced rule ends in the one in which it began. */
static inline uint64_t steering_possible_ends(const struct steering *self, uint32_t rule,
                                              uint32_t context)
{
    return self->is_balanced[rule] ? self->balanced_ends[context] : UINT64_MAX;
}

/* Of going on at `node`, which may be 0. */
enum outlook steering_outlook(const struct steering *self, uint32_t node, uint64_t progress,
                              uint64_t goal);

#endif
