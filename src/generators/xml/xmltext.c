#include "generators/xml/xmltext.h"

#include "base/utf8.h"

/* Letters that every edition of XML 1.0 allows, and so every parser. */
static bool starts_name(uint32_t c)
{
    static const uint32_t letters[][2] = {
        {0xc0, 0xd6},     {0xd8, 0xf6},     {0xf8, 0x131},    {0x134, 0x13e},
        {0x141, 0x148},   {0x14a, 0x17e},   {0x391, 0x3a1},   {0x3a3, 0x3ce},
        {0x410, 0x44f},   {0x5d0, 0x5ea},   {0x621, 0x63a},   {0x641, 0x64a},
        {0x3041, 0x3094}, {0x30a1, 0x30fa}, {0x4e00, 0x9fa5}, {0xac00, 0xd7a3}};
    if (c < 0x80)
        return (c | 0x20) - 'a' < 26 || c == '_';
    for (size_t i = 0; i < LENGTH(letters); i++)
        if (c >= letters[i][0] && c <= letters[i][1])
            return true;
    return false;
}

static bool continues_name(uint32_t c)
{
    return starts_name(c) || c - '0' < 10 || c == '-' || c == '.';
}

/* Where a byte may stand unescaped. Most words need no escapes, and a table shows that without a
 * branch for each byte. */
enum { IN_TEXT = 1, IN_NAME = 2, STARTING_NAME = 4, LETTER = IN_TEXT | IN_NAME | STARTING_NAME };
static const uint8_t byte_flags[256] = {['a' ... 'z'] = LETTER,
                                        ['A' ... 'Z'] = LETTER,
                                        ['_'] = LETTER,
                                        ['0' ... '9'] = IN_TEXT | IN_NAME,
                                        ['.'] = IN_TEXT | IN_NAME,
                                        ['-'] = IN_NAME,
                                        [' '] = IN_TEXT,
                                        [':'] = IN_TEXT,
                                        ['/'] = IN_TEXT};

static unsigned common_flags(bd_slice word)
{
    unsigned common = LETTER;
    for (size_t i = 0; i < word.size; i++)
        common &= byte_flags[(uint8_t)word.data[i]];
    return common;
}

static bool is_plain_name(bd_slice word)
{
    return word.size && common_flags(word) & IN_NAME &&
           byte_flags[(uint8_t)word.data[0]] & STARTING_NAME && !slice_equals(word, SLICE("xmlns"));
}

bool xmltext_has_common_letters(struct view name)
{
    for (size_t at = 0, size = 0; at < name.size; at += size) {
        uint32_t character = 0;
        size = utf8_decode(name.data + at, name.size - at, &character);
        if (!size || (character >= 0x80 && !starts_name(character)))
            return false;
    }
    return true;
}

static bd_slice clean_name(bd_case *c, bd_slice word)
{
    if (is_plain_name(word))
        return word;
    char *room = bd_alloc(c, word.size + 1);
    bd_slice name = {room + 1, 0};
    bool starts_well = false;
    for (size_t at = 0; at < word.size;) {
        uint32_t character = 0;
        size_t size = utf8_decode(word.data + at, word.size - at, &character);
        if (size && continues_name(character)) {
            starts_well |= !name.size && starts_name(character);
            memcpy(room + 1 + name.size, word.data + at, size);
            name.size += size;
        }
        at += MAX(size, 1);
    }
    room[0] = '_';
    return starts_well && !slice_equals(name, SLICE("xmlns")) ? name
                                                              : (bd_slice){room, name.size + 1};
}

struct xml_name xmltext_name(bd_case *c, bd_slice word)
{
    if (is_plain_name(word))
        return (struct xml_name){{"", 0}, word};
    const char *colon = memchr(word.data, ':', word.size);
    if (!colon || colon == word.data || colon == word.data + word.size - 1)
        return (struct xml_name){{"", 0}, clean_name(c, word)};
    size_t size = (size_t)(colon - word.data);
    bd_slice prefix = clean_name(c, (bd_slice){word.data, size});
    return (struct xml_name){prefix, clean_name(c, (bd_slice){colon + 1, word.size - size - 1})};
}

void xmltext_put_name(bd_buf *out, struct xml_name name)
{
    if (name.prefix.size) {
        emit_slice(out, name.prefix);
        bd_puts(out, ":");
    }
    emit_slice(out, name.local);
}

/* NULL if the character stands for itself. */
static const char *escape_of(uint32_t c, enum xml_context context)
{
    if ((c < ' ' && c != '\t' && c != '\n' && c != '\r') || c == 0xfffe || c == 0xffff)
        return "";
    if (context == XML_COMMENT)
        return c == '-' || c == '?' ? "_" : NULL;
    if (context == XML_CDATA)
        return c == '>' ? "]]><![CDATA[>" : NULL;
    switch (c) {
    case '<':
        return "&lt;";
    case '>':
        return "&gt;";
    case '&':
        return "&amp;";
    case '\r':
        return "&#13;";
    default:
        break;
    }
    if (context == XML_CONTENT)
        return NULL;
    return c == '"' ? "&quot;" : c == '\'' ? "&apos;" : c == '%' ? "&#37;" : NULL;
}

void xmltext_put(bd_buf *out, bd_slice text, enum xml_context context)
{
    size_t written = 0;
    for (size_t at = common_flags(text) & IN_TEXT ? text.size : 0; at < text.size;) {
        uint32_t character = (uint8_t)text.data[at];
        if (character >= 'A' && character < 0x80) {
            at++;
            continue;
        }
        size_t size = utf8_decode(text.data + at, text.size - at, &character);
        const char *instead = size ? escape_of(character, context) : "";
        if (instead) {
            bd_write(out, text.data + written, at - written);
            bd_puts(out, instead);
            written = at + MAX(size, 1);
        }
        at += MAX(size, 1);
    }
    bd_write(out, text.data + written, text.size - written);
}
