/* Checks map.c against a sorted array, and checks its invariants, over a sequence of operations. */
#include "map.h"

#include <bediv.h>

#include <stdlib.h>
#include <string.h>

enum { MAX_STEPS = 300, MAX_KEY = 255, MAX_VALUE = 12000 };

enum op { PUT, GET, ERASE, POP_LEAST, SELECT, RANK, LIST, SUM, ADD, ERASE_RANGE, OPS };

static const char *const names[OPS] = {"put",  "get",  "erase", "pop_least", "select",
                                       "rank", "list", "sum",   "add",       "erase_range"};

struct step {
    enum op op;
    int key; /* or a rank, or the start of a range */
    int last, value;
};

struct answer {
    int64_t number; /* a count or a sum, or whether there is an entry */
    struct map_entry entry;
};

struct model {
    struct map_entry entries[MAX_KEY + 1];
    int count;
};

/* ---- The model ---- */

static int rank_of(const struct model *m, int key)
{
    int rank = 0;
    while (rank < m->count && m->entries[rank].key < key)
        rank++;
    return rank;
}

/* Replaces the entries from `first` up to `end` with room for `gap` others. */
static void splice(struct model *m, int first, int end, int gap)
{
    memmove(m->entries + first + gap, m->entries + end, (m->count - end) * sizeof *m->entries);
    m->count += gap - (end - first);
}

static struct answer entry_if(bool present, const struct model *m, int rank)
{
    return present ? (struct answer){true, m->entries[rank]} : (struct answer){0};
}

static struct answer predict(struct model *m, struct step s)
{
    int first = rank_of(m, s.key);
    int end = rank_of(m, s.last + 1);
    struct answer a = {0};
    switch (s.op) {
    case PUT:
        splice(m, first, end, 1);
        m->entries[first] = (struct map_entry){s.key, s.value};
        break;
    case GET:
        return entry_if(first < end, m, first);
    case ERASE:
        a.number = end - first;
        splice(m, first, end, 0);
        break;
    case POP_LEAST:
        a = entry_if(m->count > 0, m, 0);
        splice(m, 0, m->count > 0, 0);
        break;
    case SELECT:
        return entry_if(s.key < m->count, m, s.key);
    case RANK:
        return (struct answer){.number = first};
    case LIST:
        return (struct answer){.number = m->count};
    case SUM:
        for (int i = first; i < end; i++)
            a.number += m->entries[i].value;
        break;
    case ADD:
        for (int i = first; i < end; i++)
            m->entries[i].value += s.value;
        break;
    default:
        splice(m, first, end, 0);
    }
    return a;
}

/* ---- The generator ---- */

/* Half of the keys are in the map, or few lookups and erasures would find anything. */
static int key(bd_case *c, const struct model *m)
{
    if (m->count > 0 && bd_maybe(c))
        return m->entries[bd_int(c, 0, m->count - 1)].key;
    return bd_int(c, 0, MAX_KEY);
}

static struct step step(bd_case *c, const struct model *m)
{
    static const unsigned weights[OPS] = {16, 3, 3, 1, 1, 1, 1, 2, 2, 1};
    struct step s = {.op = bd_weighted(c, weights, OPS)};
    if (s.op >= SUM) {
        int one = bd_int(c, 0, MAX_KEY);
        int other = bd_int(c, 0, MAX_KEY);
        s.key = one < other ? one : other;
        s.last = one < other ? other : one;
    } else if (s.op == SELECT) {
        s.key = s.last = bd_int(c, 0, m->count);
    } else if (s.op != POP_LEAST && s.op != LIST) {
        s.key = s.last = key(c, m);
    }
    if (s.op == PUT || s.op == ADD)
        s.value = bd_int(c, -MAX_VALUE, MAX_VALUE);
    return s;
}

/* ---- The properties ---- */

static struct answer perform(struct map *m, struct step s, struct map_entry *listed)
{
    struct answer a = {0};
    switch (s.op) {
    case PUT:
        map_put(m, s.key, s.value);
        break;
    case GET:
        a.number = map_get(m, s.key, &a.entry);
        break;
    case ERASE:
        a.number = map_erase(m, s.key);
        break;
    case POP_LEAST:
        a.number = map_pop_least(m, &a.entry);
        break;
    case SELECT:
        a.number = map_select(m, s.key, &a.entry);
        break;
    case RANK:
        a.number = map_rank(m, s.key);
        break;
    case LIST:
        a.number = map_list(m, listed);
        break;
    case SUM:
        a.number = map_sum(m, s.key, s.last);
        break;
    case ADD:
        map_add(m, s.key, s.last, s.value);
        break;
    default:
        map_erase_range(m, s.key, s.last);
    }
    return a;
}

static bool equal(struct map_entry a, struct map_entry b)
{
    return a.key == b.key && a.value == b.value;
}

struct totals {
    int height;
    int64_t sum;
};

/* Checks that a subtree, whose ancestors owe it `owed`, holds just these entries. */
static struct totals check_subtree(bd_case *c, const struct map_node *n, int64_t owed,
                                   const struct map_entry *entries, int count)
{
    BD_CHECK(c, n ? n->size == count : count == 0);
    if (!n)
        return (struct totals){0};
    int rank = n->left ? n->left->size : 0;
    BD_CHECK(c, rank < count);
    BD_CHECK(c, equal((struct map_entry){n->entry.key, n->entry.value + owed}, entries[rank]));
    struct totals left = check_subtree(c, n->left, owed + n->owed, entries, rank);
    struct totals right =
        check_subtree(c, n->right, owed + n->owed, entries + rank + 1, count - rank - 1);
    struct totals all = {1 + (left.height > right.height ? left.height : right.height),
                         left.sum + entries[rank].value + right.sum};
    BD_CHECK(c, abs(left.height - right.height) <= 1);
    BD_CHECK(c, n->height == all.height && n->sum + owed * count == all.sum);
    return all;
}

static void check(bd_case *c, const struct step *steps, size_t count)
{
    struct map *map = BD_NEW(c, struct map);
    BD_DEFER(c, map_destroy, map);
    struct model model = {0};
    struct map_entry listed[MAX_KEY + 1] = {0};
    for (const struct step *s = steps; s < steps + count; s++) {
        bd_note(c, "%s %d..%d, value %d", names[s->op], s->key, s->last, s->value);
        struct answer expected = predict(&model, *s);
        bd_begin(c);
        struct answer got = perform(map, *s, listed);
        bd_end(c);
        BD_CHECK_EQ(c, got.number, expected.number);
        BD_CHECK(c, equal(got.entry, expected.entry));
        for (int i = 0; s->op == LIST && i < model.count; i++)
            BD_CHECK(c, equal(listed[i], model.entries[i]));
        check_subtree(c, map->root, 0, model.entries, model.count);
    }
}

static void run(bd_case *c)
{
    struct step steps[MAX_STEPS];
    size_t count = 0;
    struct model model = {0};
    BD_REPEAT(c, 1, MAX_STEPS) {
        steps[count] = step(c, &model);
        predict(&model, steps[count++]);
    }
    bd_input(c, steps, count * sizeof *steps);
    check(c, steps, count);
}

PLANTED_PROPERTIES(MAP_FAULTS)
