/* The simplest expression of each type, with the values at which engines change their behaviour. */
#include "generators/js/js.h"

static void number(struct js *js)
{
    // clang-format off
    static const char *const boundaries[] = {
        "0", "-0", "-1", "0.5", "-0.5", "0.1", "1.5", "NaN", "Infinity", "-Infinity", "127", "128",
        "255", "256", "65535", "65536", "0x3fffffff", "0x40000000", "2147483647", "2147483648",
        "-2147483648", "-2147483649", "4294967294", "4294967295", "4294967296", "0xFFFFFFFFFFFF",
        "9007199254740991", "9007199254740993", "-9007199254740992", "9223372036854775807", "1e21",
        "1e-7", "123456789.125", ".000001", "5e-324", "2.2250738585072014e-308",
        "1.7976931348623157e308", "8.64e15", "1e400",
    };
    // clang-format on
    bd_case *c = js->c;
    size_t kind = WEIGHTED(c, 5, 4, 1);
    bd_puts(js->out, "(");
    if (kind == 0)
        emit_number(js->out, bd_int(c, -2, 16));
    else if (kind == 1)
        bd_puts(js->out, BD_PICK(c, boundaries));
    else
        emit_number(js->out, bd_int64(c, -(INT64_C(1) << 33), INT64_C(1) << 33));
    bd_puts(js->out, ")");
}

/* A word's bytes become a string of as many characters. */
static void escaped(bd_buf *out, bd_slice text)
{
    for (size_t i = 0; i < text.size; i++) {
        char byte = text.data[i];
        if (byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\') {
            bd_write(out, &byte, 1);
        } else {
            bd_puts(out, "\\x");
            emit_hex(out, (uint8_t)byte, 2, false);
        }
    }
}

static void string(struct js *js)
{
    // clang-format off
    static const char *const boundaries[] = {
        "", "a", "abc", "aAbB", "aaaaaaaaaaaa", "a,b,,c", " a b ", "0", "-1", "1e3", "0x1F", "010",
        " 12.5px", "Infinity", "true", "\\u0000", "\\n", "\\t\\r\\v\\f\\b", "\\\\\\\"",
        "\\x7f\\xff", "éßİ", "ΑΣ", "日本", "\\u2028\\ufeff", "\\ud83d\\ude00", "\\ud800", "\\udc00a",
        "$1$&$`$'$$", "%41%c3%a9", "%E0%A4%A", "a+b?c=d&e#f", "[1,{\\\"a\\\":null}]",
        "2000-02-29T23:59:59.999Z", "1970-01-01", "+275760-09-13T00:00+01:30", "(a|b)*",
    };
    // clang-format on
    bd_case *c = js->c;
    size_t kind = WEIGHTED(c, 6, 1, 1);
    bd_puts(js->out, "\"");
    if (kind == 0)
        bd_puts(js->out, BD_PICK(c, boundaries));
    else
        escaped(js->out, kind == 1 ? bd_word(c) : bd_string(c, "abcABC019 _.-", 0, 100));
    bd_puts(js->out, "\"");
}

void js_literal(struct js *js, enum js_type type)
{
    static const char *const patterns[JS_TYPE_COUNT] = {
        [JS_BOOLEAN] = "@[false true]",
        [JS_ARRAY] = "[@A]",
        [JS_OBJECT] = "({@M})",
        [JS_FUNCTION] = "(@F)",
        [JS_REGEXP] = "(@R)",
        [JS_DATE] = "new Date(@[0 951782400000 -1 8.64e15 NaN 1234567890123])",
        [JS_ANY] = "@[undefined null this]",
        [JS_COLLECTION] = "new @[Map Set]()",
        [JS_TYPED_ARRAY] = "new @[Uint8 Int8 Uint8Clamped Int16 Uint32 Float32 Float64]Array(@i)",
        [JS_ITERATOR] = "[@A].@[values keys entries]()",
        [JS_PROMISE] = "Promise.resolve()",
        [JS_BIGINT] = "(@[0n 1n -1n 255n 4294967296n -9223372036854775808n 0xffffffffffffffffn])",
    };
    if (type == JS_NUMBER)
        number(js);
    else if (type == JS_STRING)
        string(js);
    else
        js_expand(js, patterns[type]);
}
