#include "strategy/hill/value_mutator.h"

#include <math.h>

enum { TRIES = 4, ECHO_TRIES = 12, MAX_SWARM_RANGE = 255, MAX_STEP = 16, RECENT_CHOICES = 64 };

static inline uint64_t decode(struct value_mutator *self, const struct domain *domain)
{
    return stream_draw(&self->stream, domain);
}

uint64_t value_mutator_draw_unbiased(struct value_mutator *self, const struct domain *domain)
{
    return decode(self, domain);
}

static bool has_few_answers(const struct domain *domain)
{
    return choice_form(domain->kind) <= FORM_SIGNED && domain->hi - domain->lo <= MAX_SWARM_RANGE;
}

bool value_mutator_echo(struct value_mutator *self, const struct domain *domain, uint16_t point,
                        const struct choices *choices, const uint16_t *points, uint64_t *answer)
{
    for (int tries = 0; choices->count && tries < 2 * ECHO_TRIES; tries++) {
        size_t index = rng_below(self->stream.rng, (uint32_t)choices->count);
        if ((tries >= ECHO_TRIES || points[index] == point) &&
            value_mutator_copy(domain, choices, index, answer))
            return true;
    }
    return false;
}

static uint64_t draw_loop(struct value_mutator *self, const struct domain *domain)
{
    uint64_t answer = decode(self, domain);
    for (int tries = self->bias.length; tries > 0 && !answer; tries--)
        answer = decode(self, domain);
    for (int tries = self->bias.length; tries < 0 && answer; tries++)
        answer = decode(self, domain);
    return answer;
}

/* A few steps from one of the last numbers at this point, as a new key in a sorted structure is. */
static bool draw_near_recent(struct rng *rng, const struct domain *domain, uint16_t point,
                             const struct choices *so_far, const uint16_t *points, uint64_t *answer)
{
    unsigned skipped = rng_geometric(rng, 1) - 1;
    for (size_t i = so_far->count; i-- && so_far->count - i < RECENT_CHOICES;) {
        if (points[i] != point || skipped--)
            continue;
        uint64_t step = rng_geometric(rng, 2);
        *answer = so_far->items[i].value + (rng_below(rng, 2) ? step : 0 - step);
        return domain_has_value(domain, *answer);
    }
    return false;
}

uint64_t value_mutator_draw(struct value_mutator *self, const struct domain *domain, uint16_t point,
                            const struct choices *so_far, const uint16_t *points)
{
    const struct bias *bias = &self->bias;
    uint64_t answer = 0;
    if (UNLIKELY(bias->is_slight)) {
        if (choice_form(domain->kind) == FORM_FLAG)
            return domain->lo;
        if ((domain->kind == CHOICE_INT || domain->kind == CHOICE_UINT) &&
            draw_near_recent(self->stream.rng, domain, point, so_far, points, &answer))
            return answer;
    }
    if (domain->kind == CHOICE_REPEAT)
        return draw_loop(self, domain);
    if (bias->echoes && !choice_is_structural(domain->kind) && !rng_below(self->stream.rng, 3) &&
        value_mutator_echo(self, domain, point, so_far, points, &answer))
        return answer;
    answer = decode(self, domain);
    for (int tries = 0; bias->swarm && tries < TRIES && has_few_answers(domain) &&
                        rng_mix(bias->swarm + (answer << 16) + point) & 1;
         tries++)
        answer = decode(self, domain);
    return answer;
}

uint64_t value_mutator_redraw(struct value_mutator *self, const struct domain *domain,
                              const struct choices *choices, size_t index)
{
    uint64_t old = choices->items[index].value;
    if (choice_form(domain->kind) == FORM_FLAG)
        return domain->lo == domain->hi ? old : !old;
    /* An alternative that the generator seldom takes gets an even chance here. */
    uint64_t answer = domain->kind == CHOICE_WEIGHTED
                          ? rng_below(self->stream.rng, (uint32_t)domain->hi + 1)
                          : old;
    if (answer != old && domain->weights[answer])
        return answer;
    answer = decode(self, domain);
    for (int tries = 0; tries < TRIES && answer == old && choice_form(domain->kind) != FORM_TEXT;
         tries++)
        answer = decode(self, domain);
    return answer;
}

