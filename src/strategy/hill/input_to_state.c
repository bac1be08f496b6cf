#include "strategy/hill/input_to_state.h"

#include "base/hash.h"

enum {
    MATCHES_PER_OPERAND = 3,
    MAX_WORK = 1 << 21, /* choices and bytes looked at for one parent */
    MIN_SHIFTED_SIZE = 4,
};

struct matcher {
    struct input_to_state *i2s;
    struct choices choices;
    const struct limits *limits;
    struct rng *rng;
    size_t work;
};

struct input_to_state *input_to_state_create(struct shared *shared)
{
    struct input_to_state *i2s = private_alloc(shared, sizeof *i2s);
    i2s->tried = shared_alloc(shared, I2S_TRIED);
    return i2s;
}

/* ---- Flattening ---- */

static bool is_integer(enum choice_kind kind)
{
    return kind == CHOICE_INT || kind == CHOICE_UINT || kind == CHOICE_CHOOSE ||
           kind == CHOICE_PICK;
}

static uint64_t sign_extend(uint64_t number, size_t width)
{
    unsigned shift = 64 - 8 * (unsigned)width;
    return (uint64_t)((int64_t)(number << shift) >> shift);
}

static uint64_t truncate_to(uint64_t number, size_t width)
{
    return width < sizeof number ? number % (UINT64_C(1) << 8 * width) : number;
}

/* The fewest bytes, out of 1, 2, 4 and 8, that hold both numbers as signed or unsigned. */
static size_t width_of(uint64_t a, uint64_t b)
{
    size_t width = 1;
    while ((sign_extend(a, width) != a && truncate_to(a, width) != a) ||
           (sign_extend(b, width) != b && truncate_to(b, width) != b))
        width *= 2;
    return width;
}

static void flatten(struct matcher *self)
{
    struct input_to_state *i2s = self->i2s;
    i2s->flat_size = 0;
    for (uint32_t i = 0; i < self->choices.count; i++) {
        const struct choice *choice = &self->choices.items[i];
        bool is_text = choice->kind == CHOICE_BYTES || choice->kind == CHOICE_STRING ||
                       choice->kind == CHOICE_TOKEN;
        size_t size = is_text                    ? choice->size
                      : is_integer(choice->kind) ? width_of(self->limits[i].lo, self->limits[i].hi)
                                                 : 0;
        for (uint32_t at = 0; at < size && i2s->flat_size < I2S_MAX_BYTES; at++) {
            i2s->owners[i2s->flat_size] = (struct byte_owner){i, at};
            i2s->flat[i2s->flat_size++] =
                (char)(is_text ? (uint8_t)self->choices.bytes[choice->value + at]
                               : choice->value >> 8 * at);
        }
    }
}

/* ---- Matching. `found` is sought in the case, and `wanted` would replace it ---- */

static void add(struct matcher *self, struct substitution sub, struct view bytes)
{
    if (self->i2s->count == I2S_MAX_ITEMS)
        return;
    sub.new_size = (uint8_t)bytes.size;
    memcpy(sub.bytes, bytes.data, bytes.size);
    self->i2s->items[self->i2s->count++] = sub;
}

/* A substitution that has often been tried, and whose comparison is still unequal, is tried ever
 * more rarely. Returns its counter, or NULL to skip it this time. */
static uint8_t *tries_if_due(const struct matcher *self, uint32_t site, uint64_t wanted)
{
    uint8_t *tries = &self->i2s->tried[rng_mix(rng_mix(wanted) + site) % I2S_TRIED];
    return *tries < 2 || !rng_below(self->rng, (uint32_t)*tries * *tries) ? tries : NULL;
}

static bool accepts(const struct matcher *self, size_t index, uint64_t value)
{
    enum choice_kind kind = self->choices.items[index].kind;
    return domain_has_value(&(struct domain){kind, self->limits[index].lo, self->limits[index].hi},
                            value);
}

