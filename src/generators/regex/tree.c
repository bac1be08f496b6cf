#include "generators/regex/tree.h"

#include "base/utf8.h"

/* Repeats with no bound share this many extra rounds and characters, as nested ones would multiply.
 */
enum { SPARE = 2000 };

struct node *tree_new(enum node_kind kind, size_t offset)
{
    struct node *node = memory_zeroed(1, sizeof *node);
    node->kind = kind;
    node->offset = offset;
    return node;
}

void tree_adopt(struct node *parent, struct node *child)
{
    APPEND(parent->children, parent->child_count, child);
}

void tree_free(struct node *node)
{
    if (!node)
        return;
    for (size_t i = 0; i < node->child_count; i++)
        tree_free(node->children[i]);
    code_set_free(&node->run.set);
    free(node->children);
    free(node);
}

/* ---- Measuring ---- */

static bool is_simpler(const struct node *a, const struct node *b)
{
    if (a->simplest_size != b->simplest_size)
        return a->simplest_size < b->simplest_size;
    CLEANUP(text_free) struct text of_a = {0};
    CLEANUP(text_free) struct text of_b = {0};
    tree_write_simplest(a, &of_a);
    tree_write_simplest(b, &of_b);
    return language_compare(text_view(&of_a), text_view(&of_b)) < 0;
}

static void measure_repeated(struct node *node, struct counts times, struct counts length,
                             size_t simplest_size)
{
    size_t most = times.max == UNBOUNDED ? MAX(times.min, 1) : times.max;
    node->length = (struct counts){times.min * length.min, most * length.max};
    node->simplest_size = times.min * simplest_size;
}

static void measure_with(struct node *node, const struct node *child)
{
    if (node->kind == NODE_REPEAT) {
        measure_repeated(node, node->rounds, child->length, child->simplest_size);
    } else if (node->kind == NODE_SEQUENCE) {
        node->length.min += child->length.min;
        node->length.max += child->length.max;
        node->simplest_size += child->simplest_size;
    } else {
        bool is_first = !node->simplest_child;
        node->length.min = is_first ? child->length.min : MIN(node->length.min, child->length.min);
        node->length.max = MAX(node->length.max, child->length.max);
        if (is_first || is_simpler(child, node->simplest_child))
            node->simplest_child = child;
        node->simplest_size = node->simplest_child->simplest_size;
    }
}

size_t tree_measure(struct node *node)
{
    size_t size = sizeof *node + node->run.set.members.count * sizeof(struct interval);
    if (node->kind == NODE_RUN)
        measure_repeated(node, node->run.length, (struct counts){1, 1},
                         utf8_encode((char[4]){0}, node->run.set.simplest));
    for (size_t i = 0; i < node->child_count; i++) {
        size += tree_measure(node->children[i]);
        measure_with(node, node->children[i]);
    }
    return size;
}

/* ---- Writing ---- */

struct writer {
    struct text *out;
    struct rng *rng; /* NULL for the simplest text */
    size_t spare;
    size_t end; /* from this size on, a repeat with no bound takes no extra round */
};

static size_t draw_count(struct writer *self, struct counts counts)
{
    if (!self->rng || self->out->size >= CHOICE_LIMIT)
        return counts.min;
    if (counts.max != UNBOUNDED)
        return run_draw_count(counts, CHOICE_LIMIT, self->rng);
    size_t count = run_draw_count(counts, self->spare, self->rng);
    self->spare -= count - counts.min;
    return count;
}

static void write_node(struct writer *self, const struct node *node);

static void write_repeat(struct writer *self, const struct node *node)
{
    for (size_t done = 0, count = draw_count(self, node->rounds); done < count; done++) {
        if (done >= node->rounds.min && node->rounds.max == UNBOUNDED &&
            self->out->size >= self->end)
            return;
        write_node(self, node->children[0]);
    }
}

static void write_node(struct writer *self, const struct node *node)
{
    if (node->kind == NODE_RUN)
        run_write(&node->run, draw_count(self, node->run.length), self->rng, self->out);
    else if (node->kind == NODE_REPEAT)
        write_repeat(self, node);
    else if (node->kind == NODE_ALTERNATION)
        write_node(self, self->rng
                             ? node->children[rng_below(self->rng, (uint32_t)node->child_count)]
                             : node->simplest_child);
    else
        for (size_t i = 0; i < node->child_count; i++)
            write_node(self, node->children[i]);
}

void tree_write_simplest(const struct node *node, struct text *out)
{
    write_node(&(struct writer){out}, node);
}

void tree_write_random(const struct node *node, struct rng *rng, struct text *out)
{
    write_node(&(struct writer){out, rng, SPARE, out->size + node->length.max + SPARE}, node);
}
