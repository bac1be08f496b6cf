#include "typed/literals.h"

#include "base/locale.h"
#include "base/utf8.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

void literal_integer(struct text *out, uint64_t value, bool is_signed)
{
    if (is_signed && (int64_t)value == INT64_MIN)
        text_puts(out, "INT64_MIN");
    else if (is_signed)
        text_printf(out, "%" PRId64, (int64_t)value);
    else
        text_printf(out, "%" PRIu64 "%s", value, value > INT64_MAX ? "u" : "");
}

static long double read_real(const char *digits, size_t width)
{
    return width == sizeof(float)    ? strtof(digits, NULL)
           : width == sizeof(double) ? strtod(digits, NULL)
                                     : strtold(digits, NULL);
}

/* The subject may have set a locale with a decimal comma. */
void literal_real(struct text *out, long double value, size_t width)
{
    enum { MOST_PLAIN_DIGITS = 6 };
    if (!isfinite(value)) {
        text_printf(out, "%s%s", signbit(value) ? "-" : "", isnan(value) ? "NAN" : "INFINITY");
        return;
    }
    locale_t own = locale_enter_c();
    char digits[64];
    int precision = fabsl(value) >= 1 && fabsl(value) < 1e6L ? MOST_PLAIN_DIGITS : 1;
    do
        snprintf(digits, sizeof digits, "%.*Lg", precision, value);
    while (read_real(digits, width) != value && precision++ < DECIMAL_DIG);
    locale_leave_c(own);
    text_printf(out, "%s%s%s", digits, strpbrk(digits, ".e") ? "" : ".0",
                width == sizeof(float)    ? "f"
                : width == sizeof(double) ? ""
                                          : "L");
}

/* An octal escape ends by itself, where a hex one would take the digits after it. */
static void add_byte(struct text *out, uint8_t byte, char quote)
{
    static const char special[] = "\n\t\r\\";
    const char *found = byte ? strchr(special, byte) : NULL;
    if (found || byte == (uint8_t)quote)
        text_printf(out, "\\%c", found ? "ntr\\"[found - special] : quote);
    else if (byte == '?' && out->data[out->size - 1] == '?') /* it would start a trigraph */
        text_puts(out, "\\?");
    else if (byte < ' ' || byte > '~')
        text_printf(out, "\\%03o", byte);
    else
        text_append(out, &byte, 1);
}

void literal_char(struct text *out, char value)
{
    text_puts(out, "'");
    add_byte(out, (uint8_t)value, '\'');
    text_puts(out, "'");
}

static uint32_t unit_at(const void *units, size_t index, size_t width)
{
    return width == 1   ? ((const uint8_t *)units)[index]
           : width == 2 ? ((const uint16_t *)units)[index]
                        : ((const uint32_t *)units)[index];
}

void literal_string(struct text *out, const void *units, size_t count, size_t width)
{
    enum { FIRST_UNIVERSAL = 0xa0, LAST_UNIVERSAL = 0x10ffff };
    text_puts(out, "\"");
    for (size_t at = 0; at < count; at++) {
        uint32_t character = unit_at(units, at, width);
        uint32_t decoded = 0;
        size_t size = width == 1 ? utf8_decode((const char *)units + at, count - at, &decoded) : 0;
        if (size && decoded >= FIRST_UNIVERSAL) {
            character = decoded;
            at += size - 1;
        } else if (width == 1 || character < FIRST_UNIVERSAL) {
            add_byte(out, (uint8_t)character, '"');
            continue;
        }
        if (character > LAST_UNIVERSAL || (character >= 0xd800 && character < 0xe000))
            text_printf(out, "\\x%" PRIx32 "\" \"", character);
        else if (character > UINT16_MAX)
            text_printf(out, "\\U%08" PRIx32, character);
        else
            text_printf(out, "\\u%04" PRIx32, character);
    }
    text_puts(out, "\"");
}
