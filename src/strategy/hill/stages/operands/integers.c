/* Finds an integer operand: as choices, in binary or in digits. */
#include "strategy/hill/ablation.h"
#include "strategy/hill/stages/operands/matcher.h"

enum { MOST_GROWTH = 1 << 16 };

/* If the place holds a known length, its stretch is also made as long as is wanted. */
static void add_growth(struct matcher *self, struct number_place place, uint64_t wanted)
{
    for (size_t i = 0; i < self->fields.count; i++) {
        struct field field = self->fields.items[i];
        uint32_t length = field.to - field.from;
        if (place.at - field.place.at < field.place.size && wanted > length &&
            wanted - length <= MOST_GROWTH && encoding_read(self->bytes.data, place) == length)
            matcher_add(self,
                        (struct substitution){.range = {field.from, length},
                                              .growth = (uint32_t)(wanted - length)},
                        view_of(""));
    }
}

static void add_at(struct matcher *self, struct number_place place, uint64_t number)
{
    char room[ENCODING_ROOM];
    matcher_add(self, (struct substitution){.range = {place.at, place.size}},
                encoding_write(self->bytes.data, place, number, room));
    add_growth(self, place, number);
}

static bool add_to_choice(struct matcher *self, size_t index, uint64_t wanted, size_t width)
{
    uint64_t value = flat_case_accepts(self->flat, index, sign_extend(wanted, width))
                         ? sign_extend(wanted, width)
                         : wanted;
    if (!flat_case_accepts(self->flat, index, value))
        return false;
    matcher_add(self, (struct substitution){{(uint32_t)index}, {value}, 1}, view_of(""));
    return true;
}

size_t match_choices(struct matcher *self, const struct integer_goal *goal)
{
    size_t matches = 0;
    EACH_FROM_RANDOM(self, at, self->choices.count, matches)
    {
        if (truncate_to(self->choices.items[at].value, goal->width) != goal->found ||
            truncate_to(self->twin_choices.items[at].value, goal->width) != goal->twin_found)
            continue;
        bool is_added = false;
        for (size_t i = 0; i < (matches ? 1 : goal->wanted_count); i++)
            is_added |= add_to_choice(self, at, goal->wanted[i], goal->width);
        matches += is_added;
    }
    return matches;
}

/* Of the widths that could hold the operands, the widest that is found is the likeliest. */
size_t match_binary(struct matcher *self, const struct integer_goal *goal)
{
    size_t narrowest = MIN(MAX(encoding_width(sign_extend(goal->found, goal->width),
                                              sign_extend(goal->wanted[0], goal->width)),
                               encoding_width(sign_extend(goal->twin_found, goal->width), 0)),
                           goal->width);
    size_t matches = 0;
    for (size_t width = goal->width; width >= narrowest && matches < MATCHES_PER_OPERAND; width--) {
        if (width > 4 && width < 8)
            continue;
        for (size_t is_big = 0; is_big <= (width > 1) && (width != 3 || goal->found >> 8);
             is_big++) {
            struct number_place place = {0, (uint8_t)width,
                                         is_big ? ENCODING_BIG : ENCODING_LITTLE};
            char rooms[2][ENCODING_ROOM];
            size_t offsets[MATCHES_PER_OPERAND];
            size_t count = matcher_find_bytes(
                self, encoding_write(NULL, place, goal->found, rooms[0]),
                encoding_write(NULL, place, goal->twin_found, rooms[1]), offsets);
            for (size_t n = 0; n < count; n++, matches++) {
                place.at = (uint32_t)offsets[n];
                for (size_t i = 0; i < (n ? 1 : goal->wanted_count); i++)
                    add_at(self, place, goal->wanted[i]);
            }
        }
    }
    return matches;
}

struct number_place digits_without_sign(struct view bytes, struct number_place place)
{
    bool has_sign = place.size && bytes.data[place.at] == '-';
    return (struct number_place){place.at + has_sign, (uint8_t)(place.size - has_sign),
                                 place.encoding};
}

static void add_number(struct matcher *self, struct number_place place)
{
    struct operands *found = self->found;
    if (found->number_count < LENGTH(found->numbers))
        found->numbers[found->number_count++] =
            (struct written_number){place, encoding_read(self->bytes.data, place)};
}

void matcher_list_numbers(struct matcher *self, enum encoding encoding)
{
    struct operands *found = self->found;
    for (size_t at = 0; at < self->bytes.size && found->number_count < LENGTH(found->numbers);
         at++) {
        struct number_place place = encoding_digits_at(self->bytes, at, encoding);
        at = place.at + place.size;
        if (place.size <= (encoding == ENCODING_HEX))
            continue;
        add_number(self, place);
        if (self->bytes.data[place.at] == '-')
            add_number(self, digits_without_sign(self->bytes, place));
    }
    self->work += self->bytes.size;
}

