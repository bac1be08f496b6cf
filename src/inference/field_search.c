#include "inference/field_search.h"

#include "base/hash.h"

enum {
    /* This carries into a second byte, which tells a wide field from its lowest byte alone. */
    WIDE_INCREASE = 255,
    NARROW_INCREASE = 16,
    PARTS_OF_HARM = 2, /* if no more than one is left, there is no need for a control */
    CONTEXT = 2,       /* bytes on each side by which a candidate is recognised */
    LONGEST_TRAILER = 4,
    CHAIN_SEARCHED = 1024, /* bytes, from the start of each stretch */
};

/* The widest come first, as a narrow one often lies within them. */
static const struct number_place forms[] = {
    {0, 8, ENCODING_LITTLE}, {0, 8, ENCODING_BIG},     {0, 4, ENCODING_LITTLE},
    {0, 4, ENCODING_BIG},    {0, 3, ENCODING_BIG},     {0, 2, ENCODING_LITTLE},
    {0, 2, ENCODING_BIG},    {0, 0, ENCODING_DECIMAL}, {0, 1, ENCODING_LITTLE}};

/* ---- Candidates ---- */

static bool overlaps_field(const struct field_search *self, struct number_place place)
{
    for (size_t i = 0; i < self->fields->count; i++) {
        struct number_place other = self->fields->items[i].place;
        if (other.at < place.at + place.size && place.at < other.at + other.size)
            return true;
    }
    return false;
}

/* Reads a number that could be a length, as a field whose stretch comes straight after it, or in
 * text after one separator. */
static bool read_field(const struct field_search *self, size_t at, unsigned form, bool is_text,
                       struct field *field)
{
    struct number_place place = forms[form];
    place.at = (uint32_t)at;
    if (place.encoding == ENCODING_DECIMAL)
        place = encoding_digits_at(self->input, at, ENCODING_DECIMAL);
    else if (is_text)
        return false;
    if (place.at != at || !place.size || at + place.size > self->input.size)
        return false;
    uint64_t length = encoding_read(self->input.data, place);
    uint32_t from = place.at + place.size + (place.encoding == ENCODING_DECIMAL);
    *field = (struct field){place, from, from + (uint32_t)length};
    return length && length <= self->input.size && !overlaps_field(self, place);
}

/* An inner field shows only once those around it are known, so their number is a part of this. */
static uint8_t *refutations_of(const struct field_search *self, struct number_place place)
{
    uint64_t depth = 0;
    for (size_t i = 0; i < self->fields->count; i++)
        depth += self->fields->items[i].from <= place.at && place.at < self->fields->items[i].to;
    size_t first = place.at - MIN(place.at, CONTEXT);
    size_t end = MIN(place.at + place.size + CONTEXT, self->input.size);
    return &self->refuted[hash_bytes(self->input.data + first, end - first,
                                     depth << 8 | self->form) %
                          FIELD_SEARCH_MEMORY];
}

static void guess(struct field_search *self, struct field field, size_t from)
{
    size_t to = from + field.to - field.from;
    bool splits_itself = to > field.place.at && to < field.place.at + field.place.size;
    for (size_t i = 0; i < self->guess_count; i++)
        if (self->guesses[i].from == from)
            return;
    if (to <= self->input.size && !splits_itself && self->guess_count < FIELD_SEARCH_GUESSES)
        self->guesses[self->guess_count++] =
            (struct field){field.place, (uint32_t)from, (uint32_t)to};
}

/* A stretch starts after its field, perhaps past a type or line ends; or with the field or a type
 * before it; or, for an offset, with the input or with a part that is known. */
static void list_guesses(struct field_search *self, struct field field)
{
    size_t at = field.place.at;
    size_t size = field.place.size;
    bool is_decimal = field.place.encoding == ENCODING_DECIMAL;
    self->guess_count = 0;
    guess(self, field, field.from);
    guess(self, field, at + size + (is_decimal ? 2 : size));
    if (size > 1 || is_decimal) {
        guess(self, field, is_decimal ? at + size + 4 : at);
        guess(self, field, 0);
    }
    if (size == 1 || is_decimal)
        return;
    guess(self, field, at - MIN(at, size));
    guess(self, field, at + size + 1);
    size_t part = 0;
    for (const struct field *known = self->fields->items;
         known < self->fields->items + self->fields->count; known++)
        part = MAX(part, known->to <= at ? known->to : known->from <= at ? known->from : 0);
    guess(self, field, part);
}

/* One byte may be the short form of a length, which ends at 127. */
static uint32_t increase_of(const struct field *field)
{
    uint32_t length = field->to - field->from;
    if (field->place.encoding == ENCODING_DECIMAL)
        return NARROW_INCREASE;
    return field->place.size > 1 ? WIDE_INCREASE
                                 : MIN(NARROW_INCREASE, (length | INT8_MAX) - length);
}

static bool is_candidate(struct field_search *self, bool is_text)
{
    struct field field;
    if (!read_field(self, self->at, self->form, is_text, &field) || !increase_of(&field))
        return false;
    unsigned refuted = *refutations_of(self, field.place);
    if (refuted && rng_below(self->rng, 4U << MIN(2 * refuted - 2, 16U)))
        return false;
    list_guesses(self, field);
    return self->guess_count;
}

