#include "campaign/failure.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/units.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/wait.h>

/* Enough to reach the subject's top frames through a sanitizer's own. */
enum { FINGERPRINT_FRAMES = 12 };

const char *failure_kind_name(enum failure_kind kind)
{
    static const char *const names[] = {"check",   "crash",         "sanitizer", "stack-overflow",
                                        "timeout", "out-of-memory", "exit"};
    return names[kind];
}

enum failure_kind failure_kind_of(const struct worker *worker)
{
    const struct death *death = &worker->slot->death;
    if (worker->c.record.state->verdict == VERDICT_FAILED &&
        (death->how == DEATH_UNTOLD || death->after_failure))
        return FAILURE_CHECK;
    if (death->how == DEATH_BY_SANITIZER)
        return FAILURE_SANITIZER;
    if (worker->limit == LIMIT_TIME || worker->limit == LIMIT_MEMORY)
        return worker->limit == LIMIT_TIME ? FAILURE_TIMEOUT : FAILURE_OUT_OF_MEMORY;
    if (death->how == DEATH_BY_SIGNAL)
        return death->stack_overflowed ? FAILURE_STACK_OVERFLOW : FAILURE_CRASH;
    return WIFSIGNALED(worker->status) ? FAILURE_CRASH : FAILURE_EXIT;
}

/* The last line of the output that has `marker`, from the marker's end. */
static bool add_output_after(const struct worker *worker, const char *marker, struct text *out)
{
    const char *end = worker->output.data + worker->output.size;
    const char *last = NULL;
    for (const char *at = worker->output.data;
         at != end && (at = memmem(at, (size_t)(end - at), marker, strlen(marker)));)
        last = at += strlen(marker);
    if (last)
        text_append(out, last, strcspn(last, "\n"));
    return last;
}

static void add_sanitizer_cause(const struct worker *worker, struct text *out)
{
    struct text line = {0};
    if (add_output_after(worker, "ERROR: AddressSanitizer: ", &line)) {
        const char *address = strstr(line.data, " on ");
        text_printf(out, "AddressSanitizer: %.*s", (int)(address ? address - line.data : 200),
                    line.data);
    } else if (add_output_after(worker, "runtime error: ", &line)) {
        text_printf(out, "undefined behaviour: %s", line.data);
    } else if (!add_output_after(worker, "SUMMARY: ", out)) {
        text_puts(out, "a sanitizer reported an error");
    }
    text_free(&line);
}

static void add_signal_cause(const struct worker *worker, struct text *out)
{
    const struct death *death = &worker->slot->death;
    int number = death->how == DEATH_BY_SIGNAL ? death->signal : WTERMSIG(worker->status);
    text_printf(out, "%s (signal %d)", strsignal(number), number);
    if (death->how == DEATH_BY_SIGNAL && (number == SIGSEGV || number == SIGBUS))
        text_printf(out, " at address 0x%" PRIxPTR, death->address);
    else if (number == SIGSEGV)
        text_puts(out, ", with no room for a handler: another thread's stack may have overflowed");
}

void failure_cause(const struct worker *worker, struct text *out)
{
    struct view message = record_message(&worker->c.record);
    switch (failure_kind_of(worker)) {
    case FAILURE_CHECK:
        text_append(out, message.data, message.size);
        break;
    case FAILURE_CRASH:
        add_signal_cause(worker, out);
        break;
    case FAILURE_SANITIZER:
        add_sanitizer_cause(worker, out);
        break;
    case FAILURE_STACK_OVERFLOW:
        text_puts(out, "the stack overflowed");
        break;
    case FAILURE_TIMEOUT:
        text_printf(out, "no end after %s (--timeout)",
                    units_duration(worker->settings->timeout).text);
        break;
    case FAILURE_OUT_OF_MEMORY:
        text_printf(out, "more than %s of memory in use (--memory)",
                    units_size(worker->settings->memory).text);
        break;
    case FAILURE_EXIT:
        text_printf(out, "the process exited with status %d", WEXITSTATUS(worker->status));
        break;
    }
}

void failure_explain_misuse(const bd_case *c, struct error *error)
{
    struct view message = record_message(&c->record);
    uintptr_t caller = c->record.state->caller;
    char *place = caller ? stack_place_of(caller - 1) : NULL;
    error_set(error, "property %s: %.*s%s%s", c->property->name, (int)message.size, message.data,
              place ? ", at " : "", place ? place : "");
    free(place);
}

