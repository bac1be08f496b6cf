#include "strategy/hill/stages/flat_case.h"

struct flat_case *flat_case_create(struct shared *shared, size_t max_choices)
{
    struct flat_case *self = private_alloc(shared, sizeof *self);
    self->tree = private_alloc(shared, case_tree_size_limit(max_choices));
    self->limits = private_alloc(shared, max_choices * sizeof *self->limits);
    return self;
}

static bool is_text(enum choice_kind kind)
{
    return kind == CHOICE_BYTES || kind == CHOICE_STRING || kind == CHOICE_TOKEN;
}

static size_t size_of(const struct flat_case *self, size_t index)
{
    const struct choice *choice = &self->tree->choices[index];
    if (choice_is_integer(choice->kind))
        return encoding_width(self->limits[index].lo, self->limits[index].hi);
    return is_text(choice->kind)                    ? choice->size
           : choice_form(choice->kind) == FORM_REAL ? sizeof(double)
                                                    : 0;
}

static struct view flatten(struct flat_case *self)
{
    struct choices choices = case_tree_choices(self->tree);
    size_t size = 0;
    for (uint32_t i = 0; i < choices.count; i++) {
        const struct choice *choice = &choices.items[i];
        for (size_t at = 0, end = size_of(self, i); at < end && size < FLAT_MAX_BYTES; at++) {
            self->owners[size] = (struct byte_owner){i, (uint32_t)at};
            self->flattened[size++] =
                (char)(is_text(choice->kind) ? (uint8_t)choices.bytes[choice->value + at]
                                             : choice->value >> 8 * at);
        }
    }
    return (struct view){self->flattened, size};
}

void flat_case_load(struct flat_case *self, const struct child *child,
                    const struct observation *run)
{
    child_fill(child, run, 0, self->tree);
    memcpy(self->limits, child->replay->limits, self->tree->choice_count * sizeof *self->limits);
    self->is_raw = case_tree_is_raw(self->tree);
    self->bytes = self->is_raw ? case_tree_raw_bytes(self->tree) : flatten(self);
    self->is_text = encoding_is_text(self->bytes);
}

bool flat_case_accepts(const struct flat_case *self, size_t index, uint64_t value)
{
    enum choice_kind kind = self->tree->choices[index].kind;
    return (choice_is_integer(kind) || choice_form(kind) == FORM_REAL) &&
           domain_has_value(&(struct domain){kind, self->limits[index].lo, self->limits[index].hi},
                            value);
}

/* ---- Edits ---- */

/* NULL if there is none. */
static char *take_room(struct child *child, size_t size)
{
    if (size > child->room_size - child->room_used)
        return NULL;
    child->room_used += size;
    return child->room + child->room_used - size;
}

static void add_edit(struct child *child, struct edit edit)
{
    struct edit *added = edit_replay_add(child->replay, edit.kind, edit.target);
    if (added)
        *added = edit;
}

static void plan(struct child *child, struct replacement edit)
{
    struct havoc *havoc = child->havoc;
    if (havoc->planned_count < MAX_PLANNED)
        havoc->planned[havoc->planned_count++] = edit;
}

void flat_case_set(const struct flat_case *self, struct child *child, uint32_t index,
                   uint64_t value, struct view text)
{
    if (self->is_raw)
        flat_case_replace(self, child, (struct byte_range){0, self->bytes.size}, text);
    else
        add_edit(child, (struct edit){EDIT_SET, index, .value = value, .text = text});
}

static uint64_t with_bytes(const struct flat_case *self, struct byte_owner first, struct view bytes)
{
    const struct choice *choice = &self->tree->choices[first.choice];
    size_t width = size_of(self, first.choice);
    uint64_t value = choice->value;
    for (size_t i = 0, shift = 8 * (size_t)first.offset; i < bytes.size; i++, shift += 8)
        value = (value & ~(UINT64_C(0xff) << shift)) | (uint64_t)(uint8_t)bytes.data[i] << shift;
    bool is_signed = choice->kind == CHOICE_INT && (int64_t)self->limits[first.choice].lo < 0;
    return is_signed ? sign_extend(value, width) : truncate_to(value, width);
}

