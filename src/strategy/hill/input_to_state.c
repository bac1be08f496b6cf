#include "strategy/hill/input_to_state.h"

#include "base/hash.h"

enum {
    PLACES_PER_OPERAND = 3,
    MOST_WORK = 1 << 21, /* choices and bytes looked at for one parent */
    SHORTEST_SHIFTED = 4,
};

struct gatherer {
    struct hints *hints;
    struct choices choices;
    const struct limits *limits;
    struct rng *rng;
    size_t work;
};

struct hints *hints_create(struct shared *shared)
{
    struct hints *hints = private_alloc(shared, sizeof *hints);
    hints->tried = shared_alloc(shared, HINTS_TRIED);
    return hints;
}

/* ---- The row ---- */

static bool is_integer(enum choice_kind kind)
{
    return kind == CHOICE_INT || kind == CHOICE_UINT || kind == CHOICE_CHOOSE ||
           kind == CHOICE_PICK;
}

static uint64_t extend(uint64_t number, size_t width)
{
    unsigned shift = 64 - 8 * (unsigned)width;
    return (uint64_t)((int64_t)(number << shift) >> shift);
}

static uint64_t truncate_to(uint64_t number, size_t width)
{
    return width < sizeof number ? number % (UINT64_C(1) << 8 * width) : number;
}

static size_t width_of(uint64_t a, uint64_t b)
{
    size_t width = 1;
    while ((extend(a, width) != a && truncate_to(a, width) != a) ||
           (extend(b, width) != b && truncate_to(b, width) != b))
        width *= 2;
    return width;
}

static void lay_out_row(struct gatherer *self)
{
    struct hints *hints = self->hints;
    hints->cell_count = 0;
    for (uint32_t i = 0; i < self->choices.count; i++) {
        const struct choice *choice = &self->choices.items[i];
        bool is_text = choice->kind == CHOICE_BYTES || choice->kind == CHOICE_STRING ||
                       choice->kind == CHOICE_TOKEN;
        size_t size = is_text                    ? choice->size
                      : is_integer(choice->kind) ? width_of(self->limits[i].lo, self->limits[i].hi)
                                                 : 0;
        for (uint32_t at = 0; at < size && hints->cell_count < HINTS_CELLS; at++) {
            hints->cells[hints->cell_count] = (struct cell){i, at};
            hints->row[hints->cell_count++] =
                (char)(is_text ? (uint8_t)self->choices.bytes[choice->value + at]
                               : choice->value >> 8 * at);
        }
    }
}

/* ---- Gathering ---- */

static void add(struct gatherer *self, struct hint hint, struct view bytes)
{
    if (self->hints->count == HINTS_LIMIT)
        return;
    hint.new_size = (uint8_t)bytes.size;
    memcpy(hint.bytes, bytes.data, bytes.size);
    self->hints->items[self->hints->count++] = hint;
}

/* A hint that has been given often and is still wanted is given ever less often. */
static uint8_t *tries_if_due(const struct gatherer *self, uint32_t site, uint64_t wanted)
{
    uint8_t *tries = &self->hints->tried[rng_mix(rng_mix(wanted) + site) % HINTS_TRIED];
    return *tries < 2 || !rng_below(self->rng, (uint32_t)*tries * *tries) ? tries : NULL;
}

static bool takes(const struct gatherer *self, size_t index, uint64_t value)
{
    enum choice_kind kind = self->choices.items[index].kind;
    return domain_has_value(&(struct domain){kind, self->limits[index].lo, self->limits[index].hi},
                            value);
}

/* The comparison may be an inequality, so the neighbours are tried too. */
static void hint_at_numbers(struct gatherer *self, uint64_t found, uint64_t wanted, size_t width)
{
    size_t count = self->choices.count;
    size_t places = 0;
    size_t at = rng_below(self->rng, (uint32_t)count);
    self->work += count;
    for (size_t left = count; left-- && places < PLACES_PER_OPERAND;
         at = at + 1 < count ? at + 1 : 0) {
        const struct choice *choice = &self->choices.items[at];
        if (truncate_to(choice->value, width) != found ||
            !(is_integer(choice->kind) || choice_form(choice->kind) == FORM_REAL))
            continue;
        uint64_t value = takes(self, at, extend(wanted, width)) ? extend(wanted, width) : wanted;
        if (!takes(self, at, value))
            continue;
        uint64_t beyond = (int64_t)(value - choice->value) > 0 ? value + 1 : value - 1;
        add(self, (struct hint){{(uint32_t)at}, {value}, 1}, view_of(""));
        if (!places++ && takes(self, at, beyond))
            add(self, (struct hint){{(uint32_t)at}, {beyond}, 1}, view_of(""));
    }
}

