#include "strategy/hill/stages/operands.h"

#include "base/hash.h"
#include "feedback/distance.h"
#include "strategy/hill/ablation.h"

#include <math.h>
#include <stdio.h>

enum {
    MATCHES_PER_OPERAND = 3,
    SOLVED_SUBSTITUTIONS = 96, /* there are no more for comparisons that are solved elsewhere */
    MAX_WORK = 1 << 21,        /* choices and bytes looked at for one parent */
    BYTES_PER_STEP = 16,       /* of memchr */
    MIN_SHIFTED_SIZE = 4,
    LONGEST_REAL = 32,
    MOST_GROWTH = 1 << 16,
};

struct matcher {
    struct operands *found;
    const struct flat_case *flat;
    struct view bytes, twin_bytes;
    struct choices choices, twin_choices;
    const struct cmp_log *twin_log; /* NULL if there is no twin */
    struct rng *rng;
    size_t work;
    struct fields fields;
};

/* `found` is sought in the case, as is `twin_found` in its twin, and `wanted` would replace it. */
struct goal {
    uint64_t found, twin_found;
    uint64_t wanted[2]; /* the second is its neighbour, for a test that may be one of order */
    size_t wanted_count, width;
};

static void add(struct matcher *self, struct substitution sub, struct view bytes)
{
    if (self->found->count == MAX_SUBSTITUTIONS)
        return;
    sub.size = (uint8_t)bytes.size;
    memcpy(sub.bytes, bytes.data, bytes.size);
    self->found->items[self->found->count++] = sub;
}

/* If the place holds a known length, its stretch is also made as long as is wanted. */
static void add_growth(struct matcher *self, struct number_place place, uint64_t wanted)
{
    for (size_t i = 0; i < self->fields.count; i++) {
        struct field field = self->fields.items[i];
        uint32_t length = field.to - field.from;
        if (place.at - field.place.at < field.place.size && wanted > length &&
            wanted - length <= MOST_GROWTH && encoding_read(self->bytes.data, place) == length)
            add(self,
                (struct substitution){.range = {field.from, length},
                                      .growth = (uint32_t)(wanted - length)},
                view_of(""));
    }
}

static void add_at(struct matcher *self, struct number_place place, uint64_t number)
{
    char room[ENCODING_ROOM];
    add(self, (struct substitution){.range = {place.at, place.size}},
        encoding_write(self->bytes.data, place, number, room));
    add_growth(self, place, number);
}

/* Visits `count` places once each, from a random one on, until `matches` has reached its limit. */
// NOLINTBEGIN(bugprone-macro-parentheses): `at` is a name to declare
#define EACH_FROM_RANDOM(self, at, count, matches)           \
    for (size_t left = ((self)->work += (count), (count)),   \
                at = rng_below((self)->rng, (uint32_t)left); \
         left-- && (matches) < MATCHES_PER_OPERAND; (at) = (at) + 1 < (count) ? (at) + 1 : 0)
// NOLINTEND(bugprone-macro-parentheses)

/* The new operand is most likely to be near the edit that made the case. */
static size_t pick_start(const struct matcher *self)
{
    size_t focus = self->flat->tree->focus;
    bool is_near = self->flat->is_raw && focus < self->bytes.size && rng_below(self->rng, 2);
    return is_near ? focus - MIN(focus, sizeof(uint64_t))
                   : rng_below(self->rng, (uint32_t)self->bytes.size);
}

/* Lists up to MATCHES_PER_OPERAND offsets at which the case has `own` and its twin has `twin`. */
static size_t find_bytes(struct matcher *self, struct view own, struct view twin, size_t *offsets)
{
    if (!own.size || own.size > self->bytes.size)
        return 0;
    size_t key = 0;
    while (key + 1 < own.size && !own.data[key])
        key++;
    const char *keys = self->bytes.data + key;
    size_t end = self->bytes.size - own.size + 1;
    size_t start = pick_start(self) % end;
    size_t count = 0;
    self->work += end / BYTES_PER_STEP;
    for (int lap = 0; lap < 2; lap++, end = start, start = 0) {
        for (const char *at = keys + start;
             count < MATCHES_PER_OPERAND &&
             (at = memchr(at, own.data[key], (size_t)(keys + end - at)));
             at++, self->work += BYTES_PER_STEP) {
            size_t offset = (size_t)(at - keys);
            if (memcmp(self->bytes.data + offset, own.data, own.size) == 0 &&
                memcmp(self->twin_bytes.data + offset, twin.data, own.size) == 0)
                offsets[count++] = offset;
        }
    }
    return count;
}

