#include "generators/grammar/read/scanner.h"

#include "base/utf8.h"
#include "generators/grammar/unicode.h"

#include <string.h>

static char peek(const struct scanner *scanner, size_t ahead)
{
    return (char)(ahead < scanner->rest.size ? scanner->rest.data[ahead] : 0);
}

static bool is_at_line_end(const struct scanner *scanner)
{
    return !scanner->rest.size || peek(scanner, 0) == '\n' || peek(scanner, 0) == '\r';
}

static void advance(struct scanner *scanner, size_t count)
{
    for (; count && scanner->rest.size; count--) {
        scanner->line += is_at_line_end(scanner) && !scanner_sees(scanner, "\r\n");
        scanner->rest = view_skip(scanner->rest, 1);
    }
}

static void fail_at(struct scanner *scanner, uint32_t line, const char *message)
{
    if (!scanner->has_failed)
        error_set(scanner->error, "%s:%u: %s", scanner->path, line, message);
    scanner->has_failed = true;
    scanner->rest.size = 0;
}

void scanner_fail(struct scanner *scanner, const char *format, ...)
{
    char message[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    fail_at(scanner, scanner->line, message);
}

void scanner_fail_expected(struct scanner *scanner, const char *expected)
{
    enum { SHOWN = 20 };
    int size = 0;
    while (size < SHOWN && !strchr(" \t\r\n", peek(scanner, (size_t)size)))
        size++;
    if (scanner->rest.size)
        scanner_fail(scanner, "expected %s, not '%.*s'", expected, size, scanner->rest.data);
    else
        scanner_fail(scanner, "expected %s, but the file ends", expected);
}

/* ---- Blanks, punctuation and names ---- */

static bool skip_comment(struct scanner *scanner)
{
    if (scanner_sees(scanner, "//")) {
        while (!is_at_line_end(scanner))
            advance(scanner, 1);
        return true;
    }
    if (!scanner_sees(scanner, "/*"))
        return false;
    const char *end = memmem(scanner->rest.data + 2, scanner->rest.size - 2, "*/", 2);
    /* ANTLR lets the end of the file close it. */
    advance(scanner, end ? (size_t)(end - scanner->rest.data) + 2 : scanner->rest.size);
    return true;
}

static void skip_blanks(struct scanner *scanner)
{
    do
        while (peek(scanner, 0) && strchr(" \t\r\n\f", peek(scanner, 0)))
            advance(scanner, 1);
    while (skip_comment(scanner));
}

struct scanner scanner_start(struct view text, const char *path, struct error *error)
{
    struct scanner scanner = {text, path, 1, false, error};
    skip_blanks(&scanner);
    return scanner;
}

bool scanner_sees(const struct scanner *scanner, const char *mark)
{
    return view_starts_with(scanner->rest, mark);
}

bool scanner_take(struct scanner *scanner, const char *mark)
{
    if (!scanner_sees(scanner, mark))
        return false;
    advance(scanner, strlen(mark));
    skip_blanks(scanner);
    return true;
}

void scanner_expect(struct scanner *scanner, const char *mark)
{
    char quoted[8];
    if (scanner_take(scanner, mark))
        return;
    snprintf(quoted, sizeof quoted, "'%s'", mark);
    scanner_fail_expected(scanner, quoted);
}

static struct view name_ahead(const struct scanner *scanner)
{
    struct view name = {scanner->rest.data, 0};
    for (uint8_t byte; (byte = (uint8_t)peek(scanner, name.size)); name.size++)
        if (byte < 0x80 && byte != '_' && (byte < '0' || byte > '9') &&
            !character_is_ascii_letter(byte))
            break;
    return name;
}

struct view scanner_take_name(struct scanner *scanner)
{
    struct view name = name_ahead(scanner);
    advance(scanner, name.size);
    skip_blanks(scanner);
    return name;
}

struct view scanner_expect_name(struct scanner *scanner)
{
    if (!name_ahead(scanner).size)
        scanner_fail_expected(scanner, "a name");
    return scanner_take_name(scanner);
}

bool scanner_take_keyword(struct scanner *scanner, const char *keyword)
{
    return view_is(name_ahead(scanner), keyword) && scanner_take(scanner, keyword);
}

/* ---- Code ---- */

/* A quote with no partner soon after it on its line is an apostrophe. */
static size_t size_of_quotation(const struct scanner *scanner)
{
    enum { LONGEST = 1000 };
    size_t size = 1;
    for (; size < LONGEST && peek(scanner, size) != peek(scanner, 0); size++) {
        if (strchr("\r\n", peek(scanner, size)))
            return 1;
        size += peek(scanner, size) == '\\';
    }
    return size < LONGEST ? size + 1 : 1;
}

/* Arguments in square brackets have no comments. Options in angle brackets may hold code. */
void scanner_skip_code(struct scanner *scanner, char open, char close)
{
    uint32_t line = scanner->line;
    size_t depth = 0;
    do {
        char byte = peek(scanner, 0);
        if (!scanner->rest.size) {
            fail_at(scanner, line, "this bracket is never closed");
            return;
        }
        depth += (size_t)(byte == open) - (byte == close);
        if (open == '<' && byte == '{')
            scanner_skip_code(scanner, '{', '}');
        else if (open == '[' || !skip_comment(scanner))
            advance(scanner, byte == '"' || byte == '\'' ? size_of_quotation(scanner)
                             : byte == '\\'              ? 2
                                                         : 1);
    } while (depth);
    skip_blanks(scanner);
}

/* ---- Characters ---- */

/* What is between the braces that follow an escape's letter. */
static struct view take_braced(struct scanner *scanner)
{
    enum { LONGEST = 80 };
    const char *start = scanner->rest.data;
    const char *end = memchr(start, '}', MIN(scanner->rest.size, LONGEST));
    if (peek(scanner, 0) != '{' || !end) {
        scanner_fail_expected(scanner, "{...} in the escape");
        return view_of("");
    }
    advance(scanner, (size_t)(end - start) + 1);
    return (struct view){start + 1, (size_t)(end - start) - 1};
}

static uint32_t take_code_point(struct scanner *scanner)
{
    bool is_braced = peek(scanner, 0) == '{';
    struct view digits = is_braced ? take_braced(scanner)
                                   : (struct view){scanner->rest.data, MIN(scanner->rest.size, 4)};
    uint64_t value = 0;
    if (!view_to_number(digits, 16, &value) || value > LAST_CHARACTER ||
        (!is_braced && digits.size < 4))
        scanner_fail(scanner, "\\u needs four hexadecimal digits, or up to 10FFFF in braces");
    advance(scanner, is_braced ? 0 : digits.size);
    return scanner->has_failed ? 0 : (uint32_t)value;
}

/* Any punctuation may be escaped, as older versions of ANTLR allowed that. */
static uint32_t take_escape(struct scanner *scanner)
{
    static const char letters[] = "nrtbf";
    char letter = peek(scanner, 1);
    const char *known = letter ? strchr(letters, letter) : NULL;
    if (!known && letter != 'u' &&
        (letter < ' ' || letter > '~' || character_is_ascii_letter((uint8_t)letter) ||
         (letter >= '0' && letter <= '9')))
        scanner_fail(scanner, "unknown escape \\%c", letter > ' ' ? letter : ' ');
    advance(scanner, 2);
    return letter == 'u' ? take_code_point(scanner)
           : known       ? (uint8_t) "\n\r\t\b\f"[known - letters]
                         : (uint8_t)letter;
}

static uint32_t take_character(struct scanner *scanner)
{
    uint32_t character = 0;
    if (is_at_line_end(scanner)) {
        scanner_fail(scanner, "a quote or a bracket is not closed on its line");
        return 0;
    }
    if (peek(scanner, 0) == '\\')
        return take_escape(scanner);
    advance(scanner, unicode_decode_leniently(scanner->rest, &character));
    return character;
}

/* Two escapes may be the halves of one character. */
static uint32_t take_whole_character(struct scanner *scanner)
{
    uint32_t character = take_character(scanner);
    if (character >> 10 != 0xd800 >> 10 || !scanner_sees(scanner, "\\u"))
        return character;
    struct scanner ahead = *scanner;
    uint32_t low = take_character(&ahead);
    if (low >> 10 != 0xdc00 >> 10)
        return character;
    *scanner = ahead;
    return 0x10000 + ((character & 0x3ff) << 10) + (low & 0x3ff);
}

struct view scanner_take_string(struct scanner *scanner)
{
    char quote[] = {peek(scanner, 0), '\0'};
    struct text text = {0};
    text_puts(&text, "");
    advance(scanner, 1);
    while (!scanner->has_failed && !scanner_take(scanner, quote)) {
        char bytes[4];
        text_append(&text, bytes, utf8_encode(bytes, take_whole_character(scanner)));
    }
    return text_view(&text);
}

static void take_property(struct scanner *scanner, struct charset *set)
{
    bool is_negated = peek(scanner, 1) == 'P';
    CLEANUP(charset_free) struct charset named = {0};
    advance(scanner, 2);
    struct view name = take_braced(scanner);
    if (!unicode_add_property(&named, name))
        scanner_fail(scanner, "Unicode has no property or value '%.*s'", VIEW_BRIEFLY(name));
    charset_normalise(&named, is_negated);
    charset_add_all(set, &named);
}

void scanner_take_set(struct scanner *scanner, struct charset *set)
{
    advance(scanner, 1);
    while (!scanner->has_failed && !scanner_take(scanner, "]")) {
        if (scanner_sees(scanner, "\\p") || scanner_sees(scanner, "\\P")) {
            take_property(scanner, set);
            continue;
        }
        uint32_t lo = take_character(scanner);
        uint32_t hi = lo;
        if (scanner_sees(scanner, "-") && !scanner_sees(scanner, "-]")) {
            advance(scanner, 1);
            hi = take_character(scanner);
        }
        if (lo > hi)
            scanner_fail(scanner, "a range in this set runs backwards");
        charset_add(set, lo, hi);
    }
}
