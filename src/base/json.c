#include "base/json.h"

#include "base/utf8.h"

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

struct view json_root(struct view text, size_t *line)
{
    struct view rest = text;
    struct view value = take_value(&rest);
    skip_blanks(&rest);
    *line = 1;
    if (value.size && !rest.size)
        return value;
    for (const char *at = text.data; at < rest.data; at++)
        *line += *at == '\n';
    return view_of("");
}

bool json_next_member(struct view *rest, struct view *name, struct view *value)
{
    if (!take(rest, "{,"))
        return false;
    *name = json_unquoted(take_value(rest));
    *value = take(rest, ":") ? take_value(rest) : view_of("");
    return value->size;
}

struct view json_member(struct view object, const char *name)
{
    for (struct view key, value; json_next_member(&object, &key, &value);)
        if (view_is(key, name))
            return value;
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

/* Takes \uXXXX, if that is next and is from `least` to `most`. */
static bool take_unit(struct view *rest, uint64_t least, uint64_t most, uint64_t *unit)
{
    bool is_next = view_starts_with(*rest, "\\u") && rest->size >= 6 &&
                   view_to_number((struct view){rest->data + 2, 4}, 16, unit) && *unit >= least &&
                   *unit <= most;
    *rest = view_skip(*rest, is_next ? 6 : 0);
    return is_next;
}

char *json_string(struct view value)
{
    static const char letters[] = "bfnrt";
    struct text text = {0};
    text_puts(&text, "");
    for (struct view rest = json_unquoted(value); rest.size;) {
        uint64_t unit = 0;
        uint64_t low = 0;
        char bytes[4];
        if (take_unit(&rest, TEXT_BYTE_ESCAPES + 0x80, TEXT_BYTE_ESCAPES + 0xff, &unit)) {
            text_append(&text, &(uint8_t){(uint8_t)unit}, 1);
            continue;
        }
        if (take_unit(&rest, 0, 0xffff, &unit)) {
            if (unit >> 10 == 0xd800 >> 10 && take_unit(&rest, 0xdc00, 0xdfff, &low))
                unit = 0x10000 + ((unit & 0x3ff) << 10 | (low & 0x3ff));
            text_append(&text, bytes, utf8_encode(bytes, (uint32_t)unit));
            continue;
        }
        bool is_escape = *rest.data == '\\' && rest.size > 1;
        const char *byte = rest.data + is_escape;
        bool is_letter = is_escape && is_among(*byte, letters);
        text_append(&text, is_letter ? &"\b\f\n\r\t"[strchr(letters, *byte) - letters] : byte, 1);
        rest = view_skip(rest, 1 + is_escape);
    }
    return text.data;
}

bool json_number(struct view value, double *number)
{
    return view_to_double(value, number) && isfinite(*number) && *number >= 0;
}

uint64_t json_count_in(struct view object, const char *name)
{
    uint64_t count = 0;
    return view_to_number(json_member(object, name), 10, &count) ? count : 0;
}

double json_number_in(struct view object, const char *name)
{
    double number = 0;
    return json_number(json_member(object, name), &number) && number < 1e19 ? number : 0;
}

struct label json_label_in(struct view object, const char *name)
{
    struct label label;
    AUTO_FREE char *string = json_string(json_member(object, name));
    snprintf(label.text, sizeof label.text, "%s", string);
    return label;
}

void json_put_string(struct text *out, const char *before, const char *name, const char *string)
{
    text_printf(out, "%s\"%s\": %s", before, name, *string ? "" : "null");
    if (*string)
        text_json(out, string);
}