/* ---- Integers ---- */

static bool add_to_choice(struct matcher *self, size_t index, uint64_t wanted, size_t width)
{
    uint64_t value = flat_case_accepts(self->flat, index, sign_extend(wanted, width))
                         ? sign_extend(wanted, width)
                         : wanted;
    if (!flat_case_accepts(self->flat, index, value))
        return false;
    add(self, (struct substitution){{(uint32_t)index}, {value}, 1}, view_of(""));
    return true;
}

static size_t match_choices(struct matcher *self, const struct goal *goal)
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
static size_t match_binary(struct matcher *self, const struct goal *goal)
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
            size_t count =
                find_bytes(self, encoding_write(NULL, place, goal->found, rooms[0]),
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

/* What looks like a sign may be a hyphen. */
static struct number_place without_sign(struct view bytes, struct number_place place)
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

static void list_numbers(struct matcher *self, enum encoding encoding)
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
            add_number(self, without_sign(self->bytes, place));
    }
    self->work += self->bytes.size;
}

/* With a twin, the operand may be the number plus any constant, such as a year less 1900. */
static size_t match_digits(struct matcher *self, const struct goal *goal)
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
static size_t match_shifted_at(struct matcher *self, const struct goal *goal,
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

static size_t match_shifted(struct matcher *self, const struct goal *goal)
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
static bool match_parts(struct matcher *self, const struct goal *goal, size_t width, uint32_t parts)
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
    add(self, sub, view_of(""));
    return true;
}

static void match_integer(struct matcher *self, const struct goal *goal)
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

