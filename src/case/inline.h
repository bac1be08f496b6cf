/* Inline versions of the commonest calls of the public API, for the ready generators. The macros
 * at the end put them in place of the functions, whose meaning they keep. With constant bounds a
 * draw then needs no division, and writing a literal is one store. A user's generator cannot have
 * them, as the inlined code would be instrumented along with the subject. */
#ifndef BEDIV_CASE_INLINE_H
#define BEDIV_CASE_INLINE_H

#include "case/buf.h"
#include "case/draw.h"

ALWAYS_INLINE bool inline_maybe(bd_case *c)
{
    return draw_fast(c, CHOICE_MAYBE, 0, 1, 0);
}

ALWAYS_INLINE bool inline_chance(bd_case *c, double p)
{
    return LIKELY(p >= 0 && p <= 1) ? draw_chance(c, p) : bd_chance(c, p);
}

ALWAYS_INLINE size_t inline_choose(bd_case *c, size_t n)
{
    return LIKELY(n) ? draw_fast(c, CHOICE_CHOOSE, 0, n - 1, 0) : bd_choose(c, n);
}

ALWAYS_INLINE size_t inline_pick(bd_case *c, size_t n)
{
    return LIKELY(n) ? draw_fast(c, CHOICE_PICK, 0, n - 1, 0) : bd_impl_pick(c, n);
}

ALWAYS_INLINE int inline_int(bd_case *c, int lo, int hi)
{
    return LIKELY(lo <= hi) ? (int)draw_fast(c, CHOICE_INT, (uint64_t)lo, (uint64_t)hi, 0)
                            : bd_int(c, lo, hi);
}

ALWAYS_INLINE bd_impl_loop inline_loop_begin(bd_case *c, uint64_t origin, size_t min, size_t max)
{
    return LIKELY(min <= max) ? (bd_impl_loop){{c, c->open_span}, origin, 0, min, max}
                              : bd_impl_loop_begin(c, origin, min, max);
}

ALWAYS_INLINE void inline_loop_end(const bd_impl_loop *loop)
{
    span_end(&loop->span);
}

ALWAYS_INLINE void inline_puts(bd_buf *buf, const char *string)
{
    if (!__builtin_constant_p(strlen(string)))
        bd_puts(buf, string);
    else if (*string)
        memcpy(buf_extend(buf, strlen(string)), string, strlen(string));
}

#define bd_maybe(c) inline_maybe(c)
#define bd_chance inline_chance
#define bd_weighted draw_weighted
#define bd_choose inline_choose
#define bd_int inline_int
#define bd_puts inline_puts
#define bd_impl_pick inline_pick
#define bd_impl_span_begin span_begin
#define bd_impl_span_end span_end
#define bd_impl_loop_begin inline_loop_begin
#define bd_impl_loop_next draw_next
#define bd_impl_loop_end inline_loop_end

#endif
