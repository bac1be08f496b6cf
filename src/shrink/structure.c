/* The passes that delete choices or move them. Deleting an arbitrary range would shift the later
 * choices to other draws, and seldom keep the failure. So these passes delete what the generator
 * treats as a unit: an element of a list, an optional part with its coin, or all of a subtree but
 * one descendant. Where another choice depends on the deleted ones, such as a count or an index,
 * they change it in the same step. */
#include "shrink/shrinker.h"

enum { LONGEST_BLOCK = 4 };

static bool is_flag(const struct shrinker *s, size_t index, enum choice_kind kind, bool value)
{
    return index < s->best.count && s->best.items[index].kind == kind &&
           s->best.items[index].value == value;
}

/* A round of BD_REPEAT starts with its "go on". So may a span around the whole loop, but that one
 * also has the loop's first round as its child. */
static bool is_element(const struct shrinker *s, uint32_t number)
{
    const struct span *span = &s->spans[number];
    return number <= s->span_count && is_flag(s, span->first, CHOICE_REPEAT, true) &&
           (number == s->span_count || span[1].first != span->first);
}

/* The span of the same origin that starts where this one ends, under the same parent; or 0. */
static uint32_t next_sibling(const struct shrinker *s, uint32_t number)
{
    const struct span *span = &s->spans[number];
    uint32_t next = number + 1;
    while (next <= s->span_count && s->spans[next].first < span->end)
        next++;
    return next <= s->span_count && s->spans[next].first == span->end &&
                   s->spans[next].parent == span->parent && s->spans[next].origin == span->origin
               ? next
               : 0;
}

static bool starts_list(const struct shrinker *s, uint32_t number)
{
    uint32_t before = number - 1;
    while (before > s->spans[number].parent && s->spans[before].parent != s->spans[number].parent)
        before = s->spans[before].parent;
    return is_element(s, number) &&
           (before == s->spans[number].parent || next_sibling(s, before) != number);
}

struct list {
    size_t count, removable; /* of elements; the list's minimum length limits the second */
    struct range chosen;     /* the choices of the elements that were asked for */
};

static struct list list_at(const struct shrinker *s, uint32_t head, size_t from, size_t count)
{
    struct list list = {0};
    for (uint32_t each = is_element(s, head) ? head : 0; each; each = next_sibling(s, each)) {
        if (list.count == from)
            list.chosen.from = s->spans[each].first;
        if (list.count >= from && list.count < from + count)
            list.chosen.to = s->spans[each].end;
        list.removable += s->bounds[s->spans[each].first].lo == 0;
        list.count++;
    }
    return list;
}

/* Tries the whole list, then its halves, and so on down to single elements. */
static void drop_from_list(struct shrinker *s, uint32_t head)
{
    struct span first = s->spans[head];
    for (size_t size = list_at(s, head, 0, 0).removable; size;
         size = size > 1 ? (size + 1) / 2 : 0) {
        for (size_t from = 0; !s->is_over;) {
            bool is_there = head <= s->span_count && s->spans[head].first == first.first;
            struct list list = is_there ? list_at(s, head, from, size) : (struct list){0};
            if (from >= list.count || MIN(size, list.count - from) > list.removable)
                break;
            shrinker_draft(s);
            shrinker_delete(s, list.chosen);
            from += shrinker_try(s, 0) ? 0 : size;
        }
    }
}

void pass_drop_elements(struct shrinker *s)
{
    EACH_SPAN(s, number)
    if (starts_list(s, number))
        drop_from_list(s, number);
}

static bool is_already_simplest(const struct shrinker *s, struct range range)
{
    for (size_t i = range.from; i < range.to; i++)
        if (s->best.items[i].size || s->best.items[i].value != s->bounds[i].simplest)
            return false;
    return true;
}