/* ---- Real numbers ---- */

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
        add(self, (struct substitution){.range = range}, view_of(digits));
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
static void match_real(struct matcher *self, const struct number_pair *pair, double found,
                       double wanted)
{
    double away = wanted > found ? INFINITY : -INFINITY;
    double both[] = {wanted, pair->width == sizeof(float) ? nextafterf((float)wanted, (float)away)
                                                          : nextafter(wanted, away)};
    struct goal goals[] = {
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
    match_integer(
        self, &(struct goal){whole, whole, {below, wanted > found ? below + 1 : below - 1}, 2, 8});
}

/* ---- Texts ---- */

static char folded(char byte)
{
    return (char)(byte >= 'A' && byte <= 'Z' ? byte | ' ' : byte);
}

/* Text may be made from numbers that differ from its bytes by a constant, as in 'a' + n, or have
 * had the case of its letters changed. */
static void match_changed_text(struct matcher *self, struct view found, struct view wanted)
{
    size_t matches = 0;
    size_t count = found.size <= self->bytes.size ? self->bytes.size - found.size + 1 : 0;
    EACH_FROM_RANDOM(self, at, count, matches)
    {
        const char *own = self->bytes.data + at;
        int shift = folded(*own) == folded(*found.data) ? 0 : *own - *found.data;
        size_t same = 1;
        while (same < found.size && (shift ? own[same] == (char)(found.data[same] + shift)
                                           : folded(own[same]) == folded(found.data[same])))
            same++;
        if (same < found.size || (shift && found.size < MIN_SHIFTED_SIZE))
            continue;
        char bytes[CMP_LOG_TEXT_SIZE];
        for (size_t i = 0; i < wanted.size; i++)
            bytes[i] = (char)(wanted.data[i] + shift);
        add(self, (struct substitution){.range = {at, found.size}},
            (struct view){bytes, wanted.size});
        matches++;
    }
}

static size_t match_text(struct matcher *self, struct view found, struct view wanted)
{
    size_t offsets[MATCHES_PER_OPERAND];
    struct view twin_bytes = self->twin_bytes;
    self->twin_bytes = self->bytes;
    size_t count = find_bytes(self, found, found, offsets);
    self->twin_bytes = twin_bytes;
    for (size_t i = 0; i < count; i++)
        add(self, (struct substitution){.range = {offsets[i], found.size}}, wanted);
    return count;
}

static struct view in_hex(struct view bytes, const char *digits, char *room)
{
    for (size_t i = 0; i < 2 * bytes.size; i++)
        room[i] = digits[(uint8_t)bytes.data[i / 2] >> (i % 2 ? 0 : 4) & 15];
    return (struct view){room, 2 * bytes.size};
}

/* The subject may have decoded the text from hex, or printed it from a number. */
static void match_converted_text(struct matcher *self, struct view found, struct view wanted)
{
    static const char *const digits[] = {"0123456789abcdef", "0123456789ABCDEF"};
    char rooms[2][2 * CMP_LOG_TEXT_SIZE];
    for (size_t i = 0; i < LENGTH(digits); i++)
        if (match_text(self, in_hex(found, digits[i], rooms[0]),
                       in_hex(wanted, digits[i], rooms[1])))
            return;
    for (enum encoding encoding = ENCODING_DECIMAL; encoding <= ENCODING_HEX; encoding++) {
        struct number_place own = encoding_digits_at(found, found.size - 1, encoding);
        struct number_place other = encoding_digits_at(wanted, wanted.size - 1, encoding);
        for (int i = 0; own.size && other.size && i <= (found.data[own.at] == '-'); i++) {
            uint64_t number = encoding_read(found.data, i ? without_sign(found, own) : own);
            uint64_t goal = encoding_read(wanted.data, i ? without_sign(wanted, other) : other);
            match_integer(self, &(struct goal){number, number, {goal}, 1, sizeof number});
        }
    }
}

/* A text that the operand merely starts with may have been too short to hold it. Such a text is
 * replaced whole, as is a dictionary word that matches. */
static void match_prefixes(struct matcher *self, struct view found, struct view wanted)
{
    size_t matches = 0;
    self->work += self->choices.count;
    for (uint32_t i = 0; i < self->choices.count && matches < MATCHES_PER_OPERAND; i++) {
        const struct choice *choice = &self->choices.items[i];
        if (choice_form(choice->kind) == FORM_TEXT && choice->kind != CHOICE_GENERATOR &&
            choice->size <= found.size && (choice->size || !found.size) &&
            (choice->size < found.size || !found.size || choice->kind == CHOICE_WORD) &&
            memcmp(self->choices.bytes + choice->value, found.data, choice->size) == 0) {
            add(self, (struct substitution){{i}, .choice_count = 1}, wanted);
            matches++;
        }
    }
}

/* ---- Pairs ---- */

/* A substitution that has often been tried, and whose comparison is still unequal, is tried ever
 * more rarely. Returns its counter, or NULL to skip it this time. */
static uint8_t *tries_if_due(const struct matcher *self, uint32_t site, uint64_t wanted,
                             bool is_solved)
{
    uint64_t hash = rng_mix(rng_mix(wanted) + site + (self->twin_log != NULL));
    uint8_t *tries = &self->found->tried[hash % OPERANDS_REMEMBERED];
    uint32_t period = (uint32_t)*tries * (is_solved ? *tries : 1);
    return *tries < 2 || !rng_below(self->rng, period) ? tries : NULL;
}

static void count_try(const struct matcher *self, uint8_t *tries, size_t before)
{
    if (self->found->count > before && *tries < UINT8_MAX)
        ++*tries;
}

static uint16_t *twin_slot(const struct matcher *self, const struct number_pair *pair)
{
    uint64_t hash = rng_mix(distance_key_of_numbers(pair) + pair->visit);
    return &self->found->twin_pairs[hash % LENGTH(self->found->twin_pairs)];
}

/* The same comparison in the twin's run, or else the pair itself. */
static const struct number_pair *twin_of(const struct matcher *self, const struct number_pair *pair)
{
    size_t number = self->twin_log ? *twin_slot(self, pair) : 0;
    const struct number_pair *twin = number ? &self->twin_log->numbers[number - 1] : pair;
    return twin->site == pair->site && twin->visit == pair->visit ? twin : pair;
}

static void match_number_pair(struct matcher *self, const struct number_pair *pair, bool seeks_a,
                              bool is_solved)
{
    size_t before = self->found->count;
    uint8_t *tries = tries_if_due(self, pair->site, pair->is_a_constant ? pair->a : 0, is_solved);
    if (!tries)
        return;
    const struct number_pair *twin = twin_of(self, pair);
    uint64_t wanted = seeks_a ? pair->b : pair->a;
    bool is_unsigned = pair->relation == RELATION_BELOW || pair->relation == RELATION_AT_MOST;
    bool goes_up = (is_unsigned ? pair->a > pair->b : distance_difference(pair) > 0) != seeks_a;
    struct goal goal = {
        seeks_a ? pair->a : pair->b,
        seeks_a ? twin->a : twin->b,
        {wanted, truncate_to(goes_up ? wanted + 1 : wanted - 1, pair->width)},
        pair->relation == RELATION_EQUAL || pair->is_among_many || WITHOUT(neighbours) ? 1 : 2,
        MIN(MAX(pair->width, 1U), sizeof wanted)};
    if (pair->is_real)
        match_real(self, pair, distance_real(pair, goal.found), distance_real(pair, wanted));
    else
        match_integer(self, &goal);
    count_try(self, tries, before);
}

static void match_text_pair(struct matcher *self, const struct text_pair *pair, size_t side,
                            bool is_solved)
{
    struct view found = {pair->bytes[side], MIN(pair->sizes[side], CMP_LOG_TEXT_SIZE)};
    struct view wanted = {pair->bytes[!side], MIN(pair->sizes[!side], CMP_LOG_TEXT_SIZE)};
    size_t before = self->found->count;
    uint8_t *tries =
        tries_if_due(self, pair->site, hash_bytes(wanted.data, wanted.size, 0), is_solved);
    if (!tries || view_equals(found, wanted))
        return;
    if (found.size && !match_text(self, found, wanted))
        match_changed_text(self, found, wanted);
    if (found.size && wanted.size && self->found->count == before && !WITHOUT(digits))
        match_converted_text(self, found, wanted);
    match_prefixes(self, found, wanted);
    count_try(self, tries, before);
}

static bool is_done(const struct matcher *self, uint64_t key)
{
    const struct objective *objective = objectives_find(self->found->objectives, key);
    return !objective || objective->best == SCORE_DONE;
}

static void match_pairs(struct matcher *self, const struct cmp_log *log, bool of_solved,
                        size_t most)
{
    size_t texts = cmp_log_text_count(log);
    size_t count = self->choices.count ? texts + cmp_log_number_count(log) : 0;
    size_t at = rng_below(self->rng, (uint32_t)count);
    for (size_t left = count; left-- && self->found->count < most && self->work < MAX_WORK;
         at = at + 1 < count ? at + 1 : 0) {
        const struct number_pair *pair = &log->numbers[at < texts ? 0 : at - texts];
        self->work += BYTES_PER_STEP;
        if (at < texts && of_solved) {
            match_text_pair(self, &log->texts[at], 0, true);
            match_text_pair(self, &log->texts[at], 1, true);
        } else if (at >= texts && pair->a != pair->b &&
                   is_done(self, distance_key_of_numbers(pair)) == of_solved) {
            match_number_pair(self, pair, false, of_solved);
            if (!pair->is_a_constant)
                match_number_pair(self, pair, true, of_solved);
        }
    }
}

size_t operands_find(struct operands *self, struct logged_case own, struct logged_case twin,
                     struct rng *rng)
{
    struct matcher matcher = {self,
                              own.flat,
                              own.flat->bytes,
                              twin.flat->bytes,
                              case_tree_choices(own.flat->tree),
                              case_tree_choices(twin.flat->tree),
                              twin.flat == own.flat ? NULL : twin.log,
                              rng};
    self->count = self->number_count = 0;
    case_tree_get_fields(own.flat->tree, &matcher.fields);
    if (matcher.twin_log) {
        memset(self->twin_pairs, 0, sizeof self->twin_pairs);
        for (size_t i = cmp_log_number_count(twin.log); i--;)
            *twin_slot(&matcher, &twin.log->numbers[i]) = (uint16_t)(i + 1);
    }
    list_numbers(&matcher, ENCODING_DECIMAL);
    list_numbers(&matcher, ENCODING_HEX);
    match_pairs(&matcher, own.log, false, MAX_SUBSTITUTIONS - SOLVED_SUBSTITUTIONS);
    match_pairs(&matcher, own.log, true, self->count + SOLVED_SUBSTITUTIONS);
    return matcher.work / 4;
}

void substitution_apply(const struct substitution *self, const struct flat_case *parent,
                        struct child *child)
{
    struct view bytes = {self->bytes, self->size};
    for (size_t i = 0; i < self->choice_count; i++)
        flat_case_set(parent, child, self->choices[i], self->values[i], bytes);
    if (self->growth)
        flat_case_grow(parent, child, self->range, self->growth);
    else if (!self->choice_count)
        flat_case_replace(parent, child, self->range, bytes);
}
