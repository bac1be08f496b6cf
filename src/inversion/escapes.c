#include "inversion/escapes.h"

#include "base/utf8.h"

static struct unescaped byte_of(size_t taken, uint64_t byte)
{
    return (struct unescaped){taken, 1, {(char)byte}};
}

/* `count` digits, which follow `first` other bytes. */
static bool read_digits(struct view text, size_t first, size_t count, unsigned base,
                        uint64_t *value)
{
    return first + count <= text.size &&
           view_to_number((struct view){text.data + first, count}, base, value) &&
           *value <= 0x10ffff;
}

static struct unescaped character_of(size_t taken, uint64_t character)
{
    struct unescaped read = {taken};
    read.size = utf8_encode(read.bytes, (uint32_t)character);
    return read;
}

static struct unescaped read_backslash(struct view text)
{
    static const char letters[] = "nrtbfav0";
    uint64_t value = 0;
    if (text.size < 2 || text.data[0] != '\\')
        return (struct unescaped){0};
    if (text.data[1] == 'x' && read_digits(text, 2, 2, 16, &value))
        return byte_of(4, value);
    if (text.data[1] == 'u' && read_digits(text, 2, 4, 16, &value))
        return character_of(6, value);
    const char *letter = text.data[1] ? strchr(letters, text.data[1]) : NULL;
    return byte_of(2, (uint8_t)(letter ? "\n\r\t\b\f\a\v"[letter - letters] : text.data[1]));
}

static struct unescaped read_entity(struct view text)
{
    enum { LONGEST = 10 };
    static const char *const names[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&apos;"};
    for (size_t i = 0; i < LENGTH(names); i++)
        if (view_starts_with(text, names[i]))
            return byte_of(strlen(names[i]), (uint8_t) "&<>\"'"[i]);
    const char *end =
        view_starts_with(text, "&#") ? memchr(text.data, ';', MIN(text.size, LONGEST)) : NULL;
    size_t first = strlen("&#") + view_starts_with(text, "&#x");
    size_t size = end ? (size_t)(end - text.data) : 0;
    uint64_t value = 0;
    return size > first && read_digits(text, first, size - first, first > 2 ? 16 : 10, &value)
               ? character_of(size + 1, value)
               : (struct unescaped){0};
}

static struct unescaped read_escape(enum escaping escaping, struct view text)
{
    uint64_t value = 0;
    if (escaping == ESCAPING_BACKSLASH)
        return read_backslash(text);
    if (escaping == ESCAPING_ENTITY)
        return read_entity(text);
    if (escaping == ESCAPING_DOUBLED_QUOTE &&
        (view_starts_with(text, "''") || view_starts_with(text, "\"\"")))
        return byte_of(2, (uint8_t)text.data[0]);
    if (escaping == ESCAPING_PERCENT && view_starts_with(text, "%") &&
        read_digits(text, 1, 2, 16, &value))
        return byte_of(3, value);
    if (escaping == ESCAPING_HEX && read_digits(text, 0, 2, 16, &value))
        return byte_of(2, value);
    return (struct unescaped){0};
}

bool escapes_start(enum escaping escaping, struct view text)
{
    return read_escape(escaping, text).taken;
}

struct unescaped escapes_read(enum escaping escaping, struct view text)
{
    struct unescaped read = read_escape(escaping, text);
    if (read.taken || escaping == ESCAPING_HEX)
        return read;
    size_t size = utf8_decode(text.data, text.size, &(uint32_t){0});
    read.taken = read.size = MAX(size, 1);
    memcpy(read.bytes, text.data, read.size);
    return read;
}