/* A number may have been put together from choices anywhere in the case. */
static void hint_at_parts(struct gatherer *self, uint64_t found, uint64_t wanted, size_t width,
                          uint32_t parts)
{
    struct hint hint = {.choice_count = parts};
    size_t size = width / parts;
    uint32_t count = (uint32_t)self->choices.count;
    uint32_t at = rng_below(self->rng, count);
    for (size_t part = 0; part < parts; part++) {
        uint32_t left = count - (part > 0);
        hint.values[part] = truncate_to(wanted >> 8 * size * part, size);
        for (; left; left--, at = at + 1 < count ? at + 1 : 0)
            if (self->choices.items[at].value == truncate_to(found >> 8 * size * part, size) &&
                is_integer(self->choices.items[at].kind) && takes(self, at, hint.values[part]))
                break;
        self->work += count - left;
        if (!left)
            return;
        hint.choices[part] = at;
        at = at + 1 < count ? at + 1 : 0;
    }
    add(self, hint, view_of(""));
}

/* Text may be made from numbers that differ from its bytes by a constant, as in 'a' + n. */
static void hint_at_cells(struct gatherer *self, struct view found, struct view wanted)
{
    const struct hints *hints = self->hints;
    if (!found.size || found.size > hints->cell_count)
        return;
    size_t count = hints->cell_count - found.size + 1;
    size_t places = 0;
    size_t at = rng_below(self->rng, (uint32_t)count);
    self->work += count;
    for (size_t left = count; left-- && places < PLACES_PER_OPERAND;
         at = at + 1 < count ? at + 1 : 0) {
        int shift = found.size >= SHORTEST_SHIFTED ? hints->row[at] - found.data[0] : 0;
        size_t same = 0;
        while (same < found.size && hints->row[at + same] == (char)(found.data[same] + shift))
            same++;
        if (same < found.size)
            continue;
        char bytes[CMP_LOG_TEXT_SIZE];
        for (size_t i = 0; i < wanted.size; i++)
            bytes[i] = (char)(wanted.data[i] + shift);
        add(self, (struct hint){.cell = (uint32_t)at, .size = (uint32_t)found.size},
            (struct view){bytes, wanted.size});
        places++;
    }
}

/* A text that the operand starts with was too short to hold it, or is a word. */
static void hint_at_texts(struct gatherer *self, struct view found, struct view wanted)
{
    size_t places = 0;
    self->work += self->choices.count;
    for (uint32_t i = 0; i < self->choices.count && places < PLACES_PER_OPERAND; i++) {
        const struct choice *choice = &self->choices.items[i];
        if (choice_form(choice->kind) == FORM_TEXT && choice->kind != CHOICE_GENERATOR &&
            choice->size <= found.size && (choice->size || !found.size) &&
            (choice->size < found.size || !found.size || choice->kind == CHOICE_WORD) &&
            memcmp(self->choices.bytes + choice->value, found.data, choice->size) == 0) {
            add(self, (struct hint){{i}, .choice_count = 1}, wanted);
            places++;
        }
    }
}

static void count_try(const struct gatherer *self, uint8_t *tries, size_t before)
{
    if (self->hints->count > before && *tries < UINT8_MAX)
        ++*tries;
}

static void use_number(struct gatherer *self, const struct number_pair *pair, uint64_t found,
                       uint64_t wanted)
{
    size_t before = self->hints->count;
    uint8_t *tries = tries_if_due(self, pair->site, pair->is_a_constant ? wanted : 0);
    if (!tries)
        return;
    hint_at_numbers(self, found, wanted, pair->width);
    size_t width =
        MIN(pair->width, width_of(extend(found, pair->width), extend(wanted, pair->width)));
    bool is_found = self->hints->count > before;
    for (size_t is_big = 0; !is_found && is_big <= (width > 1); is_big++) {
        char bytes[2][sizeof found];
        for (size_t i = 0; i < width; i++) {
            bytes[0][is_big ? width - 1 - i : i] = (char)(found >> 8 * i);
            bytes[1][is_big ? width - 1 - i : i] = (char)(wanted >> 8 * i);
        }
        hint_at_cells(self, (struct view){bytes[0], width}, (struct view){bytes[1], width});
    }
    for (uint32_t parts = 2; self->hints->count == before && parts <= MIN(width, HINTS_PARTS);
         parts *= 2)
        hint_at_parts(self, found, wanted, width, parts);
    count_try(self, tries, before);
}

