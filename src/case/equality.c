/* BD_CHECK_EQ: compares two values of any supported types, and shows both if they differ. */
#include "case/case.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>

enum type { SIGNED, UNSIGNED, REAL, TEXT, POINTER };

/* A long text is shown as this many bytes, from a little before the first difference. */
enum { SHOWN = 200, SHOWN_BEFORE = 40 };

bd_impl_value bd_impl_signed(int64_t value)
{
    return (bd_impl_value){.type = value < 0 ? SIGNED : UNSIGNED, .integer = (uint64_t)value};
}

bd_impl_value bd_impl_unsigned(uint64_t value)
{
    return (bd_impl_value){.type = UNSIGNED, .integer = value};
}

bd_impl_value bd_impl_real(long double value)
{
    return (bd_impl_value){.type = REAL, .real = value};
}

bd_impl_value bd_impl_pointer(const volatile void *value)
{
    return (bd_impl_value){.type = POINTER, .integer = (uintptr_t)value};
}

bd_impl_value bd_impl_slice(bd_slice value)
{
    return (bd_impl_value){.type = TEXT, .integer = (uintptr_t)value.data, .text = value};
}

bd_impl_value bd_impl_string(const char *value)
{
    return value ? bd_impl_slice((bd_slice){value, strlen(value)}) : bd_impl_pointer(NULL);
}

static bool is_number(const bd_impl_value *value)
{
    return value->type <= REAL;
}

static long double as_real(const bd_impl_value *value)
{
    if (value->type == REAL)
        return value->real;
    return value->type == SIGNED ? (long double)(int64_t)value->integer
                                 : (long double)value->integer;
}

/* In C++, NULL is an integer. */
static bool is_address(const bd_impl_value *value)
{
    return !is_number(value) || (value->type == UNSIGNED && value->integer == 0);
}

static size_t common_prefix(bd_slice a, bd_slice b)
{
    size_t size = 0;
    while (size < a.size && size < b.size && a.data[size] == b.data[size])
        size++;
    return size;
}

static bool are_equal(const bd_impl_value *a, const bd_impl_value *b)
{
    if (a->type == TEXT && b->type == TEXT)
        return a->text.size == b->text.size &&
               (!a->text.size || memcmp(a->text.data, b->text.data, a->text.size) == 0);
    if (a->type == REAL || b->type == REAL)
        return as_real(a) == as_real(b) || (isnan(as_real(a)) && isnan(as_real(b)));
    return a->integer == b->integer && (a->type == SIGNED) == (b->type == SIGNED);
}

static void show_text(struct text *out, bd_slice text, size_t from)
{
    size_t size = MIN(text.size - from, SHOWN);
    text_puts(out, from ? "..." : "");
    text_quote(out, size ? text.data + from : "", size);
    if (size < text.size)
        text_printf(out, "%s (%zu bytes)", from + size < text.size ? "..." : "", text.size);
}

static void show(struct text *out, const bd_impl_value *value, size_t from)
{
    if (value->type == TEXT)
        show_text(out, value->text, from);
    else if (value->type == POINTER && value->integer)
        text_printf(out, "%#" PRIx64, value->integer);
    else if (value->type == POINTER)
        text_puts(out, "NULL");
    else if (value->type == REAL)
        text_printf(out, "%.*Lg",
                    (double)value->real == value->real ? DBL_DECIMAL_DIG : DECIMAL_DIG,
                    value->real);
    else if (value->type == SIGNED)
        text_printf(out, "%" PRId64, (int64_t)value->integer);
    else
        text_printf(out, "%" PRIu64, value->integer);
}

/* The result is in the case's memory, as the caller goes on to leave the case. */
static const char *show_both(bd_case *c, const bd_impl_value *a, const bd_impl_value *b)
{
    MSAN_IN_ENGINE;
    bool texts = a->type == TEXT && b->type == TEXT;
    size_t same = texts ? common_prefix(a->text, b->text) : 0;
    size_t from = same > SHOWN - SHOWN_BEFORE ? same - SHOWN_BEFORE : 0;
    CLEANUP(text_free) struct text text = {0};
    show(&text, a, from);
    text_puts(&text, " != ");
    show(&text, b, from);
    if (from)
        text_printf(&text, ", from byte %zu", same);
    return memcpy(case_take(c, text.size + 1), text.data, text.size + 1);
}

void bd_impl_check_eq(bd_case *c, const char *place, const char *sides, bd_impl_value a,
                      bd_impl_value b)
{
    if (!(is_number(&a) && is_number(&b)) && !(is_address(&a) && is_address(&b)))
        case_misuse(c, CALLER, "BD_CHECK_EQ(%s) compares a number with a string or pointer", sides);
    if (!are_equal(&a, &b))
        bd_impl_fail(c, place, "BD_CHECK_EQ(%s) failed: %s", sides, show_both(c, &a, &b));
}
