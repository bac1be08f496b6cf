#include "base/view.h"

#include "base/locale.h"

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

struct view view_of_number(uint64_t number, bool is_signed, char room[VIEW_NUMBER_SIZE])
{
    bool is_negative = is_signed && (int64_t)number < 0;
    size_t first = VIEW_NUMBER_SIZE;
    for (uint64_t rest = is_negative ? -number : number; first == VIEW_NUMBER_SIZE || rest;
         rest /= 10)
        room[--first] = (char)('0' + rest % 10);
    if (is_negative)
        room[--first] = '-';
    return (struct view){room + first, VIEW_NUMBER_SIZE - first};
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