/* With a twin, the operand may be the number plus any constant, such as a year less 1900. */
static size_t match_digits(struct matcher *self, const struct integer_goal *goal)
{
    size_t matches = 0;
    EACH_FROM_RANDOM(self, at, self->found->number_count, matches)
    {
        struct written_number number = self->found->numbers[at];
        uint64_t shift = truncate_to(goal->found - number.value, goal->width);
        if ((shift && goal->found == goal->twin_found) ||
            shift !=
                truncate_to(goal->twin_found - encoding_read(self->twin_bytes.data, number.place),
                            goal->width))
            continue;
        for (size_t i = 0; i < (matches ? 1 : goal->wanted_count); i++) {
            uint64_t value = truncate_to(goal->wanted[i] - shift, goal->width);
            add_at(self, number.place, value);
            if (sign_extend(value, goal->width) != value &&
                number.place.encoding == ENCODING_DECIMAL)
                add_at(self, number.place, sign_extend(value, goal->width));
        }
        matches++;
    }
    return matches;
}

/* The operand may differ from a number in the case by a constant, or by a mask of bits. */
static size_t match_shifted_at(struct matcher *self, const struct integer_goal *goal,
                               struct number_place place)
{
    uint64_t own = encoding_read(self->bytes.data, place);
    uint64_t twin = encoding_read(self->twin_bytes.data, place);
    bool is_sum = own - twin == sign_extend(goal->found - goal->twin_found, goal->width) ||
                  !truncate_to(own - twin - goal->found + goal->twin_found, place.size);
    bool is_masked = (own ^ twin) == (goal->found ^ goal->twin_found);
    size_t before = self->found->count;
    for (size_t i = 0; own != twin && i < goal->wanted_count; i++) {
        uint64_t step = sign_extend(goal->wanted[i] - goal->found, goal->width);
        uint64_t size = (int64_t)step < 0 ? 0 - step : step;
        uint64_t mask = goal->wanted[i] ^ goal->found;
        if (is_sum && truncate_to(size, place.size) == size)
            add_at(self, place, own + step);
        if (is_masked && truncate_to(mask, place.size) == mask)
            add_at(self, place, own ^ mask);
    }
    return self->found->count > before;
}

static size_t match_shifted(struct matcher *self, const struct integer_goal *goal)
{
    uint8_t sum = (uint8_t)(goal->found - goal->twin_found);
    uint8_t mask = (uint8_t)(goal->found ^ goal->twin_found);
    size_t matches = 0;
    for (size_t width = goal->width; width && !matches; width /= 2) {
        EACH_FROM_RANDOM(self, at, self->bytes.size, matches)
        {
            uint8_t own = (uint8_t)self->bytes.data[at];
            uint8_t twin = (uint8_t)self->twin_bytes.data[at];
            if (own == twin || ((uint8_t)(own - twin) != sum && (own ^ twin) != mask))
                continue;
            if (at + width <= self->bytes.size)
                matches += match_shifted_at(
                    self, goal,
                    (struct number_place){(uint32_t)at, (uint8_t)width, ENCODING_LITTLE});
            if (width > 1 && at + 1 >= width)
                matches += match_shifted_at(self, goal,
                                            (struct number_place){(uint32_t)(at + 1 - width),
                                                                  (uint8_t)width, ENCODING_BIG});
        }
    }
    return matches;
}

/* A number may have been put together from choices anywhere in the case. */
static bool match_parts(struct matcher *self, const struct integer_goal *goal, size_t width,
                        uint32_t parts)
{
    struct substitution sub = {.choice_count = parts};
    size_t size = width / parts;
    uint32_t count = (uint32_t)self->choices.count;
    uint32_t at = rng_below(self->rng, count);
    for (size_t part = 0; part < parts; part++) {
        uint32_t left = count - (part > 0);
        sub.values[part] = truncate_to(goal->wanted[0] >> 8 * size * part, size);
        for (; left; left--, at = at + 1 < count ? at + 1 : 0)
            if (self->choices.items[at].value ==
                    truncate_to(goal->found >> 8 * size * part, size) &&
                flat_case_accepts(self->flat, at, sub.values[part]))
                break;
        self->work += count - left;
        if (!left)
            return false;
        sub.choices[part] = at;
        at = at + 1 < count ? at + 1 : 0;
    }
    matcher_add(self, sub, view_of(""));
    return true;
}

void match_integer(struct matcher *self, const struct integer_goal *goal)
{
    size_t matches = self->flat->is_raw ? 0 : match_choices(self, goal);
    if (matches)
        return;
    matches = match_binary(self, goal) + (WITHOUT(digits) ? 0 : match_digits(self, goal));
    if (!matches && goal->found != goal->twin_found)
        matches = match_shifted(self, goal);
    size_t width = MIN(goal->width, encoding_width(sign_extend(goal->found, goal->width),
                                                   sign_extend(goal->wanted[0], goal->width)));
    for (uint32_t parts = 2; !matches && !self->flat->is_raw && parts <= MIN(width, MAX_PARTS);
         parts *= 2)
        matches = match_parts(self, goal, width, parts);
}
