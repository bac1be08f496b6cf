/* The public calls that give a case its verdict, and those that record the input and the notes that
 * explain it. */
#include "bediv/typed.h"
#include "case/case.h"
#include "case/debugger.h"

__attribute__((weak)) char *__cxa_demangle(const char *name, char *buffer, size_t *size,
                                           int *status);

PRINTF(4, 0)
static void set_verdict(bd_case *c, enum verdict verdict, const char *place, const char *format,
                        va_list arguments)
{
    MSAN_IN_ENGINE;
    struct record_state *state = c->record.state;
    snprintf(state->place, sizeof state->place, "%s", place);
    snprintf(state->format, sizeof state->format, "%s", format);
    vsnprintf(state->message, sizeof state->message, format, arguments);
    case_set_verdict(c, verdict);
    if (!state->has_escaped && debugger_is_awaited()) {
        text_print(stdout, "failed: %s%s%s\n", state->message, *place ? ", at " : "", place);
        debugger_stop();
    }
}

PRINTF(3, 4) static void record_failure(bd_case *c, const char *place, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (case_claim_verdict(c))
        set_verdict(c, VERDICT_FAILED, place, format, arguments);
    va_end(arguments);
}

void bd_impl_fail(bd_case *c, const char *place, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (case_claim_verdict(c))
        set_verdict(c, VERDICT_FAILED, place, format, arguments);
    va_end(arguments);
    case_leave(c);
}

bool bd_impl_expect(bd_case *c, const char *place, const char *condition, bool holds)
{
    if (!holds)
        record_failure(c, place, "BD_EXPECT(%s) failed", condition);
    return holds;
}

/* It is shown at once, as the property goes on and may crash. */
void bd_impl_assertion_failed(bd_case *c, const char *file, int line, const char *message)
{
    MSAN_IN_ENGINE;
    AUTO_FREE char *place = file ? text_format("%s:%d", file, line) : NULL;
    struct view text = view_trim(view_of(message));
    while (view_ends_with(text, "\n"))
        text.size--;
    if (c->record.state->claimed)
        return;
    c->record.state->is_assertion = true;
    record_failure(c, place ? place : c->property->place, "%.*s", (int)text.size, text.data);
    if (c->echo)
        text_print(c->echo, "an assertion failed, at %s\n", c->record.state->place);
}

void bd_impl_skipped(bd_case *c)
{
    if (case_claim_verdict(c)) {
        c->rejected_at = c->property->place;
        c->rejected_for = CASE_NOT_SKIPPED;
        case_set_verdict(c, VERDICT_INVALID);
    }
}

void bd_impl_leave_if_judged(bd_case *c)
{
    if (c->record.state->claimed)
        case_leave(c);
}

/* The record has the stack of the throw, from which the supervisor finds its place. */
void bd_impl_escaped(bd_case *c, const char *type, const char *what)
{
    MSAN_IN_ENGINE;
    AUTO_FREE char *readable =
        type && __cxa_demangle ? __cxa_demangle(type, NULL, NULL, &(int){0}) : NULL;
    AUTO_FREE char *place =
        text_format("%s (%s)", c->property->place, readable ? readable : "exception");
    c->record.state->has_escaped = !c->record.state->claimed;
    if (what)
        record_failure(c, place, "an exception escaped the property: %s", what);
    else
        record_failure(c, place, "an exception that is no std::exception escaped the property");
}

void bd_impl_reject(bd_case *c, const char *place, const char *condition)
{
    if (case_running != c)
        case_misuse(c, CALLER, "BD_ASSUME was used outside the property's thread");
    if (case_claim_verdict(c)) {
        c->rejected_at = place;
        c->rejected_for = condition;
        case_set_verdict(c, VERDICT_INVALID);
    }
    case_leave(c);
}

PRINTF(3, 0)
static void record_misuse(bd_case *c, uintptr_t caller, const char *format, va_list arguments)
{
    if (case_claim_verdict(c)) {
        c->record.state->caller = caller;
        set_verdict(c, VERDICT_MISUSE, "", format, arguments);
    }
}

void case_misuse(bd_case *c, uintptr_t caller, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    record_misuse(c, caller, format, arguments);
    va_end(arguments);
    case_leave(c);
}

void bd_impl_misuse(bd_case *c, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    record_misuse(c, 0, format, arguments);
    va_end(arguments);
    case_leave(c);
}

void bd_input(bd_case *c, const void *data, size_t size)
{
    if (size && !data)
        case_misuse(c, CALLER, "bd_input: the data is NULL");
    if (UNLIKELY(c->watcher) && case_running == c) {
        MSAN_IN_ENGINE;
        c->watcher->input(c->watcher, (struct view){data, size});
    }
    if (size)
        memcpy(c->record.input, data, MIN(size, record_most_input(c->record.capacity)));
    c->record.state->input_size = size;
    c->record.state->has_input = true;
    c->record.state->input_at = c->record.state->choice_count;
    if (c->echo) {
        MSAN_IN_ENGINE;
        struct text text = {0};
        text_printf(&text, "input (%zu bytes):\n", size);
        text_show_input(&text, data, size);
        text_flush(&text, c->echo);
    }
}

void bd_note(bd_case *c, const char *format, ...)
{
    if (!c->keep_notes)
        return;
    MSAN_IN_ENGINE;
    CLEANUP(text_free) struct text note = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&note, format, arguments);
    va_end(arguments);
    text_end_line(&note);
    size_t at = atomic_fetch_add(&c->record.state->notes_size, note.size);
    if (at < RECORD_MAX_NOTES)
        memcpy(c->record.notes + at, note.data, MIN(note.size, RECORD_MAX_NOTES - at));
    if (c->echo) {
        struct text line = {0};
        text_puts(&line, "note: ");
        text_show(&line, note.data, note.size);
        text_end_line(&line);
        text_flush(&line, c->echo);
    }
}
