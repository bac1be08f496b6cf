#include "case/choice.h"

#include "base/hash.h"
#include "base/memory.h"
#include "base/rng.h"

#include <stdlib.h>

#define ROW(kind, name, form) {name, form},
static const struct {
    const char *name;
    enum choice_form form;
} kinds[] = {CHOICE_KINDS(ROW)};

const char *choice_name(enum choice_kind kind)
{
    return kinds[kind].name;
}

enum choice_form choice_form(enum choice_kind kind)
{
    return kinds[kind].form;
}

uint64_t choice_version(const char *name, size_t size, unsigned number)
{
    uint64_t value = number;
    for (size_t i = 0; i < MIN(size, VERSION_NAME_MAX); i++)
        value |= (uint64_t)(uint8_t)name[i] << 8 * (i + 1);
    return value;
}

static void append(struct script *script, struct choice choice)
{
    struct choice *choices = memory_grow((void *)script->choices, script->count, sizeof choice);
    choices[script->count++] = choice;
    script->choices = choices;
}

void script_add(struct script *script, enum choice_kind kind, uint64_t value)
{
    append(script, (struct choice){.value = value, .kind = kind});
}

/* The room is the least power of two above the size. */
void script_add_text(struct script *script, enum choice_kind kind, struct view text)
{
    size_t old = script->byte_count;
    size_t size = old + text.size;
    char *bytes = (char *)script->bytes;
    if (!bytes || (size ^ old) > old)
        bytes = memory_resize(bytes, (size_t)2 << (63 - __builtin_clzll(size | 1)), 1);
    if (text.size)
        memcpy(bytes + old, text.data, text.size);
    append(script, (struct choice){old, (uint32_t)text.size, kind});
    script->bytes = bytes;
    script->byte_count = size;
}

bool script_is_sound(const struct script *script)
{
    for (size_t i = 0; i < script->count; i++) {
        const struct choice *choice = &script->choices[i];
        if (choice->kind >= CHOICE_KIND_COUNT)
            return false;
        if (choice_form(choice->kind) == FORM_TEXT &&
            (choice->value > script->byte_count ||
             choice->size > script->byte_count - choice->value))
            return false;
    }
    return true;
}

size_t script_size(const struct script *script)
{
    return script->count * sizeof *script->choices + script->byte_count;
}

struct script script_copy(const struct script *script, void *room)
{
    char *bytes = (char *)room + script->count * sizeof *script->choices;
    if (script->count)
        memcpy(room, script->choices, script->count * sizeof *script->choices);
    if (script->byte_count)
        memcpy(bytes, script->bytes, script->byte_count);
    return (struct script){room, bytes, script->count, script->byte_count};
}

struct script script_duplicate(const struct script *script)
{
    return script_copy(script, memory_zeroed(script_size(script), 1));
}

void script_free(struct script *duplicate)
{
    free((void *)duplicate->choices);
    *duplicate = (struct script){0};
}

uint64_t script_hash(const struct script *script)
{
    return hash_bytes(script->bytes, script->byte_count,
                      hash_bytes(script->choices, script->count * sizeof *script->choices, 0));
}

uint64_t script_shape(const struct script *script)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < script->count; i++)
        if (choice_is_structural(script->choices[i].kind))
            hash = rng_mix(hash + script->choices[i].value + 1);
    return hash;
}
