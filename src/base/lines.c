#include "base/lines.h"

#include "base/locale.h"

#include <stdlib.h>
#include <string.h>

static bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

bool view_starts_with(struct view view, const char *prefix)
{
    return view.size >= strlen(prefix) && memcmp(view.data, prefix, strlen(prefix)) == 0;
}

bool view_ends_with(struct view view, const char *suffix)
{
    return view.size >= strlen(suffix) &&
           view_is(view_skip(view, view.size - strlen(suffix)), suffix);
}

bool view_equals(struct view one, struct view other)
{
    return one.size == other.size && (!one.size || memcmp(one.data, other.data, one.size) == 0);
}

struct view view_of(const char *string)
{
    return (struct view){string, strlen(string)};
}

struct view view_skip(struct view view, size_t count)
{
    count = MIN(count, view.size);
    return (struct view){view.data + count, view.size - count};
}

struct view view_trim(struct view view)
{
    while (view.size && is_blank(view.data[0]))
        view = view_skip(view, 1);
    while (view.size && is_blank(view.data[view.size - 1]))
        view.size--;
    return view;
}

bool view_is(struct view view, const char *string)
{
    return view.size == strlen(string) && view_starts_with(view, string);
}

struct view view_take_word(struct view *line)
{
    struct view word = {line->data, 0};
    while (word.size < line->size && !is_blank(word.data[word.size]))
        word.size++;
    *line = view_trim(view_skip(*line, word.size));
    return word;
}

static unsigned digit_value(char c)
{
    if (c >= '0' && c <= '9')
        return (unsigned)(c - '0');
    int lower = c | 0x20;
    return lower >= 'a' && lower <= 'f' ? (unsigned)(lower - 'a' + 10) : 16;
}

bool view_to_number(struct view view, unsigned base, uint64_t *number)
{
    *number = 0;
    for (size_t i = 0; i < view.size; i++) {
        unsigned digit = digit_value(view.data[i]);
        if (digit >= base || __builtin_mul_overflow(*number, base, number) ||
            __builtin_add_overflow(*number, digit, number))
            return false;
    }
    return view.size > 0;
}

bool view_to_double(struct view view, double *number)
{
    char digits[64] = {0};
    if (!view.size || view.size >= sizeof digits)
        return false;
    memcpy(digits, view.data, view.size);
    char *end = NULL;
    locale_t previous = locale_enter_c();
    *number = strtod(digits, &end);
    locale_leave_c(previous);
    return end == digits + view.size;
}

bool lines_start(struct lines *lines, struct view text, struct error *error)
{
    *lines = (struct lines){view_skip(text, view_starts_with(text, "\xef\xbb\xbf") ? 3 : 0), 0};
    if (view_starts_with(text, "\xff\xfe") || view_starts_with(text, "\xfe\xff"))
        return error_set(error, "the file is UTF-16; save it as UTF-8");
    return true;
}

bool lines_next(struct lines *lines, struct view *line)
{
    while (lines->rest.size) {
        struct view rest = lines->rest;
        size_t size = 0;
        while (size < rest.size && rest.data[size] != '\n' && rest.data[size] != '\r')
            size++;
        lines->rest =
            view_skip(rest, size + (view_starts_with(view_skip(rest, size), "\r\n") ? 2 : 1));
        lines->number++;
        *line = view_trim((struct view){rest.data, size});
        if (line->size && line->data[0] != '#')
            return true;
    }
    return false;
}

/* `line` starts just after a backslash. */
static bool take_escape(struct view *line, char *byte, struct error *error)
{
    uint64_t value = 0;
    if (view_starts_with(*line, "\\") || view_starts_with(*line, "\"")) {
        *byte = line->data[0];
        *line = view_skip(*line, 1);
    } else if (!view_starts_with(*line, "x")) {
        return error_set(error, "unknown escape \\%.*s; the escapes are \\\\, \\\" and \\xNN",
                         line->size ? 1 : 0, line->data);
    } else if (line->size >= 3 && view_to_number((struct view){line->data + 1, 2}, 16, &value)) {
        *byte = (char)value;
        *line = view_skip(*line, 3);
    } else {
        return error_set(error, "\\x needs two hexadecimal digits");
    }
    return true;
}

bool lines_unquote(struct view *line, struct text *out, struct error *error)
{
    if (!view_starts_with(*line, "\""))
        return error_set(error, "expected a string in double quotes");
    for (*line = view_skip(*line, 1); line->size;) {
        char byte = line->data[0];
        *line = view_skip(*line, 1);
        if (byte == '"')
            return true;
        if (byte == '\\' && !take_escape(line, &byte, error))
            return false;
        text_append(out, &byte, 1);
    }
    return error_set(error, "the closing quote is missing");
}