static bool find_last_part(const struct field_search *self, struct field outer, struct field *inner)
{
    bool is_text = outer.place.encoding == ENCODING_DECIMAL;
    size_t first = MAX(outer.from, outer.place.at + outer.place.size);
    for (size_t at = first; at < MIN(outer.to, first + CHAIN_SEARCHED); at++)
        for (unsigned form = 0; form < LENGTH(forms); form++)
            if (read_field(self, at, form, is_text, inner) &&
                outer.to - inner->to <= LONGEST_TRAILER &&
                inner->to - inner->from > LONGEST_TRAILER)
                return true;
    return false;
}

/* A subject may insist that a stretch's last part fills it, and so on inwards. None of those
 * lengths can then change alone. They are a *chain*, and are tried together. */
static bool find_chain(struct field_search *self)
{
    size_t most = MIN(FIELD_SEARCH_CHAIN, MAX_FIELDS - self->fields->count);
    self->chain[0] = self->guesses[self->best_guess];
    self->chain_length = 1;
    while (self->chain_length < most && find_last_part(self, self->chain[self->chain_length - 1],
                                                       &self->chain[self->chain_length]))
        self->chain_length++;
    return self->chain_length > 1;
}

/* ---- Probes ---- */

static void advance(struct field_search *self)
{
    self->probe = PROBE_NONE;
    self->form = (self->form + 1) % LENGTH(forms);
    self->at += !self->form;
}

static struct replacement insertion_for(const struct field *field, uint32_t size)
{
    static const char zeros[WIDE_INCREASE];
    static const char letters[WIDE_INCREASE] = {[0 ... WIDE_INCREASE - 1] = 'a'};
    return (struct replacement){field->to,
                                0,
                                {field->place.encoding == ENCODING_DECIMAL ? letters : zeros, size},
                                field->from};
}

bool field_search_next(struct field_search *self, struct fields *fields, struct replacement *edit)
{
    bool is_text = encoding_is_text(self->input);
    while (self->probe == PROBE_NONE) {
        if (self->at >= self->input.size || self->fields->count == MAX_FIELDS)
            return false;
        self->probe = PROBE_RAISED;
        self->guess = self->best_guess = 0;
        if (!is_candidate(self, is_text))
            advance(self);
    }
    struct field field = self->guesses[self->probe == PROBE_GUESS ? self->guess : self->best_guess];
    *fields = *self->fields;
    *edit = insertion_for(&field, increase_of(&field));
    if (self->probe == PROBE_RAISED) {
        field.to += (uint32_t)edit->bytes.size;
        edit->bytes.size = 0;
    }
    if (self->probe <= PROBE_GUESS)
        fields->items[fields->count++] = field;
    for (size_t i = 0; self->probe == PROBE_CHAIN && i < self->chain_length; i++) {
        fields->items[fields->count++] = self->chain[i];
        *edit = insertion_for(
            &self->chain[i], MIN((uint32_t)edit->bytes.size, MAX(increase_of(&self->chain[i]), 1)));
    }
    return true;
}

static bool conclude(struct field_search *self, const struct field *found, size_t count)
{
    uint8_t *refuted = refutations_of(self, self->guesses[0].place);
    *refuted = count ? 0 : (uint8_t)MIN(*refuted + 1, UINT8_MAX);
    for (size_t i = 0; i < count; i++)
        self->fields->items[self->fields->count++] = found[i];
    advance(self);
    return count;
}

/* The new bytes may upset a part within the stretch, so that little of the harm is undone. The
 * number then counts if, in a control, those bytes do more harm when it is left as it was. */
static bool judge_guesses(struct field_search *self)
{
    bool has_helped = self->first_harm >= self->best_harm + self->least_harm;
    self->probe = PROBE_CONTROL;
    return !(has_helped && self->best_harm * PARTS_OF_HARM > self->first_harm) &&
           conclude(self, &self->guesses[self->best_guess], has_helped);
}

bool field_search_take(struct field_search *self, size_t harm)
{
    switch (self->probe) {
    case PROBE_RAISED:
        self->first_harm = self->best_harm = harm;
        self->probe = PROBE_GUESS;
        return harm < self->least_harm && conclude(self, NULL, 0);
    case PROBE_GUESS:
        self->best_guess = harm < self->best_harm ? self->guess : self->best_guess;
        self->best_harm = MIN(self->best_harm, harm);
        if (self->best_harm && ++self->guess < self->guess_count)
            return false;
        self->probe = PROBE_CHAIN;
        return !(self->best_harm >= self->least_harm && find_chain(self)) && judge_guesses(self);
    case PROBE_CHAIN:
        if (harm * PARTS_OF_HARM < self->best_harm)
            return conclude(self, self->chain, self->chain_length);
        return judge_guesses(self);
    default:
        return conclude(self, &self->guesses[self->best_guess],
                        harm >= self->best_harm + self->least_harm);
    }
}
