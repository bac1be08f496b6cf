#include "map.h"

#include <assert.h>
#include <limits.h>
#include <stdlib.h>

/* ---- Nodes ---- */

static int height(const struct map_node *n)
{
    return n ? n->height : 0;
}

static int size(const struct map_node *n)
{
    return n ? n->size : 0;
}

static int64_t sum(const struct map_node *n)
{
    return n ? n->sum : 0;
}

static struct map_node *acquire(struct map *m, struct map_entry entry)
{
    struct map_node *n = m->spare;
    if (n)
        m->spare = n->left;
    else
        n = malloc(sizeof *n);
    if (!n)
        abort();
    *n = (struct map_node){.entry = entry, .height = 1, .size = 1, .sum = entry.value};
    return n;
}

static void release(struct map *m, struct map_node *n)
{
    n->left = m->spare;
    m->spare = n;
}

static void release_all(struct map *m, struct map_node *n)
{
    if (!n)
        return;
    release_all(m, n->left);
    release_all(m, n->right);
    release(m, n);
}

static void add_to_all(struct map_node *n, int64_t amount)
{
    if (!n)
        return;
    n->entry.value += amount;
    n->sum += amount * n->size;
    int64_t owed = n->owed + amount;
    n->owed = PLANTED(lazy_update) ? (int16_t)owed : owed;
}

/* Pays what a node owes its children, which must come before any use of their values. */
static void settle(struct map_node *n)
{
    if (!n->owed)
        return;
    add_to_all(n->left, n->owed);
    add_to_all(n->right, n->owed);
    n->owed = 0;
}

static struct map_node *refresh(struct map_node *n)
{
    n->height = 1 + (height(n->left) > height(n->right) ? height(n->left) : height(n->right));
    n->size = 1 + size(n->left) + size(n->right);
    n->sum = n->entry.value + sum(n->left) + sum(n->right);
    return n;
}

/* ---- Balance ---- */

static struct map_node *rotate_left(struct map_node *n)
{
    struct map_node *top = n->right;
    assert(top);
    settle(n);
    settle(top);
    n->right = top->left;
    top->left = refresh(n);
    return refresh(top);
}

static struct map_node *rotate_right(struct map_node *n)
{
    struct map_node *top = n->left;
    assert(top);
    settle(n);
    settle(top);
    n->left = top->right;
    top->right = refresh(n);
    return refresh(top);
}

static int lean(const struct map_node *n)
{
    return n ? height(n->right) - height(n->left) : 0;
}

static struct map_node *balance(struct map_node *n)
{
    if (lean(n) > 1) {
        if (lean(n->right) < (PLANTED(rebalancing) ? 1 : 0))
            n->right = rotate_right(n->right);
        return rotate_left(n);
    }
    if (lean(n) < -1) {
        if (lean(n->left) > 0)
            n->left = rotate_left(n->left);
        return rotate_right(n);
    }
    return refresh(n);
}

/* Makes one tree of two of any heights, and of a settled node whose key lies between them. */
static struct map_node *join(struct map_node *left, struct map_node *n, struct map_node *right)
{
    if (left && height(left) > height(right) + 1) {
        settle(left);
        left->right = join(left->right, n, right);
        return balance(left);
    }
    if (right && height(right) > height(left) + 1) {
        settle(right);
        right->left = join(left, n, right->left);
        return balance(right);
    }
    n->left = left;
    n->right = right;
    return refresh(n);
}

struct halves {
    struct map_node *below, *rest;
};

static struct halves split(struct map_node *n, int64_t key)
{
    if (!n)
        return (struct halves){0};
    settle(n);
    if (n->entry.key < key) {
        struct halves h = split(n->right, key);
        return (struct halves){join(n->left, n, h.below), h.rest};
    }
    struct halves h = split(n->left, key);
    return (struct halves){h.below, join(h.rest, n, n->right)};
}

static struct map_node *detach_least(struct map_node **tree)
{
    struct map_node *n = *tree;
    settle(n);
    if (!n->left) {
        *tree = n->right;
        return n;
    }
    struct map_node *least = detach_least(&n->left);
    *tree = balance(n);
    return least;
}

/* ---- Single entries ---- */

void map_destroy(struct map *m)
{
    release_all(m, m->root);
    while (m->spare) {
        struct map_node *n = m->spare;
        m->spare = n->left;
        free(n);
    }
    *m = (struct map){0};
}

static struct map_node *put(struct map *m, struct map_node *n, struct map_entry entry)
{
    if (!n)
        return acquire(m, entry);
    settle(n);
    if (entry.key < n->entry.key)
        n->left = put(m, n->left, entry);
    else if (entry.key > n->entry.key)
        n->right = put(m, n->right, entry);
    else
        n->entry = entry;
    return balance(n);
}

void map_put(struct map *m, int key, int64_t value)
{
    m->last_sum.valid = false;
    m->root = put(m, m->root, (struct map_entry){key, value});
}