/* The comparison may be an inequality, so the value just beyond the operand is tried too. */
static void match_numbers(struct matcher *self, uint64_t found, uint64_t wanted, size_t width)
{
    size_t count = self->choices.count;
    size_t matches = 0;
    size_t at = rng_below(self->rng, (uint32_t)count);
    self->work += count;
    for (size_t left = count; left-- && matches < MATCHES_PER_OPERAND;
         at = at + 1 < count ? at + 1 : 0) {
        const struct choice *choice = &self->choices.items[at];
        if (truncate_to(choice->value, width) != found ||
            !(is_integer(choice->kind) || choice_form(choice->kind) == FORM_REAL))
            continue;
        uint64_t value =
            accepts(self, at, sign_extend(wanted, width)) ? sign_extend(wanted, width) : wanted;
        if (!accepts(self, at, value))
            continue;
        uint64_t beyond = (int64_t)(value - choice->value) > 0 ? value + 1 : value - 1;
        add(self, (struct substitution){{(uint32_t)at}, {value}, 1}, view_of(""));
        if (!matches++ && accepts(self, at, beyond))
            add(self, (struct substitution){{(uint32_t)at}, {beyond}, 1}, view_of(""));
    }
}

/* A number may have been put together from choices anywhere in the case. */
static void match_parts(struct matcher *self, uint64_t found, uint64_t wanted, size_t width,
                        uint32_t parts)
{
    struct substitution sub = {.choice_count = parts};
    size_t size = width / parts;
    uint32_t count = (uint32_t)self->choices.count;
    uint32_t at = rng_below(self->rng, count);
    for (size_t part = 0; part < parts; part++) {
        uint32_t left = count - (part > 0);
        sub.values[part] = truncate_to(wanted >> 8 * size * part, size);
        for (; left; left--, at = at + 1 < count ? at + 1 : 0)
            if (self->choices.items[at].value == truncate_to(found >> 8 * size * part, size) &&
                is_integer(self->choices.items[at].kind) && accepts(self, at, sub.values[part]))
                break;
        self->work += count - left;
        if (!left)
            return;
        sub.choices[part] = at;
        at = at + 1 < count ? at + 1 : 0;
    }
    add(self, sub, view_of(""));
}

