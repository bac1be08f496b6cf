#include "base/json.h"

#include <math.h>
#include <string.h>

static bool is_among(char byte, const char *bytes)
{
    return byte && strchr(bytes, byte);
}

static void skip_blanks(struct view *rest)
{
    while (rest->size && is_among(*rest->data, " \t\r\n"))
        *rest = view_skip(*rest, 1);
}

/* Takes blanks, and then one of some bytes if it is next. */
static bool take(struct view *rest, const char *bytes)
{
    skip_blanks(rest);
    bool is_next = rest->size && is_among(*rest->data, bytes);
    *rest = view_skip(*rest, is_next);
    return is_next;
}

static bool take_scalar(struct view *rest)
{
    bool is_string = take(rest, "\"");
    size_t size = 0;
    while (size < rest->size && !is_among(rest->data[size], is_string ? "\"" : "\"[]{},: \t\r\n"))
        size += is_string && rest->data[size] == '\\' ? 2 : 1;
    if (is_string ? size >= rest->size : !size)
        return false;
    *rest = view_skip(*rest, size + is_string);
    return true;
}

static bool take_nested(struct view *rest, unsigned depth)
{
    bool is_object = take(rest, "{");
    if (!is_object && !take(rest, "["))
        return take_scalar(rest);
    const char *closing = is_object ? "}" : "]";
    if (take(rest, closing))
        return true;
    do
        if (depth >= JSON_MAX_DEPTH || (is_object && !(take_scalar(rest) && take(rest, ":"))) ||
            !take_nested(rest, depth + 1))
            return false;
    while (take(rest, ","));
    return take(rest, closing);
}

static struct view take_value(struct view *rest)
{
    skip_blanks(rest);
    const char *start = rest->data;
    bool is_whole = take_nested(rest, 0);
    return (struct view){start, is_whole ? (size_t)(rest->data - start) : 0};
}

struct view json_root(struct view text)
{
    if (text.size >= 3 && memcmp(text.data, "\xef\xbb\xbf", 3) == 0)
        text = view_skip(text, 3);
    struct view value = take_value(&text);
    skip_blanks(&text);
    return text.size ? view_of("") : value;
}

struct view json_member(struct view object, const char *name)
{
    for (bool more = take(&object, "{"); more; more = take(&object, ",")) {
        struct view key = json_unquoted(take_value(&object));
        struct view value = take(&object, ":") ? take_value(&object) : view_of("");
        if (view_is(key, name))
            return value;
    }
    return view_of("");
}

bool json_next(struct view *rest, struct view *item)
{
    *item = take(rest, "[,") ? take_value(rest) : view_of("");
    return item->size;
}

struct view json_unquoted(struct view value)
{
    return value.size >= 2 && *value.data == '"' ? (struct view){value.data + 1, value.size - 2}
                                                 : view_of("");
}

bool json_number(struct view value, double *number)
{
    return view_to_double(value, number) && isfinite(*number) && *number >= 0;
}
