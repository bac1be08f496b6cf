/* Collects a value's text as <bediv.hpp> goes through its parts. For an argument it follows the
 * parts that were drawn in step, so that a report can mark each in the text. */
#include "bediv/typed.h"
#include "case/drawlist.h"
#include "typed/literals.h"
#include "typed/names.h"

#include <ctype.h>
#include <inttypes.h>

/* Past these it prints dots, which also ends a cycle of pointers. */
enum { DEEPEST = 1000, LONGEST = RECORD_MAX_ARGUMENTS / 2 };

/* Of two long texts that differ, this much is shown, from a little before the difference. */
enum { SHOWN = 600, SHOWN_BEFORE = 120 };

struct bd_impl_printer {
    struct text text;
    size_t depth;
    bd_case *c;           /* for an argument */
    uint32_t next, limit; /* the part that is to be printed next, unless it is past the limit */
};

bd_impl_printer *bd_impl_printer_new(bd_case *c)
{
    MSAN_IN_ENGINE;
    bd_impl_printer *out = memory_zeroed(1, sizeof *out);
    out->c = c;
    out->next = c && c->last_argument ? c->last_argument : 1;
    out->limit = c ? c->last_argument : 0;
    return out;
}

bd_slice bd_impl_printer_text(bd_impl_printer *out)
{
    struct view text = text_view(&out->text);
    msan_unpoison(text.data, text.size);
    return (bd_slice){text.data, text.size};
}

void bd_impl_printer_free(bd_impl_printer *out)
{
    text_free(&out->text);
    free(out);
}

/* ---- Parts ---- */

bd_impl_printed_part bd_impl_print_begin(bd_impl_printer *out)
{
    bd_impl_printed_part part = {out->next <= out->limit ? out->next++ : 0, out->limit,
                                 ++out->depth > DEEPEST || out->text.size > LONGEST};
    out->limit = part.number ? out->c->record.parts[part.number].last : 0;
    if (part.is_too_deep)
        bd_impl_print(out, "...");
    return part;
}

void bd_impl_print_end(bd_impl_printer *out, bd_impl_printed_part part)
{
    out->depth--;
    out->limit = part.outer_limit;
    if (!part.number)
        return;
    struct listed_part *listed = &out->c->record.parts[part.number];
    listed->text_end = part.is_too_deep ? 0 : (uint32_t)out->text.size;
    out->next = listed->last + 1;
}

/* ---- Text ---- */

void bd_impl_print(bd_impl_printer *out, const char *text)
{
    bd_impl_print_bytes(out, text, strlen(text));
}

void bd_impl_print_bytes(bd_impl_printer *out, const char *data, size_t size)
{
    MSAN_IN_ENGINE;
    text_append(&out->text, data, size);
}

void bd_impl_print_integer(bd_impl_printer *out, uint64_t value, bool is_signed)
{
    MSAN_IN_ENGINE;
    literal_integer(&out->text, value, is_signed);
}

void bd_impl_print_real(bd_impl_printer *out, long double value, size_t width)
{
    MSAN_IN_ENGINE;
    literal_real(&out->text, value, width);
}

void bd_impl_print_char(bd_impl_printer *out, char value)
{
    MSAN_IN_ENGINE;
    literal_char(&out->text, value);
}

void bd_impl_print_address(bd_impl_printer *out, uintptr_t address)
{
    MSAN_IN_ENGINE;
    if (address)
        text_printf(&out->text, "%#" PRIxPTR, address);
    else
        text_puts(&out->text, "nullptr");
}

void bd_impl_print_string(bd_impl_printer *out, const char *prefix, const void *units, size_t count,
                          size_t width)
{
    MSAN_IN_ENGINE;
    text_puts(&out->text, prefix);
    literal_string(&out->text, units, count, width);
}

/* Bare braces serve for a struct that has no name. */
void bd_impl_print_type(bd_impl_printer *out, const char *signature)
{
    MSAN_IN_ENGINE;
    if (!strstr(signature, "unnamed struct") && !strstr(signature, "anonymous struct"))
        names_add_template_argument(&out->text, signature);
}

/* A compiler gives a value that has no name as a number, perhaps after a cast. */
bool bd_impl_print_enumerator(bd_impl_printer *out, const char *signature)
{
    MSAN_IN_ENGINE;
    CLEANUP(text_free) struct text name = {0};
    names_add_template_argument(&name, signature);
    bool is_name = name.size && !isdigit((unsigned char)*name.data) && !strchr("(-'", *name.data);
    if (is_name)
        text_puts(&out->text, name.data);
    return is_name;
}

/* ---- What it was printed for ---- */

void bd_impl_list_argument(bd_impl_printer *out, const char *parameters, size_t number)
{
    MSAN_IN_ENGINE;
    const struct record *record = &out->c->record;
    uint32_t start = record->state->arguments_size;
    CLEANUP(text_free) struct text line = {0};
    names_add_parameter(&line, parameters, number);
    text_puts(&line, " = ");
    uint32_t first = out->c->last_argument;
    for (uint32_t i = first; first && i <= record->state->part_count; i++)
        record->parts[i].text_end += record->parts[i].text_end ? start + (uint32_t)line.size : 0;
    text_append(&line, text_view(&out->text).data, out->text.size);
    text_puts(&line, ";\n");
    size_t size = MIN(line.size, RECORD_MAX_ARGUMENTS - start);
    memcpy(record->arguments + start, line.data, size);
    record->state->arguments_size += (uint32_t)size;
    if (out->c->echo) {
        struct text shown = {0};
        text_puts(&shown, start ? "" : "arguments:\n");
        text_show_block(&shown, line.data, line.size);
        text_flush(&shown, out->c->echo);
    }
}

void bd_impl_list_value(bd_case *c, bd_impl_printer *out, const void *caller)
{
    MSAN_IN_ENGINE;
    drawlist_add_value(c, (uintptr_t)caller, text_view(&out->text).data);
}

static void add_excerpt(struct text *out, struct view text, size_t from)
{
    struct view rest = view_skip(text, from);
    text_puts(out, from ? "..." : "");
    text_append(out, rest.data, MIN(rest.size, SHOWN));
    text_puts(out, rest.size > SHOWN ? "..." : "");
}

/* The result is in the case's memory, as the caller goes on to leave the case. */
static const char *show_both(bd_case *c, struct view a, struct view b)
{
    MSAN_IN_ENGINE;
    size_t same = 0;
    while (same < MIN(a.size, b.size) && a.data[same] == b.data[same])
        same++;
    size_t from = same > SHOWN - SHOWN_BEFORE ? same - SHOWN_BEFORE : 0;
    CLEANUP(text_free) struct text text = {0};
    add_excerpt(&text, a, from);
    text_puts(&text, " != ");
    add_excerpt(&text, b, from);
    if (view_equals(a, b) && strstr(a.data, "NAN"))
        text_puts(&text, "; to the type's own ==, NaN is not equal to itself");
    return memcpy(case_take(c, text.size + 1), text.data, text.size + 1);
}

void bd_impl_fail_unequal(bd_case *c, const char *place, const char *sides, bd_impl_printer *a,
                          bd_impl_printer *b)
{
    const char *both = show_both(c, text_view(&a->text), text_view(&b->text));
    bd_impl_printer_free(a);
    bd_impl_printer_free(b);
    bd_impl_fail(c, place, "BD_CHECK_EQ(%s) failed: %s", sides, both);
}