/* Text may be made from numbers that differ from its bytes by a constant, as in 'a' + n. */
static void match_bytes(struct matcher *self, struct view found, struct view wanted)
{
    const struct input_to_state *i2s = self->i2s;
    if (!found.size || found.size > i2s->flat_size)
        return;
    size_t count = i2s->flat_size - found.size + 1;
    size_t matches = 0;
    size_t at = rng_below(self->rng, (uint32_t)count);
    self->work += count;
    for (size_t left = count; left-- && matches < MATCHES_PER_OPERAND;
         at = at + 1 < count ? at + 1 : 0) {
        int shift = found.size >= MIN_SHIFTED_SIZE ? i2s->flat[at] - found.data[0] : 0;
        size_t same = 0;
        while (same < found.size && i2s->flat[at + same] == (char)(found.data[same] + shift))
            same++;
        if (same < found.size)
            continue;
        char bytes[CMP_LOG_TEXT_SIZE];
        for (size_t i = 0; i < wanted.size; i++)
            bytes[i] = (char)(wanted.data[i] + shift);
        add(self, (struct substitution){.start = (uint32_t)at, .size = (uint32_t)found.size},
            (struct view){bytes, wanted.size});
        matches++;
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

static void count_try(const struct matcher *self, uint8_t *tries, size_t before)
{
    if (self->i2s->count > before && *tries < UINT8_MAX)
        ++*tries;
}

static void match_number_pair(struct matcher *self, const struct number_pair *pair, uint64_t found,
                              uint64_t wanted)
{
    size_t before = self->i2s->count;
    uint8_t *tries = tries_if_due(self, pair->site, pair->is_a_constant ? wanted : 0);
    if (!tries)
        return;
    match_numbers(self, found, wanted, pair->width);
    size_t width = MIN(pair->width,
                       width_of(sign_extend(found, pair->width), sign_extend(wanted, pair->width)));
    bool is_found = self->i2s->count > before;
    for (size_t is_big = 0; !is_found && is_big <= (width > 1); is_big++) {
        char bytes[2][sizeof found];
        for (size_t i = 0; i < width; i++) {
            bytes[0][is_big ? width - 1 - i : i] = (char)(found >> 8 * i);
            bytes[1][is_big ? width - 1 - i : i] = (char)(wanted >> 8 * i);
        }
        match_bytes(self, (struct view){bytes[0], width}, (struct view){bytes[1], width});
    }
    for (uint32_t parts = 2; self->i2s->count == before && parts <= MIN(width, I2S_MAX_PARTS);
         parts *= 2)
        match_parts(self, found, wanted, width, parts);
    count_try(self, tries, before);
}

static void match_text_pair(struct matcher *self, const struct text_pair *pair, size_t side)
{
    struct view found = {pair->bytes[side], pair->sizes[side]};
    struct view wanted = {pair->bytes[!side], pair->sizes[!side]};
    size_t before = self->i2s->count;
    uint8_t *tries = tries_if_due(self, pair->site, hash_bytes(wanted.data, wanted.size, 0));
    if (!tries)
        return;
    match_bytes(self, found, wanted);
    match_prefixes(self, found, wanted);
    count_try(self, tries, before);
}

size_t input_to_state_find(struct input_to_state *i2s, const struct cmp_log *cmp_log,
                           const struct case_tree *parent, const struct limits *limits,
                           struct rng *rng)
{
    struct matcher self = {i2s, case_tree_choices(parent), limits, rng};
    size_t texts = MIN(cmp_log->text_count, CMP_LOG_TEXTS);
    size_t count = self.choices.count ? texts + MIN(cmp_log->number_count, CMP_LOG_NUMBERS) : 0;
    i2s->count = i2s->next = 0;
    flatten(&self);
    size_t at = rng_below(rng, (uint32_t)count);
    for (size_t left = count; left-- && i2s->count < I2S_MAX_ITEMS && self.work < MAX_WORK;
         at = at + 1 < count ? at + 1 : 0) {
        const struct number_pair *pair = &cmp_log->numbers[at < texts ? 0 : at - texts];
        if (at < texts) {
            match_text_pair(&self, &cmp_log->texts[at], 0);
            match_text_pair(&self, &cmp_log->texts[at], 1);
            continue;
        }
        match_number_pair(&self, pair, pair->b, pair->a);
        if (!pair->is_a_constant)
            match_number_pair(&self, pair, pair->a, pair->b);
    }
    return self.work / 4;
}

/* ---- Applying ---- */

/* The edit that replaces `size` bytes of one choice, from `first` on. A text's new form is written
 * into `room`. */
static struct edit edit_of(const struct edit_replay *replay, const struct byte_owner *first,
                           size_t size, struct view bytes, struct view *room)
{
    struct choices choices = case_tree_choices(replay->parent);
    const struct choice *choice = &choices.items[first->choice];
    struct edit edit = {EDIT_SET, first->choice, .value = choice->value, .text = view_of("")};
    if (is_integer(choice->kind)) {
        const struct limits *limits = &replay->limits[first->choice];
        size_t width = width_of(limits->lo, limits->hi);
        for (size_t i = 0, shift = 8 * (size_t)first->offset; i < MIN(size, bytes.size);
             i++, shift += 8)
            edit.value = (edit.value & ~(UINT64_C(0xff) << shift)) |
                         (uint64_t)(uint8_t)bytes.data[i] << shift;
        bool is_signed = choice->kind == CHOICE_INT && (int64_t)limits->lo < 0;
        edit.value = is_signed ? sign_extend(edit.value, width) : truncate_to(edit.value, width);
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

static void add_edit(struct edit_replay *replay, struct edit edit)
{
    struct edit *added = edit_replay_add(replay, edit.kind, edit.target);
    if (added)
        *added = edit;
}

void input_to_state_apply_next(struct input_to_state *i2s, struct edit_replay *replay)
{
    const struct substitution *sub = &i2s->items[i2s->next++];
    struct view bytes = {sub->bytes, sub->new_size};
    struct view room = {i2s->texts, sizeof i2s->texts};
    for (size_t i = 0; i < sub->choice_count; i++)
        add_edit(replay,
                 (struct edit){EDIT_SET, sub->choices[i], .value = sub->values[i], .text = bytes});
    const struct byte_owner *end = i2s->owners + sub->start + sub->size;
    for (const struct byte_owner *first = i2s->owners + sub->start, *next = first; first < end;
         first = next) {
        while (next < end && next->choice == first->choice)
            next++;
        /* The last choice takes any difference in length. */
        size_t size = (size_t)(next - first);
        add_edit(replay,
                 edit_of(replay, first, size,
                         (struct view){bytes.data, next < end ? MIN(size, bytes.size) : bytes.size},
                         &room));
        bytes = view_skip(bytes, size);
    }
}