/* A multiple of a power of ten or of two, near the number. */
static uint64_t round_off(struct rng *rng, uint64_t old, unsigned width)
{
    uint64_t base = rng_below(rng, 2) ? 10 : 2;
    uint64_t unit = base;
    for (uint64_t largest = UINT64_C(1) << rng_below(rng, MIN(width, 63)); unit <= largest / base;)
        unit *= base;
    return old - (uint64_t)((int64_t)old % (int64_t)unit) + unit * rng_below(rng, 3) - unit;
}

static uint64_t nudge_integer(struct rng *rng, const struct domain *domain, uint64_t old)
{
    unsigned width = 64 - (unsigned)__builtin_clzll((domain->hi - domain->lo) | 1);
    uint64_t step = rng_below(rng, 2) ? 1 : 1 + rng_below(rng, MAX_STEP);
    switch (rng_below(rng, 8)) {
    case 0:
        return old ^ UINT64_C(1) << rng_below(rng, width);
    case 1:
        return rng_below(rng, 2) ? old * 2 : (uint64_t)((int64_t)old / 2);
    case 2:
        return rng_below(rng, 2) ? domain->lo : domain->hi;
    case 3:
        return rng_below(rng, 2) ? 0 - old : 0;
    case 4:
        return round_off(rng, old, width);
    default:
        return rng_below(rng, 2) ? old + step : old - step;
    }
}

static double nudge_double(struct rng *rng, double old)
{
    switch (rng_below(rng, 5)) {
    case 0:
        return nextafter(old, rng_below(rng, 2) ? INFINITY : -INFINITY);
    case 1:
        return rng_below(rng, 2) ? old + 1 : old - 1;
    case 2:
        return rng_below(rng, 2) ? round(old) : -old;
    default:
        return old * exp2(2 * rng_unit(rng) - 1);
    }
}

/* Replaces a short range of the text, perhaps an empty one, with a character, with nothing, or with
 * another range of the text. */
static struct view nudge_text(struct rng *rng, const struct domain *domain, struct view old)
{
    size_t at = rng_below(rng, (uint32_t)old.size + 1);
    size_t length = rng_geometric(rng, 1);
    char byte = (char)rng_next(rng);
    struct view added = {&byte, 1};
    if (domain->kind == CHOICE_STRING)
        added = domain->alphabet->count
                    ? alphabet_character(domain->alphabet,
                                         rng_below(rng, (uint32_t)domain->alphabet->count))
                    : view_of("");
    else if (at < old.size && rng_below(rng, 2))
        byte = (char)(rng_below(rng, 2) ? old.data[at] ^ 1 << rng_below(rng, 8)
                                        : old.data[at] + (int)rng_below(rng, 5) - 2);
    unsigned kind = rng_below(rng, 6);
    if (kind < 2) {
        added = view_skip(old, rng_below(rng, (uint32_t)old.size + 1));
        added.size = kind ? MIN(added.size, length) : 0;
    }
    bool keeps_size =
        (domain->lo == domain->hi && domain->kind != CHOICE_TOKEN) || (kind && rng_below(rng, 2));
    struct view rest = view_skip(old, at + (keeps_size ? added.size : kind ? 0 : length));
    size_t size = at + added.size + rest.size;
    if (size > domain->room_size)
        return old;
    memcpy(mempcpy(mempcpy(domain->room, old.data, at), added.data, added.size), rest.data,
           rest.size);
    return (struct view){domain->room, size};
}

uint64_t value_mutator_nudge(struct value_mutator *self, const struct domain *domain,
                             const struct choices *choices, size_t index)
{
    const struct choice *old = &choices->items[index];
    struct rng *rng = self->stream.rng;
    enum choice_kind kind = domain->kind;
    bool is_real = choice_form(kind) == FORM_REAL;
    if (kind == CHOICE_TOKEN && domain->language->mutate)
        return domain_put_text(
            domain, domain->language->mutate(domain->language, choices_text(choices, index), rng));
    for (int tries = 0; tries < TRIES; tries++) {
        if (kind == CHOICE_BYTES || kind == CHOICE_STRING || kind == CHOICE_TOKEN) {
            struct view text =
                nudge_text(rng, domain, (struct view){choices->bytes + old->value, old->size});
            if (text.data == domain->room && domain_has_text(domain, text))
                return text.size;
        } else if (is_real || kind == CHOICE_INT || kind == CHOICE_UINT) {
            uint64_t answer = is_real ? double_bits(nudge_double(rng, double_from_bits(old->value)))
                                      : nudge_integer(rng, domain, old->value);
            if (answer != old->value && domain_has_value(domain, answer))
                return answer;
        }
    }
    return value_mutator_redraw(self, domain, choices, index);
}