bool map_get(struct map *m, int key, struct map_entry *out)
{
    struct map_node *n = m->found && m->found->entry.key == key ? m->found : m->root;
    while (n && n->entry.key != key) {
        settle(n);
        n = key < n->entry.key ? n->left : n->right;
    }
    if (!n)
        return false;
    m->found = n;
    *out = n->entry;
    return true;
}

static struct map_node *erase(struct map *m, struct map_node *n, int key)
{
    if (!n)
        return NULL;
    settle(n);
    if (key < n->entry.key) {
        n->left = erase(m, n->left, key);
    } else if (key > n->entry.key) {
        n->right = erase(m, n->right, key);
    } else if (!n->left || !n->right) {
        struct map_node *child = n->left ? n->left : n->right;
        release(m, n);
        return child;
    } else if (!n->right->left) {
        struct map_node *next = n->right;
        settle(next);
        next->left = n->left;
        release(m, n);
        n = next;
    } else {
        struct map_node *next = detach_least(&n->right);
        n->entry = next->entry;
        if (!PLANTED(lookup_cache) && m->found == next)
            m->found = n;
        release(m, next);
    }
    return balance(n);
}

bool map_erase(struct map *m, int key)
{
    int before = size(m->root);
    if (m->found && m->found->entry.key == key)
        m->found = NULL;
    m->last_sum.valid = false;
    m->root = erase(m, m->root, key);
    return size(m->root) < before;
}

bool map_pop_least(struct map *m, struct map_entry *out)
{
    if (!m->root)
        return false;
    struct map_node *least = detach_least(&m->root);
    *out = least->entry;
    if (m->found && m->found->entry.key == out->key)
        m->found = NULL;
    if (!PLANTED(range_cache))
        m->last_sum.valid = false;
    release(m, least);
    return true;
}

bool map_select(struct map *m, int rank, struct map_entry *out)
{
    struct map_node *n = m->root;
    while (n && rank != size(n->left)) {
        settle(n);
        if (rank < size(n->left)) {
            n = n->left;
        } else {
            rank -= size(n->left) + 1;
            n = n->right;
        }
    }
    if (n)
        *out = n->entry;
    return n;
}

int map_rank(const struct map *m, int key)
{
    int rank = 0;
    for (const struct map_node *n = m->root; n; n = key <= n->entry.key ? n->left : n->right)
        if (key > n->entry.key)
            rank += size(n->left) + 1;
    return rank;
}

/* ---- Ranges ---- */

static int64_t sum_below(struct map_node *n, int64_t key)
{
    if (!n)
        return 0;
    settle(n);
    if (key <= n->entry.key)
        return sum_below(n->left, key);
    return sum(n->left) + n->entry.value + sum_below(n->right, key);
}

int64_t map_sum(struct map *m, int lo, int hi)
{
    if (!m->last_sum.valid || m->last_sum.lo != lo || m->last_sum.hi != hi) {
        m->last_sum.sum = sum_below(m->root, (int64_t)hi + 1) - sum_below(m->root, lo);
        m->last_sum.lo = lo;
        m->last_sum.hi = hi;
        m->last_sum.valid = true;
    }
    return m->last_sum.sum;
}

/* A bound at the limit of its type tells that the whole subtree is on the right side of it. */
static void add(struct map_node *n, int lo, int hi, int64_t amount)
{
    if (!n || (lo == INT_MIN && hi == INT_MAX)) {
        add_to_all(n, amount);
        return;
    }
    settle(n);
    if (n->entry.key < lo) {
        add(n->right, lo, hi, amount);
    } else if (n->entry.key > hi) {
        add(n->left, lo, hi, amount);
    } else {
        n->entry.value += amount;
        add(n->left, lo, INT_MAX, amount);
        add(n->right, INT_MIN, hi, amount);
    }
    refresh(n);
}

void map_add(struct map *m, int lo, int hi, int64_t amount)
{
    m->found = NULL;
    m->last_sum.valid = false;
    add(m->root, lo, hi, amount);
}

void map_erase_range(struct map *m, int lo, int hi)
{
    m->found = NULL;
    m->last_sum.valid = false;
    struct halves low = split(m->root, lo);
    struct halves high = split(low.rest, (int64_t)hi + 1);
    release_all(m, high.below);
    m->root = low.below;
    if (high.rest) {
        struct map_node *middle = detach_least(&high.rest);
        m->root = join(low.below, middle, high.rest);
    }
}

int map_list(struct map *m, struct map_entry *out)
{
    if (!m->root)
        return 0;
    int bits = 32 - __builtin_clz((unsigned)m->root->size);
    int capacity = PLANTED(traversal) ? bits + 1 : 2 * bits;
    struct map_node *path[capacity];
    int depth = 0;
    int count = 0;
    for (struct map_node *n = m->root;;) {
        for (; n; n = n->left) {
            assert(depth < capacity);
            settle(n);
            path[depth++] = n;
        }
        /* Climb past the nodes whose right subtrees are done. */
        while (depth > 0 && count > 0 && path[depth - 1]->entry.key <= out[count - 1].key)
            depth--;
        if (depth == 0)
            return count;
        out[count++] = path[depth - 1]->entry;
        n = path[depth - 1]->right;
    }
}
