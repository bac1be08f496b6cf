/* A stateful property: a sequence of operations on a ring buffer, checked against a plain array.
 *
 *     bediv-cc queue.c -o queue && ./queue
 *
 * It fails, as `grow` has a bug, and the report has only the few steps that show it. */
#include <bediv.h>

#include <stdlib.h>

/* ---- The subject ---- */

struct queue {
    int *items;
    size_t head, count, capacity;
};

static void grow(struct queue *q)
{
    q->capacity = q->capacity ? 2 * q->capacity : 2;
    /* The bug: items that had wrapped around to the front are not moved. */
    int *items = realloc(q->items, q->capacity * sizeof *items);
    if (!items)
        abort();
    for (size_t i = q->count; i < q->capacity; i++)
        items[i] = 0;
    q->items = items;
}

static void push(struct queue *q, int item)
{
    if (q->count == q->capacity)
        grow(q);
    q->items[(q->head + q->count++) % q->capacity] = item;
}

static int pop(struct queue *q)
{
    int item = q->items[q->head];
    q->head = (q->head + 1) % q->capacity;
    q->count--;
    return item;
}

static void destroy(struct queue *q)
{
    free(q->items);
}

/* ---- The property ---- */

enum { MAX_STEPS = 100 };

BD_PROPERTY(behaves_like_an_array, c)
{
    struct queue *q = BD_NEW(c, struct queue);
    BD_DEFER(c, destroy, q);
    int model[MAX_STEPS];
    size_t first = 0;
    size_t end = 0;

    /* Each round is one step, so the shrinker can drop any of them. A weight of zero rules out a
     * step that the state does not allow. */
    BD_REPEAT(c, 0, MAX_STEPS) {
        const unsigned weights[] = {3, first < end ? 2 : 0};
        if (bd_weighted(c, weights, 2) == 1 && first < end) {
            bd_note(c, "pop");
            BD_CHECK_EQ(c, pop(q), model[first++]);
        } else {
            model[end] = bd_int(c, 0, 99);
            bd_note(c, "push %d", model[end]);
            push(q, model[end++]);
        }
        BD_CHECK_EQ(c, q->count, end - first);
    }
}