/* Turns off the coin that stands before a span, or else makes all of the span the simplest. */
void pass_drop_optionals(struct shrinker *s)
{
    EACH_SPAN(s, number)
    {
        struct range range = range_of(&s->spans[number]);
        size_t coin = range.from - 1;
        if (is_flag(s, coin, CHOICE_MAYBE, true) || is_flag(s, coin, CHOICE_CHANCE, true)) {
            shrinker_draft(s);
            s->draft[coin].value = false;
            shrinker_delete(s, range);
            if (shrinker_try(s, shrinker_span_at(s, coin))) {
                number--;
                continue;
            }
        }
        range.from += is_element(s, number);
        if (range.to - range.from > 1 && !is_already_simplest(s, range)) {
            shrinker_draft(s);
            shrinker_delete(s, range);
            shrinker_try(s, number);
        }
    }
}

/* Tries the draft in which `inner` has taken the place of `outer`, under a guide. Either side of a
 * coin may be the one that makes a leaf, so both are tried. */
static bool try_guided(struct shrinker *s, uint32_t outer, uint32_t inner)
{
    struct range range = range_of(&s->spans[inner]);
    struct guide guide = {s->positions, range.to - range.from};
    uint32_t levels = 0;
    for (uint32_t each = inner; each > outer; each = s->spans[each].parent)
        levels++;
    for (size_t i = 0; i < guide.count; i++) {
        s->positions[i] = s->bounds[range.from + i].position;
        s->positions[i].depth -= levels;
    }
    if (shrinker_try_guided(s, outer, guide))
        return true;
    guide.coin = true;
    return shrinker_try_guided(s, outer, guide);
}

static bool hoist_into(struct shrinker *s, uint32_t number, bool is_guided)
{
    struct span outer = s->spans[number];
    for (uint32_t inner = number + 1;
         inner <= s->span_count && s->spans[inner].first < outer.end && !s->is_over; inner++) {
        if (s->spans[inner].origin != outer.origin)
            continue;
        shrinker_draft(s);
        shrinker_replace(s, range_of(&outer), range_of(&s->spans[inner]));
        if (is_guided ? try_guided(s, number, inner) : shrinker_try(s, number))
            return true;
    }
    return false;
}

static void hoist_all(struct shrinker *s, bool is_guided)
{
    EACH_SPAN(s, number)
    while (number <= s->span_count && hoist_into(s, number, is_guided))
        continue;
}

/* Replaces a span with one of its descendants of the same origin. */
void pass_hoist(struct shrinker *s)
{
    hoist_all(s, false);
}

/* The same for a descendant that reaches the generator's limit on depth; see `struct guide`. */
void pass_hoist_guided(struct shrinker *s)
{
    hoist_all(s, true);
}

/* Where one list stops and the next starts, joins the two. */
void pass_join(struct shrinker *s)
{
    EACH_CHOICE(s, index)
    {
        while (is_flag(s, index, CHOICE_REPEAT, false) &&
               is_flag(s, index + 1, CHOICE_REPEAT, true)) {
            shrinker_draft(s);
            shrinker_delete(s, (struct range){index, index + 2});
            if (!shrinker_try(s, 0))
                break;
        }
    }
}

/* If an integer is the count of a list, returns the number of choices in each element, and
 * otherwise 0. Lowering it by one shows that, whether or not the case then fails. */
static size_t choices_per_element(struct shrinker *s, size_t index)
{
    size_t before = s->best.count;
    uint64_t runs = s->runs;
    shrinker_draft(s);
    s->draft[index].value--;
    shrinker_try(s, 0);
    size_t after = record_choices(s->judge->record).count;
    return s->runs > runs && after < before ? before - after : 0;
}

static bool may_be_count(const struct shrinker *s, size_t index)
{
    return is_integer(s, index) && distance_of(s, index) &&
           s->best.items[index].value < s->best.count - index;
}

/* As drop_from_list, for elements of `width` choices whose count was drawn before them. */
static void drop_counted(struct shrinker *s, size_t index, size_t width)
{
    for (size_t size = distance_of(s, index); size; size = size > 1 ? (size + 1) / 2 : 0) {
        for (size_t from = 0;
             may_be_count(s, index) && from < s->best.items[index].value && !s->is_over;) {
            size_t count = MIN(size, s->best.items[index].value - from);
            struct range range = {index + 1 + from * width, index + 1 + (from + count) * width};
            if (range.to > s->best.count || count > distance_of(s, index))
                break;
            shrinker_draft(s);
            s->draft[index].value -= count;
            shrinker_delete(s, range);
            from += shrinker_try(s, 0) ? 0 : size;
        }
    }
}