/* Replaces `size` bytes of one choice, from `first` on. */
static void replace_in_choice(const struct flat_case *self, struct child *child,
                              struct byte_owner first, size_t size, struct view bytes)
{
    struct choices choices = case_tree_choices(self->tree);
    if (!is_text(choices.items[first.choice].kind)) {
        bytes.size = MIN(bytes.size, size);
        flat_case_set(self, child, first.choice, with_bytes(self, first, bytes), view_of(""));
        return;
    }
    struct view old = choices_text(&choices, first.choice);
    struct view rest = view_skip(old, first.offset + size);
    size_t new_size = first.offset + bytes.size + rest.size;
    char *room = take_room(child, new_size);
    if (!room)
        return;
    memcpy(mempcpy(mempcpy(room, old.data, first.offset), bytes.data, bytes.size), rest.data,
           rest.size);
    flat_case_set(self, child, first.choice, 0, (struct view){room, new_size});
}

/* How many bytes of the range belong to its first choice. */
static size_t first_share(const struct flat_case *self, struct byte_range range)
{
    struct byte_owner first = self->owners[range.at];
    return MIN(range.size, size_of(self, first.choice) - first.offset);
}

void flat_case_replace(const struct flat_case *self, struct child *child, struct byte_range range,
                       struct view bytes)
{
    char *copy = self->is_raw ? take_room(child, bytes.size) : NULL;
    if (copy)
        plan(child, (struct replacement){range.at,
                                         range.size,
                                         {memcpy(copy, bytes.data, bytes.size), bytes.size},
                                         SIZE_MAX});
    for (size_t size; !self->is_raw && range.size; range.at += size, range.size -= size) {
        /* The last choice takes any difference in length. */
        size = first_share(self, range);
        replace_in_choice(
            self, child, self->owners[range.at], size,
            (struct view){bytes.data, size < range.size ? MIN(size, bytes.size) : bytes.size});
        bytes = view_skip(bytes, size);
    }
}

void flat_case_grow(const struct flat_case *self, struct child *child, struct byte_range stretch,
                    size_t count)
{
    char *added = take_room(child, count);
    if (added)
        plan(child, (struct replacement){stretch.at + stretch.size,
                                         0,
                                         {memset(added, self->is_text ? 'a' : 0, count), count},
                                         stretch.at});
}

static char another_like(char byte, bool keeps_marks, struct rng *rng)
{
    static const char classes[][2] = {{'0', '9'}, {'a', 'f'}, {'A', 'F'}, {'g', 'z'}, {'G', 'Z'}};
    for (size_t i = 0; i < LENGTH(classes); i++) {
        uint32_t count = (uint32_t)(classes[i][1] - classes[i][0] + 1);
        uint32_t index = (uint32_t)(byte - classes[i][0]);
        if (index < count)
            return (char)((uint32_t)classes[i][0] +
                          (index + 1 + rng_below(rng, count - 1)) % count);
    }
    return (char)(keeps_marks ? byte : byte ^ (char)(1 + rng_below(rng, UINT8_MAX)));
}

static struct view scrambled(const struct flat_case *self, struct child *child,
                             struct byte_range range, bool keeps_marks, struct rng *rng)
{
    char *room = take_room(child, range.size);
    for (size_t i = 0; room && i < range.size; i++)
        room[i] = another_like(self->bytes.data[range.at + i], keeps_marks, rng);
    return (struct view){room ? room : self->bytes.data + range.at, range.size};
}

void flat_case_scramble(const struct flat_case *self, struct child *child, struct byte_range range,
                        struct rng *rng)
{
    if (self->is_raw)
        plan(child,
             (struct replacement){range.at, range.size,
                                  scrambled(self, child, range, self->is_text, rng), SIZE_MAX});
    for (size_t size; !self->is_raw && range.size; range.at += size, range.size -= size) {
        struct byte_owner first = self->owners[range.at];
        enum choice_kind kind = self->tree->choices[first.choice].kind;
        size = first_share(self, range);
        if (is_text(kind))
            replace_in_choice(self, child, first, size,
                              scrambled(self, child, (struct byte_range){range.at, size},
                                        kind != CHOICE_BYTES, rng));
        else
            add_edit(child, (struct edit){EDIT_REDRAW, first.choice});
    }
}
