/* The syntax tree of a pattern, and the texts that it makes. Those match the pattern if its anchors
 * hold in them, which only the matcher checks. */
#ifndef BEDIV_GENERATORS_REGEX_TREE_H
#define BEDIV_GENERATORS_REGEX_TREE_H

#include "generators/regex/run.h"

enum node_kind { NODE_RUN, NODE_SEQUENCE, NODE_ALTERNATION, NODE_REPEAT, NODE_ANCHOR };
enum anchor { ANCHOR_START, ANCHOR_END, ANCHOR_BOUNDARY, ANCHOR_NO_BOUNDARY };

struct node {
    enum node_kind kind;
    size_t offset;        /* in the pattern */
    struct run run;       /* of a RUN */
    struct counts rounds; /* of a REPEAT */
    enum anchor anchor;
    struct node **children;
    size_t child_count;

    /* Set by tree_measure. */
    struct counts length; /* in characters; `max` takes a repeat with no bound at its shortest */
    size_t simplest_size; /* in bytes */
    const struct node *simplest_child; /* of an ALTERNATION */
};

struct node *tree_new(enum node_kind kind, size_t offset);
void tree_adopt(struct node *parent, struct node *child);
void tree_free(struct node *node);

/* The tree must be within the matcher's limits. Returns about how many bytes it takes. */
size_t tree_measure(struct node *node);

/* These append a text of a measured tree. */
void tree_write_simplest(const struct node *node, struct text *out);
void tree_write_random(const struct node *node, struct rng *rng, struct text *out);

#endif