/* The same for elements of any size, if each is a span. */
static void drop_counted_spans(struct shrinker *s, size_t index)
{
    for (size_t at = index + 1; may_be_count(s, index) && !s->is_over;) {
        uint32_t number = 1;
        while (number <= s->span_count && s->spans[number].first != at)
            number++;
        if (number > s->span_count || is_element(s, number))
            return;
        size_t end = s->spans[number].end;
        shrinker_draft(s);
        s->draft[index].value--;
        shrinker_delete(s, (struct range){at, end});
        at = shrinker_try(s, 0) ? at : end;
    }
}

/* Shortens the lists whose length is drawn first, as an integer. */
void pass_shorten_counted(struct shrinker *s)
{
    EACH_CHOICE(s, index)
    {
        size_t width = may_be_count(s, index) ? choices_per_element(s, index) : 0;
        if (width && may_be_count(s, index)) {
            drop_counted_spans(s, index);
            if (may_be_count(s, index))
                drop_counted(s, index, width);
        }
    }
}

/* Lowers each integer from `from` on that may be the index of an element past `position`. Returns
 * whether there was any. */
static bool renumber(struct shrinker *s, size_t from, size_t position, size_t count)
{
    bool any = false;
    for (size_t i = from; i < s->best.count; i++) {
        bool is_index =
            is_integer(s, i) && s->draft[i].value > position && s->draft[i].value < count;
        s->draft[i].value -= is_index;
        any |= is_index;
    }
    return any;
}

/* Drops an element, and lowers the integers that may point past it. */
void pass_drop_and_renumber(struct shrinker *s)
{
    EACH_SPAN(s, head)
    {
        for (size_t at = 0; head <= s->span_count && starts_list(s, head) && !s->is_over;) {
            struct list list = list_at(s, head, at, 1);
            if (at >= list.count || !list.removable)
                break;
            shrinker_draft(s);
            bool any = renumber(s, s->spans[head].first, at, list.count);
            shrinker_delete(s, list.chosen);
            at += !(any && shrinker_try(s, 0));
        }
    }
}

static bool comes_after(const struct shrinker *s, struct range a, struct range b)
{
    for (; a.from < a.to && b.from < b.to; a.from++, b.from++) {
        const struct choice *first = &s->best.items[a.from];
        const struct choice *second = &s->best.items[b.from];
        if (first->kind != second->kind || choice_form(first->kind) == FORM_TEXT)
            return first->size >= second->size;
        if (first->value != second->value)
            return shrinker_compare_values(first->kind, first->value, second->value) > 0;
    }
    return false;
}

/* Swaps neighbours where the simpler one is the second. */
void pass_reorder(struct shrinker *s)
{
    EACH_SPAN(s, number)
    {
        uint32_t next = next_sibling(s, number);
        struct range first = range_of(&s->spans[number]);
        struct range second = range_of(&s->spans[next]);
        if (next && comes_after(s, first, second)) {
            shrinker_draft(s);
            shrinker_replace(s, second, first);
            shrinker_replace(s, first, second);
            shrinker_try(s, 0);
        }
    }
}

/* Drops a few choices anywhere inside a span, for the structure that a generator does not mark. */
void pass_drop_blocks(struct shrinker *s)
{
    for (size_t size = 2 * (size_t)LONGEST_BLOCK; size; size--) {
        EACH_CHOICE(s, index)
        {
            while (index + size <= s->best.count && s->best.items[index].kind != CHOICE_REPEAT &&
                   (size <= LONGEST_BLOCK || !s->span_count)) {
                uint32_t span = shrinker_span_at(s, index);
                if (index + size >= s->spans[span].end && span)
                    break;
                shrinker_draft(s);
                shrinker_delete(s, (struct range){index, index + size});
                if (!shrinker_try(s, span))
                    break;
            }
        }
    }
}
