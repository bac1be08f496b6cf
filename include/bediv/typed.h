/* The library's side of <bediv.hpp>. Whatever does not depend on a type is done there, in C, so
 * that it is compiled once and is not instrumented. All of it may change. */
#ifndef BEDIV_TYPED_H
#define BEDIV_TYPED_H

#include "../bediv.h"

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* ---- Code that is not the subject's. The calls nest ---- */

void bd_impl_pause(bd_case *c);
void bd_impl_resume(bd_case *c);

bd_case *bd_impl_running_case(void); /* on this thread, or NULL */
__attribute__((noreturn)) void bd_impl_misuse_at(bd_case *c, const void *caller, const char *cause);

/* ---- A whole value, which a report lists in place of its draws ---- */

/* Returns whether this one is to be printed for that list. */
bool bd_impl_value_begin(bd_case *c);
void bd_impl_value_end(bd_case *c);

/* Pauses, as the case's first step. */
void bd_impl_arguments_begin(bd_case *c);

/* ---- A part: a value, or a member or an element of one. It is a span ---- */

enum {
    BD_IMPL_ARGUMENT = 1,
    BD_IMPL_CONTAINER = 2,
    BD_IMPL_PRINTS_AS_DRAWN = 4 /* its own parts are printed in the order that they are drawn */
};

typedef struct bd_impl_part {
    bd_impl_span span;
    const struct bd_impl_part *outer;
    uint64_t origin;
    unsigned traits;
    uint32_t recursion;  /* how many parts of its own type are around it */
    uint32_t level;      /* the highest such count, of it and those around it */
    uint32_t containers; /* around it */
    uint32_t first;      /* the first choice of the outermost */
    uint32_t listed;     /* its number in the record, or 0 */
} bd_impl_part;

/* `type` is an address that stands for the type. */
void bd_impl_part_begin(bd_case *c, bd_impl_part *part, const void *type, unsigned traits);
void bd_impl_part_end(const bd_impl_part *part);

/* These three decide the shape of the innermost part. The alternatives that hold no pointer and no
 * container come first. */
bool bd_impl_is_present(bd_case *c);
size_t bd_impl_alternative(bd_case *c, size_t finite, size_t count);
bd_impl_loop bd_impl_elements_begin(bd_case *c, size_t min, size_t max);

/* Whether to draw another element for a container of that size. A set may have dropped the last. */
bool bd_impl_elements_next(bd_impl_loop *loop, size_t *dropped, size_t size);

__attribute__((noreturn)) void bd_impl_cannot_grow(bd_case *c, const char *signature);

/* ---- Scalars ---- */

char bd_impl_any_char(bd_case *c);
float bd_impl_any_float(bd_case *c);
bd_slice bd_impl_any_bytes(bd_case *c);

/* In code units of 1, 2 or 4 bytes, which the size counts. The second has exact bounds in bytes. */
bd_slice bd_impl_any_text(bd_case *c, size_t width);
bd_slice bd_impl_sized_text(bd_case *c, size_t min, size_t max);

/* ---- Printing values as C++ ---- */

typedef struct bd_impl_printer bd_impl_printer;

typedef struct bd_impl_printed_part {
    uint32_t number, outer_limit;
    bool is_too_deep;
} bd_impl_printed_part;

/* With a case, it prints the argument that has just been drawn. */
bd_impl_printer *bd_impl_printer_new(bd_case *c);
bd_slice bd_impl_printer_text(bd_impl_printer *out);
void bd_impl_printer_free(bd_impl_printer *out);

bd_impl_printed_part bd_impl_print_begin(bd_impl_printer *out);
void bd_impl_print_end(bd_impl_printer *out, bd_impl_printed_part part);

void bd_impl_print(bd_impl_printer *out, const char *text);
void bd_impl_print_bytes(bd_impl_printer *out, const char *data, size_t size);
void bd_impl_print_integer(bd_impl_printer *out, uint64_t value, bool is_signed);
void bd_impl_print_real(bd_impl_printer *out, long double value, size_t width);
void bd_impl_print_char(bd_impl_printer *out, char value);
void bd_impl_print_address(bd_impl_printer *out, uintptr_t address);
void bd_impl_print_string(bd_impl_printer *out, const char *prefix, const void *units, size_t count,
                          size_t width);

/* These take the __PRETTY_FUNCTION__ of a template with one argument. The second prints nothing,
 * and returns false, if that value has no name. */
void bd_impl_print_type(bd_impl_printer *out, const char *signature);
bool bd_impl_print_enumerator(bd_impl_printer *out, const char *signature);

/* `parameters` is the macro's text, of which the case is number 0. */
void bd_impl_list_argument(bd_impl_printer *out, const char *parameters, size_t number);
void bd_impl_list_value(bd_case *c, bd_impl_printer *out, const void *caller);

__attribute__((noreturn)) void bd_impl_fail_unequal(bd_case *c, const char *place,
                                                    const char *sides, bd_impl_printer *a,
                                                    bd_impl_printer *b);

/* ---- A test framework ---- */

/* These give the verdict, and return. The third leaves the case if it has one. */
void bd_impl_assertion_failed(bd_case *c, const char *file, int line, const char *message);
void bd_impl_skipped(bd_case *c);
void bd_impl_leave_if_judged(bd_case *c);

/* As bd_test, with one more status. What that would print, if it does not pass, is given in place
 * of that. */
enum { BD_IMPL_ALL_SKIPPED = 3 };
int bd_impl_test(const char *property, const char **report);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
