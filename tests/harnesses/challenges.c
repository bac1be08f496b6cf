/* The twelve problems of the public shrinking challenge (github.com/jlink/shrinking-challenge),
 * written from their descriptions. Each prints its case as its input. */
#include <bediv.h>

#include <limits.h>
#include <stdlib.h>

enum { MAX_LENGTH = 100 };

struct list {
    int items[MAX_LENGTH];
    size_t length;
};

static void show(bd_case *c, bd_buf *out)
{
    bd_slice text = bd_buf_slice(out);
    bd_input(c, text.data, text.size);
}

static void print(bd_buf *out, const struct list *list)
{
    bd_puts(out, "[");
    for (size_t i = 0; i < list->length; i++)
        bd_printf(out, "%s%d", i ? "," : "", list->items[i]);
    bd_puts(out, "]");
}

static struct list *list_of(bd_case *c, bd_buf *out, size_t min, int lo, int hi)
{
    BD_SPAN(c);
    struct list *list = BD_NEW(c, struct list);
    BD_REPEAT(c, min, MAX_LENGTH)
        list->items[list->length++] = bd_int(c, lo, hi);
    print(out, list);
    show(c, out);
    return list;
}

static struct list *any_list(bd_case *c, bd_buf *out)
{
    return list_of(c, out, 0, INT_MIN, INT_MAX);
}

/* Adds the list's items to a set, which stops growing at five. */
static void collect(struct list *set, const struct list *list)
{
    for (size_t i = 0; i < list->length && set->length < 5; i++) {
        size_t at = 0;
        while (at < set->length && set->items[at] != list->items[i])
            at++;
        set->items[at] = list->items[i];
        set->length += at == set->length;
    }
}

BD_PROPERTY(reverse, c)
{
    const struct list *list = any_list(c, bd_buf_new(c));
    for (size_t i = 0; i < list->length; i++)
        BD_CHECK(c, list->items[i] == list->items[list->length - 1 - i]);
}

BD_PROPERTY(bound5, c)
{
    bd_buf *out = bd_buf_new(c);
    int16_t total = 0;
    for (int i = 0; i < 5; i++) {
        const struct list *list = list_of(c, out, 0, INT16_MIN, INT16_MAX);
        int16_t sum = 0;
        for (size_t at = 0; at < list->length; at++)
            sum = (int16_t)(sum + list->items[at]);
        BD_ASSUME(c, sum < 256);
        total = (int16_t)(total + sum);
    }
    BD_CHECK(c, total < 5 * 256);
}

struct result {
    int64_t value;
    bool is_literal, has_divided_by_zero;
};

static struct result expression(bd_case *c, bd_buf *out, int depth)
{
    BD_SPAN(c);
    size_t kind = bd_choose(c, depth < 5 ? 3 : 1);
    if (kind == 0) {
        int value = bd_int(c, INT_MIN, INT_MAX);
        bd_printf(out, "%d", value);
        return (struct result){value, true, false};
    }
    bd_puts(out, depth ? "(" : "");
    struct result a = expression(c, out, depth + 1);
    bd_puts(out, kind == 1 ? "+" : "/");
    struct result b = expression(c, out, depth + 1);
    bd_puts(out, depth ? ")" : "");
    BD_ASSUME(c, kind == 1 || !b.is_literal || b.value != 0);
    bool fails = a.has_divided_by_zero || b.has_divided_by_zero || (kind == 2 && b.value == 0);
    return (struct result){fails       ? 0
                           : kind == 1 ? a.value + b.value
                                       : a.value / b.value,
                           false, fails};
}

BD_PROPERTY(calculator, c)
{
    bd_buf *out = bd_buf_new(c);
    struct result result = expression(c, out, 0);
    show(c, out);
    BD_CHECK(c, !result.has_divided_by_zero);
}

BD_PROPERTY(large_union_list, c)
{
    bd_buf *out = bd_buf_new(c);
    struct list *set = BD_NEW(c, struct list);
    BD_REPEAT(c, 0, MAX_LENGTH)
        collect(set, any_list(c, out));
    BD_CHECK(c, set->length < 5);
}

BD_PROPERTY(length_list, c)
{
    bd_buf *out = bd_buf_new(c);
    struct list *list = BD_NEW(c, struct list);
    int largest = 0;
    list->length = (size_t)bd_int(c, 1, MAX_LENGTH);
    for (size_t i = 0; i < list->length; i++) {
        list->items[i] = bd_int(c, 0, 1000);
        largest = list->items[i] > largest ? list->items[i] : largest;
    }
    print(out, list);
    show(c, out);
    BD_CHECK(c, largest < 900);
}

BD_PROPERTY(coupling, c)
{
    const struct list *list = list_of(c, bd_buf_new(c), 0, 0, 10);
    for (size_t i = 0; i < list->length; i++)
        BD_ASSUME(c, (size_t)list->items[i] < list->length);
    for (int i = 0; i < (int)list->length; i++)
        BD_CHECK(c, list->items[i] == i || list->items[list->items[i]] != i);
}

BD_PROPERTY(deletion, c)
{
    bd_buf *out = bd_buf_new(c);
    const struct list *list = list_of(c, out, 1, INT_MIN, INT_MAX);
    int removed = list->items[bd_int(c, 0, (int)list->length - 1)];
    bd_printf(out, " %d", removed);
    show(c, out);
    size_t count = 0;
    for (size_t i = 0; i < list->length; i++)
        count += list->items[i] == removed;
    BD_CHECK(c, count == 1);
}

BD_PROPERTY(distinct, c)
{
    struct list *set = BD_NEW(c, struct list);
    collect(set, any_list(c, bd_buf_new(c)));
    BD_CHECK(c, set->length < 3);
}

BD_PROPERTY(nested_lists, c)
{
    bd_buf *out = bd_buf_new(c);
    size_t total = 0;
    BD_REPEAT(c, 0, MAX_LENGTH)
        total += any_list(c, out)->length;
    BD_CHECK(c, total <= 10);
}

static void check_difference(bd_case *c, int least, int most)
{
    bd_buf *out = bd_buf_new(c);
    int a = bd_int(c, 1, INT_MAX);
    int b = bd_int(c, 1, INT_MAX);
    bd_printf(out, "%d,%d", a, b);
    show(c, out);
    BD_CHECK(c, a < 10 || abs(a - b) < least || abs(a - b) > most);
}

BD_PROPERTY(difference_zero, c)
{
    check_difference(c, 0, 0);
}

BD_PROPERTY(difference_small, c)
{
    check_difference(c, 1, 4);
}

BD_PROPERTY(difference_one, c)
{
    check_difference(c, 1, 1);
}
