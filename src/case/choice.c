#include "case/choice.h"

#include "base/hash.h"
#include "base/rng.h"

const char *choice_name(enum choice_kind kind)
{
#define NAME(kind, name, form) name,
    static const char *const names[] = {CHOICE_KINDS(NAME)};
    return names[kind];
}

uint64_t choice_version(const char *name, size_t size, unsigned number)
{
    uint64_t value = number;
    for (size_t i = 0; i < MIN(size, VERSION_NAME_MAX); i++)
        value |= (uint64_t)(uint8_t)name[i] << 8 * (i + 1);
    return value;
}

static void append(struct choices *choices, struct choice choice)
{
    struct choice *items = memory_grow((void *)choices->items, choices->count, sizeof choice);
    items[choices->count++] = choice;
    choices->items = items;
}

void choices_add(struct choices *choices, enum choice_kind kind, uint64_t value)
{
    append(choices, (struct choice){.value = value, .kind = kind});
}

/* The capacity of `bytes` is not stored: it is the least power of two above their count. So they
 * need more room just when the count gains a higher top bit. */
void choices_add_text(struct choices *choices, enum choice_kind kind, struct view text)
{
    size_t old = choices->byte_count;
    size_t size = old + text.size;
    char *bytes = (char *)choices->bytes;
    if (!bytes || (size ^ old) > old)
        bytes = memory_resize(bytes, (size_t)2 << (63 - __builtin_clzll(size | 1)), 1);
    if (text.size)
        memcpy(bytes + old, text.data, text.size);
    append(choices, (struct choice){old, (uint32_t)text.size, kind});
    choices->bytes = bytes;
    choices->byte_count = size;
}

void choices_add_range(struct choices *choices, const struct choices *from, size_t first,
                       size_t end)
{
    for (size_t i = first; i < end; i++) {
        if (choice_form(from->items[i].kind) == FORM_TEXT)
            choices_add_text(choices, from->items[i].kind, choices_text(from, i));
        else
            append(choices, from->items[i]);
    }
}

void choices_clear(struct choices *choices)
{
    free((void *)choices->items);
    free((void *)choices->bytes);
    *choices = (struct choices){0};
}

bool choices_is_sound(const struct choices *choices)
{
    for (size_t i = 0; i < choices->count; i++) {
        const struct choice *choice = &choices->items[i];
        if (choice->kind >= CHOICE_KIND_COUNT)
            return false;
        if (choice_form(choice->kind) == FORM_TEXT &&
            (choice->value > choices->byte_count ||
             choice->size > choices->byte_count - choice->value))
            return false;
    }
    return true;
}

size_t choices_size(const struct choices *choices)
{
    return choices->count * sizeof *choices->items + choices->byte_count;
}

struct choices choices_copy(const struct choices *choices, void *room)
{
    char *bytes = (char *)room + choices->count * sizeof *choices->items;
    if (choices->count)
        memcpy(room, choices->items, choices->count * sizeof *choices->items);
    if (choices->byte_count)
        memcpy(bytes, choices->bytes, choices->byte_count);
    return (struct choices){room, bytes, choices->count, choices->byte_count};
}

struct choices choices_duplicate(const struct choices *choices)
{
    return choices_copy(choices, memory_zeroed(choices_size(choices), 1));
}

void choices_free(struct choices *duplicate)
{
    free((void *)duplicate->items);
    *duplicate = (struct choices){0};
}

uint64_t choices_hash(const struct choices *choices)
{
    return hash_bytes(choices->bytes, choices->byte_count,
                      hash_bytes(choices->items, choices->count * sizeof *choices->items, 0));
}

uint64_t choices_shape(const struct choices *choices)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < choices->count; i++)
        if (choice_is_structural(choices->items[i].kind))
            hash = rng_mix(hash + choices->items[i].value + 1);
    return hash;
}

int64_t choices_failing_allocation(const struct choices *choices)
{
    for (size_t i = 0; i < choices->count; i++)
        if (choices_have_allocation_at(choices, i))
            return (int64_t)choices->items[i].value;
    return 0;
}
