/* bd_json: generates any text that RFC 8259's grammar allows, in UTF-8. */
#include "generators/json/json.h"

#include "base/utf8.h"

enum { MAX_VALUES = 300 };

static void space(const struct json *json)
{
    static const char *const blanks[] = {"", " ", "\n", "\t", "\r\n", "  ", " \r"};
    if (json->spaced)
        bd_puts(json->out, BD_PICK(json->c, blanks));
}

static void digits(const struct json *json, size_t min, size_t max)
{
    emit_slice(json->out, bd_string(json->c, "0123456789", min, max));
}

static void number_by_digits(const struct json *json)
{
    static const char *const signs[] = {"", "-"};
    static const char *const exponents[] = {"e", "E", "e+", "E+", "e-", "E-"};
    bd_case *c = json->c;
    bd_puts(json->out, BD_PICK(c, signs));
    if (bd_maybe(c)) {
        emit_number(json->out, bd_int(c, 1, 9));
        digits(json, 0, 40);
    } else {
        bd_puts(json->out, "0");
    }
    if (bd_maybe(c)) {
        bd_puts(json->out, ".");
        digits(json, 1, 40);
    }
    if (bd_maybe(c)) {
        bd_puts(json->out, BD_PICK(c, exponents));
        digits(json, 1, 3);
    }
}

static void number(const struct json *json)
{
    // clang-format off
    static const char *const boundaries[] = {
        "0", "-0", "0.0", "-0.0", "0e0", "0.1", "2147483647", "2147483648", "-2147483649",
        "4294967296", "9007199254740993", "9223372036854775807", "9223372036854775808",
        "-9223372036854775809", "18446744073709551616", "1e22", "1e23", "5e-324", "2e-324",
        "2.2250738585072011e-308", "1.7976931348623157e308", "1.7976931348623159e308", "1e-400",
        "1E+400",
    };
    // clang-format on
    bd_case *c = json->c;
    switch (WEIGHTED(c, 4, 2, 3, 1)) {
    case 0:
        emit_number(json->out, bd_int(c, -100, 100));
        break;
    case 1:
        emit_number(json->out, bd_int64(c, INT64_MIN, INT64_MAX));
        break;
    case 2:
        number_by_digits(json);
        break;
    default:
        bd_puts(json->out, BD_PICK(c, boundaries));
    }
}

static void unit_escape(bd_buf *out, uint32_t unit, bool upper_case)
{
    bd_puts(out, "\\u");
    emit_hex(out, unit, 4, upper_case);
}

/* A byte that is not valid UTF-8 is read as Latin-1. */
static void escaped(bd_buf *out, bd_slice text)
{
    for (size_t at = 0; at < text.size;) {
        uint32_t character = 0;
        size_t size = utf8_decode(text.data + at, text.size - at, &character);
        bd_puts(out, character == '"' || character == '\\' ? "\\" : "");
        if (!size || character < ' ')
            unit_escape(out, character, false);
        else
            bd_write(out, text.data + at, size);
        at += MAX(size, 1);
    }
}

/* Any character but a surrogate, from `least` up. */
static uint32_t any_character(bd_case *c, int least)
{
    enum { SURROGATES = 0x800 };
    uint32_t character = (uint32_t)bd_int(c, least, 0x10ffff - SURROGATES);
    return character < 0xd800 ? character : character + SURROGATES;
}

static void unicode_escape(const struct json *json)
{
    uint32_t character = any_character(json->c, 0);
    bool upper_case = bd_int(json->c, 0, 1);
    if (character >= 0x10000) {
        unit_escape(json->out, 0xd800 + ((character - 0x10000) >> 10), upper_case);
        character = 0xdc00 + (character & 0x3ff);
    }
    unit_escape(json->out, character, upper_case);
}

static void string_part(const struct json *json)
{
    static const char *const escapes[] = {"\\n", "\\\"", "\\\\", "\\/", "\\b", "\\f", "\\r", "\\t"};
    bd_case *c = json->c;
    switch (WEIGHTED(c, 30, 20, 24, 15, 10, 1)) {
    case 0:
        escaped(json->out, bd_string(c, NULL, 1, 300));
        break;
    case 1:
        escaped(json->out, emit_draw_word(c, &json->vocabulary));
        break;
    case 2:
        bd_puts(json->out, BD_PICK(c, escapes));
        break;
    case 3:
        unicode_escape(json);
        break;
    case 4:
        emit_character(json->out, any_character(c, 0x7f));
        break;
    default: /* the grammar allows half of a pair, though it is no character */
        unit_escape(json->out, (uint32_t)bd_int(c, 0xd800, 0xdfff), false);
    }
}

static void string(const struct json *json, double chance_of_parts)
{
    BD_SPAN(json->c);
    bd_puts(json->out, "\"");
    if (bd_chance(json->c, chance_of_parts))
        BD_REPEAT(json->c, 0, 4)
            string_part(json);
    else
        escaped(json->out, emit_draw_word(json->c, &json->vocabulary));
    bd_puts(json->out, "\"");
}

static void container(struct json *json, unsigned depth, bool is_object)
{
    const char *separator = "";
    bd_puts(json->out, is_object ? "{" : "[");
    BD_REPEAT(json->c, 0, json->values >= MAX_VALUES ? 1 : depth ? 4 : 40) {
        bd_puts(json->out, separator);
        if (is_object) {
            space(json);
            string(json, 0.2);
            space(json);
            bd_puts(json->out, ":");
        }
        json_put_value(json, depth + 1);
        separator = ",";
    }
    space(json);
    bd_puts(json->out, is_object ? "}" : "]");
}

void json_put_value(struct json *json, unsigned depth)
{
    static const char *const constants[] = {"null", "false", "true"};
    BD_SPAN(json->c);
    unsigned nests = depth >= json->max_depth ? 0 : depth ? 2 : 16;
    json->values++;
    space(json);
    size_t kind = WEIGHTED(json->c, 2, 3, 3, nests, nests);
    if (kind == 0)
        bd_puts(json->out, BD_PICK(json->c, constants));
    else if (kind == 1)
        number(json);
    else if (kind == 2)
        string(json, 0.6);
    else
        container(json, depth, kind == 4);
    space(json);
}

bd_slice bd_json(bd_case *c, const bd_json_options *options)
{
    MSAN_IN_ENGINE;
    bd_json_options chosen = options ? *options : (bd_json_options){0};
    struct json json = {c, bd_buf_new(c), emit_vocabulary(chosen.words),
                        emit_check_depth(c, "bd_json", chosen.max_depth)};
    if (emit_begin_document(c, "json") == VERSION_OF_FILES) {
        json_put_file(&json);
    } else {
        json.spaced = bd_chance(c, 0.25);
        json_put_value(&json, 0);
    }
    return emit_end(c, CALLER, "json", json.out);
}
