/* Finds an operand that is a real number. */
#include "strategy/hill/stages/operands/matcher.h"

#include <math.h>
#include <stdio.h>

enum { LONGEST_REAL = 32 };

static uint64_t float_bits(double value)
{
    uint32_t bits = 0;
    memcpy(&bits, &(float){(float)value}, sizeof bits);
    return bits;
}

static void add_written_reals(struct matcher *self, struct byte_range range, const double *wanted)
{
    for (size_t i = 0; i < 2; i++) {
        char digits[LONGEST_REAL];
        snprintf(digits, sizeof digits, "%.17g", wanted[i]);
        matcher_add(self, (struct substitution){.range = range}, view_of(digits));
    }
}

/* Where a number is missing, strtod reads 0. The likeliest place for one is then the end. */
static void match_written_real(struct matcher *self, double found, const double *wanted)
{
    size_t matches = 0;
    EACH_FROM_RANDOM(self, at, self->found->number_count, matches)
    {
        struct number_place place = self->found->numbers[at].place;
        struct view text = view_skip(self->bytes, place.at);
        size_t size = 0;
        while (size < MIN(text.size, LONGEST_REAL) && text.data[size] &&
               strchr("0123456789.eE+-", text.data[size]))
            size++;
        double value = 0;
        self->work += LONGEST_REAL;
        if (place.encoding != ENCODING_DECIMAL ||
            !view_to_double((struct view){text.data, size}, &value) || (float)value != (float)found)
            continue;
        add_written_reals(self, (struct byte_range){place.at, size}, wanted);
        matches++;
    }
    if (!matches && found == 0 && self->flat->is_raw && self->flat->is_text)
        add_written_reals(self, (struct byte_range){self->bytes.size, 0}, wanted);
}

/* It may have been drawn or stored as a double, a float, an integer or text. */
void match_real(struct matcher *self, const struct number_pair *pair, double found, double wanted)
{
    double away = wanted > found ? INFINITY : -INFINITY;
    double both[] = {wanted, pair->width == sizeof(float) ? nextafterf((float)wanted, (float)away)
                                                          : nextafter(wanted, away)};
    struct integer_goal goals[] = {
        {double_bits(found), double_bits(found), {double_bits(wanted), double_bits(both[1])}, 2, 8},
        {float_bits(found),
         float_bits(found),
         {float_bits(wanted), float_bits(nextafterf((float)wanted, (float)away))},
         2,
         4}};
    size_t before = self->found->count;
    for (size_t i = 0; i < LENGTH(goals) && self->found->count == before; i++)
        if (!match_choices(self, &goals[i]))
            match_binary(self, &goals[i]);
    match_written_real(self, found, both);
    if (self->found->count > before || found != trunc(found) ||
        !(fabs(found) + fabs(wanted) < 0x1p62))
        return;
    uint64_t whole = (uint64_t)(int64_t)found;
    uint64_t below = (uint64_t)(int64_t)floor(wanted);
    match_integer(self, &(struct integer_goal){
                            whole, whole, {below, wanted > found ? below + 1 : below - 1}, 2, 8});
}
