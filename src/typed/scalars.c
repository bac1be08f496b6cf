/* Any character, float or string, for bd::any. */
#include "base/utf8.h"
#include "bediv/typed.h"
#include "case/draw.h"

#include <float.h>
#include <math.h>

enum { LONGEST_TEXT = 4096 };

enum form { FORM_OF_TEXT, FORM_OF_BYTES };

char bd_impl_any_char(bd_case *c)
{
    uint64_t rank = bd_uint64(c, 0, UINT8_MAX);
    return (char)(rank < ASCII_COUNT ? (uint8_t)language_ascii_order[rank] : rank);
}

/* A double's limits become a float's. */
float bd_impl_any_float(bd_case *c)
{
    double value = bd_any_double(c);
    double size = fabs(value);
    if (!isfinite(value) || size == 0)
        return (float)value;
    if (size == DBL_MIN || size == DBL_EPSILON)
        size = size == DBL_MIN ? FLT_MIN : FLT_EPSILON;
    return (float)copysign(fmin(fmax(size, FLT_TRUE_MIN), FLT_MAX), value);
}

bd_slice bd_impl_any_bytes(bd_case *c)
{
    return bd_bytes(c, 0, LONGEST_TEXT);
}

static enum form draw_form(bd_case *c)
{
    static const unsigned weights[] = {[FORM_OF_TEXT] = 7, [FORM_OF_BYTES] = 1};
    return (enum form)bd_weighted(c, weights, LENGTH(weights));
}

static bd_slice widen(bd_case *c, bd_slice text, size_t width)
{
    enum { FIRST_OF_PAIRS = 0x10000 };
    void *units = bd_alloc(c, (text.size + 1) * width);
    size_t count = 0;
    for (size_t at = 0; at < text.size;) {
        uint32_t character = 0;
        at += utf8_decode(text.data + at, text.size - at, &character);
        if (width == sizeof(uint32_t)) {
            ((uint32_t *)units)[count++] = character;
            continue;
        }
        if (character >= FIRST_OF_PAIRS) {
            ((uint16_t *)units)[count++] =
                (uint16_t)(0xd800 + ((character - FIRST_OF_PAIRS) >> 10));
            character = 0xdc00 + (character & 0x3ff);
        }
        ((uint16_t *)units)[count++] = (uint16_t)character;
    }
    return (bd_slice){units, count};
}

bd_slice bd_impl_any_text(bd_case *c, size_t width)
{
    if (width > 1)
        return widen(c, bd_utf8(c, 0, LONGEST_TEXT), width);
    return draw_form(c) == FORM_OF_TEXT ? bd_utf8(c, 0, LONGEST_TEXT) : bd_impl_any_bytes(c);
}

bd_slice bd_impl_sized_text(bd_case *c, size_t min, size_t max)
{
    return draw_form(c) == FORM_OF_TEXT ? bd_string(c, NULL, min, max) : bd_bytes(c, min, max);
}
