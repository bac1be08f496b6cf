#include "inference/fields.h"

static uint32_t moved(uint32_t offset, const struct replacement *edit, bool follows_insertion)
{
    if (offset < edit->at || (offset == edit->at && (edit->size || !follows_insertion)))
        return offset;
    return (uint32_t)(offset < edit->at + edit->size ? MIN(offset, edit->at + edit->bytes.size)
                                                     : offset - edit->size + edit->bytes.size);
}

static void move_field(struct field *field, const struct replacement *edit)
{
    field->to = moved(field->to, edit, field->from <= edit->reach);
    field->from = moved(field->from, edit, field->from == field->place.at && field->from);
    field->to = MAX(field->to, field->from);
    field->place.at = moved(field->place.at, edit, true);
}

static void forget(struct fields *fields, size_t index)
{
    fields->items[index] = fields->items[--fields->count];
}

static void replace_bytes(struct fielded_bytes *self, const struct replacement *edit)
{
    char *start = self->data + edit->at;
    if (edit->size != edit->bytes.size) {
        memmove(start + edit->bytes.size, start + edit->size, self->size - edit->at - edit->size);
        self->size += edit->bytes.size - edit->size;
        for (size_t i = 0; i < self->fields->count; i++)
            move_field(&self->fields->items[i], edit);
    }
    memcpy(start, edit->bytes.data, edit->bytes.size);
}

void fields_replace(struct fielded_bytes *self, struct replacement replacement)
{
    for (size_t i = self->fields->count; i--;) {
        struct number_place place = self->fields->items[i].place;
        if (place.at < replacement.at + replacement.size && replacement.at < place.at + place.size)
            forget(self->fields, i);
    }
    replace_bytes(self, &replacement);
}

/* Returns whether it still holds. */
static bool write_field(struct fielded_bytes *self, struct field *field)
{
    struct number_place place = field->place;
    uint64_t length = field->to - field->from;
    char room[ENCODING_ROOM];
    if ((size_t)place.at + place.size > self->size)
        return false;
    struct view bytes = encoding_write(self->data, place, length, room);
    if ((place.encoding <= ENCODING_BIG && truncate_to(length, place.size) != length) ||
        self->size - place.size + bytes.size > self->max_size)
        return false;
    replace_bytes(self, &(struct replacement){place.at, place.size, bytes, SIZE_MAX});
    field->place.size = (uint8_t)bytes.size;
    return true;
}

/* A length in digits can change its own size, and so the lengths around it. */
void fields_write(struct fielded_bytes *self)
{
    enum { MOST_ROUNDS = 4 };
    size_t before = SIZE_MAX;
    for (int round = 0; round < MOST_ROUNDS && before != self->size; round++) {
        before = self->size;
        for (size_t i = self->fields->count; i--;)
            if (!write_field(self, &self->fields->items[i]))
                forget(self->fields, i);
    }
}
