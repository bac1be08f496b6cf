/* The parts of a value that is derived from its type, and the odds of its shape.
 *
 * No type states how large its values are, and a recursive one has no limit on its depth. So the
 * odds of one more part fall with the depth of the recursion and with the size so far, until any
 * type's values end. Only odds change, and never which draws are made. So a subtree means the same
 * at any depth, and mutations can grow a value as far as the budget allows. */
#include "bediv/typed.h"
#include "case/draw.h"
#include "case/drawlist.h"
#include "typed/names.h"

#define CHANCE_OF_PRESENCE 0.85
#define CHANCE_OF_MORE 0.996       /* beside a count's usual odds, this bounds its mean */
#define CHANCE_OF_MORE_INSIDE 0.96 /* of a container in another */
#define HALVING_LEVEL 4.0          /* at which a recursion's odds are halved */
#define SIZE_OF_RECURSION 80.0     /* in choices; past it, they fall with the square of the size */
#define SIZE_OF_NESTING 400.0      /* the same for containers in containers */

enum { FULL_WEIGHT = 1000, MOST_DROPPED = 200 };

/* ---- Code that is not the subject's ---- */

static void pause_meter(bd_case *c, bool is_first_step)
{
    MSAN_IN_ENGINE;
    if (case_running == c && !c->pauses++ && c->meter)
        c->meter->pause(c->meter, is_first_step);
}

void bd_impl_pause(bd_case *c)
{
    pause_meter(c, false);
}

void bd_impl_arguments_begin(bd_case *c)
{
    pause_meter(c, true);
}

void bd_impl_resume(bd_case *c)
{
    MSAN_IN_ENGINE;
    if (case_running == c && !--c->pauses && c->meter)
        c->meter->resume(c->meter);
}

bd_case *bd_impl_running_case(void)
{
    return case_running;
}

void bd_impl_misuse_at(bd_case *c, const void *caller, const char *cause)
{
    case_misuse(c, (uintptr_t)caller, "%s", cause);
}

/* ---- Values and parts ---- */

bool bd_impl_value_begin(bd_case *c)
{
    case_check_thread(c);
    bool is_listed = drawlist_is_on(c);
    drawlist_begin_value(c);
    return is_listed;
}

void bd_impl_value_end(bd_case *c)
{
    drawlist_end_value(c);
}

static void list_part(bd_case *c, bd_impl_part *part)
{
    const bd_impl_part *outer = part->outer;
    uint32_t *count = &c->record.state->part_count;
    bool is_printed = outer ? outer->listed && outer->traits & BD_IMPL_PRINTS_AS_DRAWN
                            : part->traits & BD_IMPL_ARGUMENT;
    part->listed = is_printed && *count < RECORD_MAX_PARTS ? ++*count : 0;
    if (part->listed)
        c->record.parts[part->listed] = (struct listed_part){c->open_span, part->listed};
    if (!outer)
        c->last_argument = part->listed;
}

void bd_impl_part_begin(bd_case *c, bd_impl_part *part, const void *type, unsigned traits)
{
    const bd_impl_part *outer = c->open_part;
    uint64_t origin = (uintptr_t)type - (uintptr_t)&bd_maybe;
    *part = (bd_impl_part){span_begin(c, origin), outer, origin, traits,
                           .first = c->record.state->choice_count};
    msan_unpoison(part, sizeof *part);
    if (outer) {
        const bd_impl_part *same = outer;
        while (same && same->origin != origin)
            same = same->outer;
        part->recursion = same ? same->recursion + 1 : 0;
        part->level = MAX(outer->level, part->recursion);
        part->containers = outer->containers + !!(outer->traits & BD_IMPL_CONTAINER);
        part->first = outer->first;
    }
    if (UNLIKELY(c->keep_notes))
        list_part(c, part);
    c->open_part = part;
}

void bd_impl_part_end(const bd_impl_part *part)
{
    bd_case *c = part->span.owner;
    span_end(&part->span);
    c->open_part = part->outer;
    if (LIKELY(!part->listed))
        return;
    struct listed_part *listed = &c->record.parts[part->listed];
    listed->last = c->record.state->part_count;
    if (listed->span == part->span.outer || listed->span > c->record.state->span_count)
        listed->span = 0;
}

/* ---- Shapes ---- */

static double odds_at_size(const bd_case *c, double size)
{
    double share = (c->record.state->choice_count - c->open_part->first) / size;
    return 1 / (1 + share * share);
}

static double odds_of_recursion(const bd_case *c)
{
    uint32_t level = c->open_part->level;
    return level ? HALVING_LEVEL / (HALVING_LEVEL + level) * odds_at_size(c, SIZE_OF_RECURSION) : 1;
}

bool bd_impl_is_present(bd_case *c)
{
    return draw_chance(c, CHANCE_OF_PRESENCE * odds_of_recursion(c));
}

size_t bd_impl_alternative(bd_case *c, size_t finite, size_t count)
{
    unsigned weights[count];
    unsigned of_others = (unsigned)(FULL_WEIGHT * odds_of_recursion(c));
    for (size_t i = 0; i < count; i++)
        weights[i] = i < finite ? FULL_WEIGHT : MAX(of_others, 1);
    return bd_weighted(c, weights, count);
}

bd_impl_loop bd_impl_elements_begin(bd_case *c, size_t min, size_t max)
{
    return bd_impl_loop_begin(c, ~c->open_part->origin, min, max);
}

static double odds_of_element(const bd_case *c, const bd_impl_loop *loop)
{
    double odds = odds_of_recursion(c);
    if (loop->max < INT32_MAX)
        return odds;
    return odds * (c->open_part->containers
                       ? CHANCE_OF_MORE_INSIDE * odds_at_size(c, SIZE_OF_NESTING)
                       : CHANCE_OF_MORE);
}

bool bd_impl_elements_next(bd_impl_loop *loop, size_t *dropped, size_t size)
{
    bd_case *c = loop->span.owner;
    *dropped = size < loop->done ? *dropped + 1 : 0;
    if (*dropped > MOST_DROPPED && size < loop->min)
        bd_impl_reject(c, "bd::container", "there are enough different elements");
    draw_end_round(loop);
    loop->done = size;
    return draw_next_at(loop, odds_of_element(c, loop));
}

void bd_impl_cannot_grow(bd_case *c, const char *signature)
{
    static struct text type;
    msan_switch(true);
    type.size = 0;
    names_add_template_argument(&type, signature);
    case_misuse(c, 0, "a new %s did not grow by an element, so it needs a bd::arbitrary of its own",
                type.data);
}
