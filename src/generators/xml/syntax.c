#include "generators/xml/syntax.h"

#include "base/utf8.h"

#include <strings.h>

#define NONE SIZE_MAX

/* ---- Characters and names ---- */

static bool is_character(uint64_t c)
{
    return c < ' ' ? c == '\t' || c == '\n' || c == '\r'
                   : c < 0xd800 || (c >= 0xe000 && c <= 0x10ffff && c != 0xfffe && c != 0xffff);
}

/* It is 0 if there is none that XML allows. */
static size_t size_of_character(struct view text, size_t at, uint32_t *character)
{
    if (at >= text.size)
        return 0;
    *character = (uint8_t)text.data[at];
    size_t size = *character < 0x80 ? 1 : utf8_decode(text.data + at, text.size - at, character);
    return is_character(*character) ? size : 0;
}

static bool is_in_name(uint32_t c, bool is_first)
{
    static const uint32_t letters[][2] = {{0xc0, 0xd6},     {0xd8, 0xf6},     {0xf8, 0x2ff},
                                          {0x370, 0x37d},   {0x37f, 0x1fff},  {0x200c, 0x200d},
                                          {0x2070, 0x218f}, {0x2c00, 0x2fef}, {0x3001, 0xd7ff},
                                          {0xf900, 0xfdcf}, {0xfdf0, 0xfffd}, {0x10000, 0xeffff}};
    if (c < 0x80)
        return (c | ' ') - 'a' < 26 || c == '_' ||
               (!is_first && (c - '0' < 10 || c == '-' || c == '.'));
    for (size_t i = 0; i < LENGTH(letters); i++)
        if (c >= letters[i][0] && c <= letters[i][1])
            return true;
    return !is_first && (c == 0xb7 || (c >= 0x300 && c <= 0x36f) || c == 0x203f || c == 0x2040);
}

/* The size of the name without a colon that starts a text, or 0. */
static size_t size_of_local_name(struct view text)
{
    size_t at = 0;
    uint32_t character = 0;
    for (size_t size;
         (size = size_of_character(text, at, &character)) && is_in_name(character, !at);)
        at += size;
    return at;
}

size_t syntax_name(struct view text)
{
    size_t size = size_of_local_name(text);
    size_t local = view_starts_with(view_skip(text, size), ":")
                       ? size_of_local_name(view_skip(text, size + 1))
                       : 0;
    return !size ? NONE : local ? size + 1 + local : size;
}

static bool is_at(struct view text, size_t at, const char *mark)
{
    return at < text.size && text.data[at] == *mark && view_starts_with(view_skip(text, at), mark);
}

size_t syntax_characters_before(struct view text, const char *end)
{
    size_t at = 0;
    for (size_t size;
         !is_at(text, at, end) && (size = size_of_character(text, at, &(uint32_t){0}));)
        at += size;
    return at;
}

/* ---- References and text ---- */

size_t syntax_reference(struct view text, struct view *name)
{
    struct view rest = view_skip(text, 1);
    *name = (struct view){rest.data, size_of_local_name(rest)};
    return is_at(text, 0, "&") && name->size && is_at(rest, name->size, ";") ? name->size + 2
                                                                             : NONE;
}

