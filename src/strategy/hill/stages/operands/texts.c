/* Finds an operand that is a text. */
#include "strategy/hill/ablation.h"
#include "strategy/hill/stages/operands/matcher.h"

enum { MIN_SHIFTED_SIZE = 4 };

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
        matcher_add(self, (struct substitution){.range = {at, found.size}},
                    (struct view){bytes, wanted.size});
        matches++;
    }
}

static size_t match_same_text(struct matcher *self, struct view found, struct view wanted)
{
    size_t offsets[MATCHES_PER_OPERAND];
    struct view twin_bytes = self->twin_bytes;
    self->twin_bytes = self->bytes;
    size_t count = matcher_find_bytes(self, found, found, offsets);
    self->twin_bytes = twin_bytes;
    for (size_t i = 0; i < count; i++)
        matcher_add(self, (struct substitution){.range = {offsets[i], found.size}}, wanted);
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
        if (match_same_text(self, in_hex(found, digits[i], rooms[0]),
                            in_hex(wanted, digits[i], rooms[1])))
            return;
    for (enum encoding encoding = ENCODING_DECIMAL; encoding <= ENCODING_HEX; encoding++) {
        struct number_place own = encoding_digits_at(found, found.size - 1, encoding);
        struct number_place other = encoding_digits_at(wanted, wanted.size - 1, encoding);
        for (int i = 0; own.size && other.size && i <= (found.data[own.at] == '-'); i++) {
            uint64_t number = encoding_read(found.data, i ? digits_without_sign(found, own) : own);
            uint64_t goal =
                encoding_read(wanted.data, i ? digits_without_sign(wanted, other) : other);
            match_integer(self, &(struct integer_goal){number, number, {goal}, 1, sizeof number});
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
            choice->kind != CHOICE_VERBATIM && choice->size <= found.size &&
            (choice->size || !found.size) &&
            (choice->size < found.size || !found.size || choice->kind == CHOICE_WORD) &&
            memcmp(self->choices.bytes + choice->value, found.data, choice->size) == 0) {
            matcher_add(self, (struct substitution){{i}, .choice_count = 1}, wanted);
            matches++;
        }
    }
}

void match_text(struct matcher *self, struct view found, struct view wanted)
{
    size_t before = self->found->count;
    if (found.size && !match_same_text(self, found, wanted))
        match_changed_text(self, found, wanted);
    if (found.size && wanted.size && self->found->count == before && !WITHOUT(digits))
        match_converted_text(self, found, wanted);
    match_prefixes(self, found, wanted);
}
