/* The state of a sentence that is being drawn, which generate.c and rule_copier.c share. */
#ifndef BEDIV_GENERATORS_GRAMMAR_GENERATOR_H
#define BEDIV_GENERATORS_GRAMMAR_GENERATOR_H

#include "generators/grammar/rule_cache.h"
#include "generators/grammar/steering.h"
#include "generators/grammar/writer.h"

struct frame {
    uint32_t call;     /* the node that has called the rule */
    uint8_t context;   /* in which the rule began */
    bool is_recording; /* the rule has the last of the `recordings` */
    uint64_t goal;     /* the rule's (steering.h), once it has been needed */
};

/* How things stood before a rule that may go into the cache. */
struct recording {
    struct expansion made;
    struct price spare;
    int64_t refunds;
    size_t start, end_choice, fresh_answers;
};

/* The grammar keeps it from one case to the next, for the sake of its lists and its cache. */
struct generator {
    struct writer writer;
    bd_case *c;
    struct grammar *grammar;
    const struct network_node *nodes;
    const union node_odds *odds;
    struct steering *steering;
    struct span_copier *copier; /* or NULL */

    struct price spare;
    int64_t refunds; /* what tokens shorter than their examples have added to that */
    size_t first_choice;
    uint64_t progress; /* as in steering.h */
    bool is_after_eof;
    uint32_t token; /* the node whose text is being drawn */

    LIST_OF(struct frame) frames;
    uint32_t known_goals;          /* how many of the first frames have theirs */
    uint32_t *open_counts;         /* for each rule, how many frames it has */
    LIST_OF(uint32_t) outer_spans; /* around each rule and iteration, if the case keeps spans */
    uint32_t open_spans;
    LIST_OF(struct recording) recordings;
    struct rule_cache cache;
};

static inline bool generator_affords(const struct generator *self, const struct price *extra)
{
    return extra->choices <= self->spare.choices && extra->steps <= self->spare.steps;
}

static inline void generator_pay(struct generator *self, struct price extra)
{
    self->spare.choices -= extra.choices;
    self->spare.steps -= extra.steps;
}

#endif