static void explain_death(const struct worker *worker, const char *when, struct error *error)
{
    enum { OUTPUT_SHOWN = 2000 };
    struct text text = {0};
    failure_cause(worker, &text);
    struct view output = {worker->output.data, worker->output.size};
    if (output.size) {
        output = view_skip(output, output.size - MIN(output.size, OUTPUT_SHOWN));
        text_puts(&text, ". Its last output:\n");
        text_show_block(&text, output.data, output.size);
    }
    error_set(error, "the worker died %s: %s", when, text.data);
    text_free(&text);
}

/* A verdict of invalid stands if the death is only its consequence: a generator that ran away, or
 * C++ code that aborted rather than let the exit pass. Any other fault after it is the subject's
 * own. */
static bool is_only_invalid(const struct worker *worker)
{
    const struct record_state *state = worker->c.record.state;
    enum failure_kind kind = failure_kind_of(worker);
    if (state->is_leaving && kind == FAILURE_CRASH && worker->slot->death.signal == SIGABRT)
        return true;
    return state->verdict == VERDICT_OVER_BUDGET &&
           (kind == FAILURE_STACK_OVERFLOW || kind == FAILURE_TIMEOUT ||
            kind == FAILURE_OUT_OF_MEMORY);
}

enum ending failure_ending(const struct worker *worker, struct error *error)
{
    enum phase phase = worker->slot->phase;
    enum verdict verdict = worker->c.record.state->verdict;
    enum death_cause how = worker->slot->death.how;
    bool was_stopped =
        how == DEATH_BY_REQUEST || (how == DEATH_UNTOLD && worker->limit == LIMIT_STOPPED);
    if (phase == PHASE_DONE)
        return ENDING_DONE;
    if (was_stopped && !(phase == PHASE_CASE && verdict == VERDICT_FAILED))
        return ENDING_STOPPED;
    if (phase != PHASE_CASE) {
        explain_death(worker, phase == PHASE_SETUP ? "in BD_SETUP" : "between cases", error);
        return phase == PHASE_SETUP ? ENDING_ERROR : ENDING_IN_ENGINE;
    }
    if (verdict == VERDICT_MISUSE) {
        failure_explain_misuse(&worker->c, error);
        return ENDING_ERROR;
    }
    return is_only_invalid(worker) ? ENDING_INVALID : ENDING_FAILURE;
}

/* A case that passed a limit was stopped at an arbitrary moment, so its stack does not name it. */
static bool is_named_by_stack(enum failure_kind kind)
{
    return kind != FAILURE_CHECK && kind != FAILURE_TIMEOUT && kind != FAILURE_OUT_OF_MEMORY;
}

/* Without a stack, the cause is all that tells two failures apart. */
static uint64_t hash_cause(const struct worker *worker)
{
    struct text cause = {0};
    failure_cause(worker, &cause);
    uint64_t hash = hash_bytes(cause.data, cause.size, 0);
    text_free(&cause);
    return hash;
}

uint64_t failure_fingerprint(const struct worker *worker)
{
    enum failure_kind kind = failure_kind_of(worker);
    const struct death *death = &worker->slot->death;
    struct view place = record_place(&worker->c.record);
    size_t depth = MIN(death->depth, FINGERPRINT_FRAMES);
    if (!is_named_by_stack(kind))
        return hash_bytes(place.data, kind == FAILURE_CHECK ? place.size : 0, kind);
    return depth ? hash_bytes(death->frames, depth * sizeof *death->frames, kind)
                 : hash_cause(worker);
}

struct failure failure_examine(const struct worker *worker)
{
    struct failure failure = {.kind = failure_kind_of(worker)};
    failure_cause(worker, &failure.cause);
    uint64_t hash = failure_fingerprint(worker);
    if (failure.kind == FAILURE_CHECK) {
        struct view place = record_place(&worker->c.record);
        failure.place = memory_copy(place.data, place.size);
    } else {
        failure.stack = stack_resolve(&worker->slot->death);
        const struct stack_frame *top = stack_top(&failure.stack);
        failure.place = text_format("%s", top ? top->place : "");
    }
    if (is_named_by_stack(failure.kind) && stack_top(&failure.stack))
        hash = failure.kind == FAILURE_STACK_OVERFLOW ? stack_hash_recursion(&failure.stack)
                                                      : stack_hash_top(&failure.stack);
    snprintf(failure.id, sizeof failure.id, "%s-%08" PRIx32, failure_kind_name(failure.kind),
             (uint32_t)hash);
    return failure;
}

void failure_free(struct failure *failure)
{
    text_free(&failure->cause);
    free(failure->place);
    stack_free(&failure->stack);
}
