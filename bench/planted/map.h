/* An ordered map as an AVL tree, with ranks, and with sums, additions and erasures over ranges in
 * logarithmic time. A range includes both of its bounds. */
#ifndef MAP_H
#define MAP_H

#include "planted.h"

#include <stdbool.h>
#include <stdint.h>

// clang-format off
#define MAP_FAULTS(X)                                                                              \
    X(rebalancing)  /* shallow: a child in balance gets a double rotation */                       \
    X(lookup_cache) /* medium: the last node found is kept though its entry has moved */           \
    X(lazy_update)  /* medium: the additions that a subtree is owed overflow their field */        \
    X(range_cache)  /* deep: the last sum is kept when the least entry is popped */                \
    X(traversal)    /* deep: the path has room for the height of a complete tree, and one more */
// clang-format on

enum { FAULT_sound, MAP_FAULTS(PLANTED_ENUMERATOR) };

struct map_entry {
    int key;
    int64_t value;
};

/* The layout is public so that a test can check the invariants. A node's value and sum lack what
 * its ancestors owe. */
struct map_node {
    struct map_node *left, *right;
    struct map_entry entry;
    int height, size;
    int64_t sum;
    int64_t owed; /* still to be added to each value below this node */
};

/* All zeros is an empty map. */
struct map {
    struct map_node *root;
    struct map_node *spare; /* nodes to reuse, linked by `left` */
    struct map_node *found; /* the last that map_get found, if it is still owed nothing */
    struct {
        bool valid;
        int lo, hi;
        int64_t sum;
    } last_sum;
};

void map_destroy(struct map *m);
void map_put(struct map *m, int key, int64_t value);

/* These return false if there is no such entry. */
bool map_get(struct map *m, int key, struct map_entry *out);
bool map_erase(struct map *m, int key);
bool map_pop_least(struct map *m, struct map_entry *out);
bool map_select(struct map *m, int rank, struct map_entry *out);

/* The number of keys below `key`. */
int map_rank(const struct map *m, int key);

int64_t map_sum(struct map *m, int lo, int hi);
void map_add(struct map *m, int lo, int hi, int64_t amount);
void map_erase_range(struct map *m, int lo, int hi);

/* Copies all entries in order, and returns their number. */
int map_list(struct map *m, struct map_entry *out);

#endif
