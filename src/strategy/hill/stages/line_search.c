#include "strategy/hill/stages/line_search.h"

#include <math.h>

enum { MOST_FAILURES = 6, MOST_STEPS = 200, LEAP = 64 };

static struct number_place pick_place(const struct flat_case *flat, size_t at, struct rng *rng)
{
    struct number_place digits =
        encoding_digits_at(flat->bytes, at, rng_below(rng, 4) ? ENCODING_DECIMAL : ENCODING_HEX);
    if (digits.size && rng_below(rng, flat->is_text ? 4 : 2))
        return digits;
    uint8_t size = (uint8_t)(1U << rng_below(rng, 4));
    bool is_big = rng_below(rng, 2);
    while (is_big ? size > at + 1 : at + size > flat->bytes.size)
        size /= 2;
    return (struct number_place){(uint32_t)(is_big ? at + 1 - size : at), size, is_big};
}

struct line_search line_search_start(const struct flat_case *flat, size_t at, struct rng *rng)
{
    struct line_search self = {.step = rng_below(rng, 2) ? 1 : -1};
    self.choice = flat->is_raw ? 0 : flat->owners[at].choice;
    const struct choice *choice = &flat->tree->choices[self.choice];
    self.is_choice = !flat->is_raw && choice_form(choice->kind) != FORM_TEXT;
    self.is_real = self.is_choice && choice_form(choice->kind) == FORM_REAL;
    if (self.is_real)
        self.step *= MAX(fabs(double_from_bits(choice->value)), 1e-6) / LEAP;
    else if (!self.is_choice)
        self.place = pick_place(flat, at, rng);
    return self;
}

void line_search_use_bits(struct line_search *self, const struct flat_case *flat, size_t at)
{
    struct limits limits = flat->limits[self->choice];
    self->place = (struct number_place){(uint32_t)at, 1};
    self->bits_left =
        self->is_choice ? UINT64_MAX >> __builtin_clzll((limits.lo ^ limits.hi) | 1) : UINT8_MAX;
    self->step = 0;
}

static bool flip_bit(struct line_search *self, const struct flat_case *best, struct child *child)
{
    uint64_t bit = self->bits_left & -self->bits_left;
    self->bits_left -= bit;
    if (self->is_choice)
        flat_case_set(best, child, self->choice, best->tree->choices[self->choice].value ^ bit,
                      view_of(""));
    else
        flat_case_replace(
            best, child, (struct byte_range){self->place.at, 1},
            (struct view){&(char){(char)((uint8_t)best->bytes.data[self->place.at] ^ bit)}, 1});
    return true;
}

static uint64_t wrapped(long double step)
{
    uint64_t size = (uint64_t)fmodl(fabsl(step), 0x1p64L);
    return step < 0 ? 0 - size : size;
}

/* A step that would leave the choice's bounds stops at them, or turns round if it is there. */
static bool move_choice(struct line_search *self, const struct flat_case *best, struct child *child)
{
    uint64_t old = best->tree->choices[self->choice].value;
    struct limits limits = best->limits[self->choice];
    long double below = self->is_real
                            ? (long double)double_from_bits(old) - double_from_bits(limits.lo)
                            : (long double)(old - limits.lo);
    long double above = self->is_real
                            ? (long double)double_from_bits(limits.hi) - double_from_bits(old)
                            : (long double)(limits.hi - old);
    long double all = below + above + 1;
    if (!self->steps && (self->step > 0 ? above : below) == 0)
        self->step = -self->step;
    /* A choice that takes every value of a word may be meant to wrap round. */
    if (!self->is_real && (all == 0x1p32L || all == 0x1p64L))
        self->step = fmodl(fmodl(self->step + below, all) + all, all) - below;
    self->step = fminl(fmaxl(self->step, -below), above);
    uint64_t value = self->is_real ? double_bits((double)(double_from_bits(old) + self->step))
                                   : old + wrapped(self->step);
    flat_case_set(best, child, self->choice, value, view_of(""));
    return value != old;
}

bool line_search_next(struct line_search *self, const struct flat_case *best, struct child *child)
{
    /* A step that has helped may have changed the case's shape. */
    if (self->is_choice
            ? self->choice >= best->tree->choice_count ||
                  !flat_case_accepts(best, self->choice, best->tree->choices[self->choice].value)
            : self->place.at >= best->bytes.size)
        return false;
    if (self->bits_left)
        return flip_bit(self, best, child);
    if (self->step == 0 || !isfinite(self->step) || self->failures > MOST_FAILURES ||
        self->steps > MOST_STEPS)
        return false;
    if (self->is_choice)
        return move_choice(self, best, child);
    if (self->place.encoding > ENCODING_BIG)
        self->place = encoding_digits_at(best->bytes, self->place.at + (self->place.size > 1),
                                         self->place.encoding);
    if (!self->place.size || (size_t)self->place.at + self->place.size > best->bytes.size)
        return false;
    char room[ENCODING_ROOM];
    uint64_t value = encoding_read(best->bytes.data, self->place) + wrapped(self->step);
    flat_case_replace(best, child, (struct byte_range){self->place.at, self->place.size},
                      encoding_write(best->bytes.data, self->place, value, room));
    return true;
}

/* By Newton's method, each round of which doubles the bits that are right. */
static uint64_t inverse_of(uint64_t odd)
{
    uint64_t inverse = odd;
    for (int i = 0; i < 5; i++)
        inverse *= 2 - odd * inverse;
    return inverse;
}

/* If the first secant has failed, the function may be a product that overflows. */
static bool tries_inverse(struct line_search *self, struct reading best)
{
    uint64_t slope = wrapped(self->first_change);
    if (self->is_real || self->steps != 2 || slope % 2 == 0)
        return false;
    self->step = (long double)(int64_t)(wrapped(best.difference) * inverse_of(slope));
    return true;
}

void line_search_take(struct line_search *self, struct reading before, struct reading after)
{
    bool is_better = after.is_reached && after.loss < before.loss;
    struct reading best = is_better ? after : before;
    long double change = before.difference - after.difference;
    self->failures += !is_better;
    if (self->step == 0)
        return;
    if (!self->steps++)
        self->first_change = change * self->step;
    if (after.is_reached && after.loss == before.loss && change == 0) {
        self->step *= LEAP;
    } else if (!after.is_reached || !after.has_difference || change == 0) {
        self->step *= is_better ? 2 : self->steps == 1 ? -1 : 0.25L;
    } else if (best.difference == 0) {
        self->step = self->is_real ? 0 : copysignl(1, self->step);
    } else if (!tries_inverse(self, best)) {
        self->step *= best.difference / change;
        if (!self->is_real && fabsl(self->step) < 1)
            self->step = copysignl(1, self->step);
    }
    self->step = self->is_real ? self->step : roundl(self->step);
}