static void use_text(struct gatherer *self, const struct text_pair *pair, size_t side)
{
    struct view found = {pair->bytes[side], pair->sizes[side]};
    struct view wanted = {pair->bytes[!side], pair->sizes[!side]};
    size_t before = self->hints->count;
    uint8_t *tries = tries_if_due(self, pair->site, hash_bytes(wanted.data, wanted.size, 0));
    if (!tries)
        return;
    hint_at_cells(self, found, wanted);
    hint_at_texts(self, found, wanted);
    count_try(self, tries, before);
}

size_t hints_gather(struct hints *hints, const struct cmp_log *cmp_log,
                    const struct specimen *parent, const struct limits *limits, struct rng *rng)
{
    struct gatherer self = {hints, specimen_choices(parent), limits, rng};
    size_t texts = MIN(cmp_log->text_count, CMP_LOG_TEXTS);
    size_t count = self.choices.count ? texts + MIN(cmp_log->number_count, CMP_LOG_NUMBERS) : 0;
    hints->count = hints->next = 0;
    lay_out_row(&self);
    size_t at = rng_below(rng, (uint32_t)count);
    for (size_t left = count; left-- && hints->count < HINTS_LIMIT && self.work < MOST_WORK;
         at = at + 1 < count ? at + 1 : 0) {
        const struct number_pair *pair = &cmp_log->numbers[at < texts ? 0 : at - texts];
        if (at < texts) {
            use_text(&self, &cmp_log->texts[at], 0);
            use_text(&self, &cmp_log->texts[at], 1);
            continue;
        }
        use_number(&self, pair, pair->b, pair->a);
        if (!pair->is_a_constant)
            use_number(&self, pair, pair->a, pair->b);
    }
    return self.work / 4;
}

/* ---- Applying ---- */

/* Puts bytes in place of some of one choice's. The text's new form goes into the room. */
static struct edit edit_of(const struct player *player, const struct cell *first, size_t size,
                           struct view bytes, struct view *room)
{
    struct choices choices = specimen_choices(player->parent);
    const struct choice *choice = &choices.items[first->choice];
    struct edit edit = {EDIT_SET, first->choice, .value = choice->value, .text = view_of("")};
    if (is_integer(choice->kind)) {
        const struct limits *limits = &player->limits[first->choice];
        size_t width = width_of(limits->lo, limits->hi);
        for (size_t i = 0, shift = 8 * (size_t)first->offset; i < MIN(size, bytes.size);
             i++, shift += 8)
            edit.value = (edit.value & ~(UINT64_C(0xff) << shift)) |
                         (uint64_t)(uint8_t)bytes.data[i] << shift;
        bool is_signed = choice->kind == CHOICE_INT && (int64_t)limits->lo < 0;
        edit.value = is_signed ? extend(edit.value, width) : truncate_to(edit.value, width);
        return edit;
    }
    struct view old = {choices.bytes + choice->value, choice->size};
    struct view rest = view_skip(old, first->offset + size);
    size_t new_size = first->offset + bytes.size + rest.size;
    edit.text = new_size <= room->size ? (struct view){room->data, new_size} : old;
    if (new_size <= room->size) {
        memcpy(
            mempcpy(mempcpy((char *)room->data, old.data, first->offset), bytes.data, bytes.size),
            rest.data, rest.size);
        *room = view_skip(*room, new_size);
    }
    return edit;
}

void hints_apply_next(struct hints *hints, struct player *player)
{
    const struct hint *hint = &hints->items[hints->next++];
    struct view bytes = {hint->bytes, hint->new_size};
    struct view room = {hints->texts, sizeof hints->texts};
    for (size_t i = 0; i < hint->choice_count; i++)
        player_add_edit(player, (struct edit){EDIT_SET, hint->choices[i], .value = hint->values[i],
                                              .text = bytes});
    const struct cell *end = hints->cells + hint->cell + hint->size;
    for (const struct cell *first = hints->cells + hint->cell, *next = first; first < end;
         first = next) {
        while (next < end && next->choice == first->choice)
            next++;
        /* The last choice takes any difference in length. */
        size_t size = (size_t)(next - first);
        player_add_edit(player, edit_of(player, first, size,
                                        (struct view){bytes.data, next < end ? MIN(size, bytes.size)
                                                                             : bytes.size},
                                        &room));
        bytes = view_skip(bytes, size);
    }
}