/* It is 0 if the text starts with none. */
static size_t size_of_built_in_reference(struct view text)
{
    static const char *const references[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&apos;"};
    for (size_t i = 0; i < LENGTH(references); i++)
        if (view_starts_with(text, references[i]))
            return strlen(references[i]);
    bool is_hex = is_at(text, 1, "#x");
    size_t first = strlen("&#") + is_hex;
    size_t end = first;
    while (end < text.size && digit_value(text.data[end]) < 16)
        end++;
    uint64_t character = 0;
    bool is_valid =
        is_at(text, 1, "#") && is_at(text, end, ";") &&
        view_to_number((struct view){text.data + first, end - first}, is_hex ? 16 : 10, &character);
    return is_valid && is_character(character) ? end + 1 : 0;
}

size_t syntax_text_before(struct view text, const char *end)
{
    size_t at = 0;
    for (size_t size = 1; size && !is_at(text, at, end) && !is_at(text, at, "<"); at += size)
        size = is_at(text, at, "&") ? size_of_built_in_reference(view_skip(text, at))
                                    : size_of_character(text, at, &(uint32_t){0});
    return at;
}

size_t syntax_comment(struct view text)
{
    size_t size = syntax_characters_before(text, "--");
    return size - (size && text.data[size - 1] == '-');
}

size_t syntax_instruction(struct view text)
{
    size_t size = size_of_local_name(text);
    if (!size || (size == strlen("xml") && strncasecmp(text.data, "xml", size) == 0))
        return NONE;
    struct view rest = view_skip(text, size);
    return view_count_blanks(rest) ? size + syntax_characters_before(rest, "?>") : size;
}

size_t syntax_equals(struct view text)
{
    size_t at = view_count_blanks(text);
    if (!is_at(text, at, "="))
        return NONE;
    at += 1 + view_count_blanks(view_skip(text, at + 1));
    return is_at(text, at, "\"") || is_at(text, at, "'") ? at + 1 : NONE;
}

/* ---- The prolog ---- */

/* The size of a part with its marks, or 0. */
static size_t size_between(struct view text, const char *before, size_t (*scan)(struct view),
                           const char *after)
{
    size_t size = is_at(text, 0, before) ? scan(view_skip(text, strlen(before))) : NONE;
    return size != NONE && is_at(text, strlen(before) + size, after)
               ? strlen(before) + size + strlen(after)
               : 0;
}

size_t syntax_misc(struct view text)
{
    size_t at = 0;
    for (size_t size = 1; size; at += size) {
        struct view rest = view_skip(text, at);
        size = view_count_blanks(rest) + size_between(rest, "<!--", syntax_comment, "-->") +
               size_between(rest, "<?", syntax_instruction, "?>");
    }
    return at;
}

size_t syntax_declaration(struct view text, struct view *encoding)
{
    if (!is_at(text, 0, "<?xml") || !view_count_blanks(view_skip(text, strlen("<?xml"))))
        return 0;
    size_t size = syntax_characters_before(text, "?>");
    const char *word = memmem(text.data, size, "encoding", strlen("encoding"));
    struct view rest = view_skip(text, word ? (size_t)(word - text.data) + strlen("encoding") : 0);
    if (word && syntax_equals(rest) != NONE)
        *encoding = view_skip(rest, syntax_equals(rest));
    return is_at(text, size, "?>") ? size + strlen("?>") : 0;
}

/* Takes a quoted text, a comment, an instruction or one character. It is 0 if none is there. */
static size_t step_in_doctype(struct view text)
{
    if (is_at(text, 0, "<!--") || is_at(text, 0, "<?"))
        return syntax_misc(text);
    if (!is_at(text, 0, "\"") && !is_at(text, 0, "'"))
        return size_of_character(text, 0, &(uint32_t){0});
    const char quote[] = {text.data[0], '\0'};
    size_t size = 1 + syntax_characters_before(view_skip(text, 1), quote);
    return is_at(text, size, quote) ? size + 1 : 0;
}

static void visit(struct view text, bool is_in_subset, struct doctype_visitor *visitor)
{
    bool is_quote = is_at(text, 0, "\"") || is_at(text, 0, "'");
    visitor->has_unseen_declarations |=
        is_in_subset ? is_at(text, 0, "%") && size_of_local_name(view_skip(text, 1)) : is_quote;
    if (!visitor->entity || !is_at(text, 0, "<!ENTITY"))
        return;
    struct view name = view_skip_blanks(view_skip(text, strlen("<!ENTITY")));
    visitor->entity(visitor, (struct view){name.data, size_of_local_name(name)});
}

size_t syntax_doctype(struct view text, struct doctype_visitor *visitor)
{
    bool is_in_subset = false;
    for (size_t at = 0, size = is_at(text, 0, "<!DOCTYPE"); size; at += size) {
        struct view rest = view_skip(text, at);
        if (!is_in_subset && is_at(rest, 0, ">"))
            return at + 1;
        is_in_subset = is_at(rest, 0, "[") || (is_in_subset && !is_at(rest, 0, "]"));
        visit(rest, is_in_subset, visitor);
        size = step_in_doctype(rest);
    }
    return NONE;
}
