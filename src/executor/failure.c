#include "executor/failure.h"

#include "base/hash.h"
#include "base/units.h"
#include "executor/target.h"

#include <inttypes.h>
#include <sys/wait.h>

const char *failure_kind_name(enum failure_kind kind)
{
    static const char *const names[FAILURE_KIND_COUNT] = {
        "check",   "crash",         "sanitizer", "stack-overflow",
        "timeout", "out-of-memory", "leak",      "exit"};
    return names[kind];
}

enum failure_kind failure_kind_of_id(const char *id)
{
    for (enum failure_kind kind = 0; kind < FAILURE_KIND_COUNT; kind++)
        if (view_starts_with(view_of(id), failure_kind_name(kind)))
            return kind;
    return FAILURE_CRASH;
}

enum failure_kind failure_kind_of(const struct worker *worker)
{
    const struct crash_info *crash = &worker->context.slot->crash;
    if (worker_record(worker)->state->verdict == VERDICT_FAILED &&
        (crash->how == CRASH_NONE || crash->after_failure))
        return FAILURE_CHECK;
    if (crash->how == CRASH_BY_SANITIZER)
        return FAILURE_SANITIZER;
    if (crash->how == CRASH_BY_THROW)
        return crash->thrown.kind == THROWN_STACK_OVERFLOW  ? FAILURE_STACK_OVERFLOW
               : crash->thrown.kind == THROWN_OUT_OF_MEMORY ? FAILURE_OUT_OF_MEMORY
                                                            : FAILURE_CRASH;
    if (crash->how == CRASH_BY_LEAK)
        return FAILURE_LEAK;
    if (worker->watchdog.limit == LIMIT_TIME || worker->watchdog.limit == LIMIT_CUT)
        return FAILURE_TIMEOUT;
    if (worker->watchdog.limit == LIMIT_MEMORY)
        return FAILURE_OUT_OF_MEMORY;
    if (crash->how == CRASH_BY_SIGNAL)
        return crash->stack_overflowed ? FAILURE_STACK_OVERFLOW : FAILURE_CRASH;
    return WIFSIGNALED(worker->process.status) ? FAILURE_CRASH : FAILURE_EXIT;
}

/* The last line of the output that has `marker`, from the marker's end. */
static bool add_output_after(const struct worker *worker, const char *marker, struct text *out)
{
    const char *end = worker->process.output.data + worker->process.output.size;
    const char *last = NULL;
    for (const char *at = worker->process.output.data;
         at != end && (at = memmem(at, (size_t)(end - at), marker, strlen(marker)));)
        last = at += strlen(marker);
    if (last)
        text_append(out, last, strcspn(last, "\n"));
    return last;
}

static void add_sanitizer_cause(const struct worker *worker, struct text *out)
{
    CLEANUP(text_free) struct text line = {0};
    if (add_output_after(worker, "ERROR: AddressSanitizer: ", &line)) {
        const char *address = strstr(line.data, " on ");
        text_printf(out, "AddressSanitizer: %.*s", (int)(address ? address - line.data : 200),
                    line.data);
    } else if (add_output_after(worker, "runtime error: ", &line)) {
        text_printf(out, "undefined behaviour: %s", line.data);
    } else if (!add_output_after(worker, "SUMMARY: ", out)) {
        text_puts(out, "a sanitizer reported an error");
    }
}

static void add_signal_cause(const struct worker *worker, struct text *out)
{
    const struct crash_info *crash = &worker->context.slot->crash;
    int number = crash->how == CRASH_BY_SIGNAL ? crash->signal : WTERMSIG(worker->process.status);
    text_printf(out, "%s (signal %d)", strsignal(number), number);
    if (crash->how == CRASH_BY_SIGNAL && (number == SIGSEGV || number == SIGBUS))
        text_printf(out, " at address 0x%" PRIxPTR, crash->address);
    else if (number == SIGSEGV)
        text_puts(out, ", with no room for a handler: another thread's stack may have overflowed");
}

static void add_leak_cause(const struct worker *worker, struct text *out)
{
    if (!add_output_after(worker, "SUMMARY: AddressSanitizer: ", out) &&
        !add_output_after(worker, "SUMMARY: LeakSanitizer: ", out))
        text_puts(out, "memory leaked");
    out->size -= out->size && out->data[out->size - 1] == '.';
    text_puts(out, "");
    if (worker_record(worker)->state->verdict != VERDICT_VALID)
        text_puts(out, " by an invalid case; BD_DEFER frees memory however a case is left");
}

void failure_cause(const struct worker *worker, struct text *out)
{
    const struct crash_info *crash = &worker->context.slot->crash;
    struct view message = record_message(worker_record(worker));
    if (crash->how == CRASH_BY_THROW) {
        text_append(out, crash->thrown.cause,
                    strnlen(crash->thrown.cause, sizeof crash->thrown.cause));
        return;
    }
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
                    units_duration(worker->context.settings->timeout).text);
        break;
    case FAILURE_OUT_OF_MEMORY:
        text_printf(out, "more than %s of memory in use (--memory)",
                    units_size(worker->context.settings->memory).text);
        break;
    case FAILURE_LEAK:
        add_leak_cause(worker, out);
        break;
    default:
        text_printf(out, "the process exited with status %d", WEXITSTATUS(worker->process.status));
        break;
    }
}

void failure_explain_misuse(const bd_case *c, struct error *error)
{
    struct view message = record_message(&c->record);
    uintptr_t caller = c->record.state->caller;
    CLEANUP(stack_free)
    struct stack stack = stack_of_addresses(&(uintptr_t){caller - 1}, caller != 0);
    error_set(error, "property %s: %.*s%s%s", c->property->name, (int)message.size, message.data,
              stack.depth ? ", at " : "", stack.depth ? stack.frames[0].place : "");
}

static void explain_crash(const struct worker *worker, struct error *error)
{
    enum { OUTPUT_SHOWN = 2000 };
    CLEANUP(text_free) struct text text = {0};
    failure_cause(worker, &text);
    struct view output = {worker->process.output.data, worker->process.output.size};
    if (output.size) {
        output = view_skip(output, output.size - MIN(output.size, OUTPUT_SHOWN));
        text_puts(&text, ". Its last output:\n");
        text_show_block(&text, output.data, output.size);
    }
    if (worker->context.slot->phase == PHASE_SETUP)
        error_set(error, "the worker died in %s: %s", target_setup_name(), text.data);
    else
        error_set(error, "the worker died between cases: %s", text.data);
}

/* A verdict of invalid stands if the crash is only its consequence: a generator that ran away, or
 * C++ code that aborted rather than let the exit pass. Any other fault after it is the subject's
 * own. */
static bool is_only_invalid(const struct worker *worker)
{
    const struct record_state *state = worker_record(worker)->state;
    enum failure_kind kind = failure_kind_of(worker);
    if (state->is_leaving && kind == FAILURE_CRASH && worker->context.slot->crash.signal == SIGABRT)
        return true;
    if (kind == FAILURE_STACK_OVERFLOW && worker->context.slot->crash.generator_recursed)
        return true;
    return state->verdict == VERDICT_OVER_BUDGET &&
           (kind == FAILURE_STACK_OVERFLOW || kind == FAILURE_TIMEOUT || kind == FAILURE_LEAK ||
            kind == FAILURE_OUT_OF_MEMORY);
}

bool failure_was_sigkill(const struct worker *worker)
{
    return worker->watchdog.limit == LIMIT_NONE && WIFSIGNALED(worker->process.status) &&
           WTERMSIG(worker->process.status) == SIGKILL;
}

enum exit_reason failure_exit_reason(const struct worker *worker, struct error *error)
{
    enum phase phase = worker->context.slot->phase;
    enum verdict verdict = worker_record(worker)->state->verdict;
    enum crash_cause how = worker->context.slot->crash.how;
    bool was_stopped =
        how == CRASH_BY_INTERRUPT || (how == CRASH_NONE && worker->watchdog.limit == LIMIT_STOPPED);
    if (phase == PHASE_DONE)
        return EXIT_REASON_DONE;
    if (was_stopped && !(phase == PHASE_CASE && verdict == VERDICT_FAILED))
        return EXIT_REASON_STOPPED;
    /* The check for leaks comes just after its case. */
    if (phase != PHASE_CASE && how != CRASH_BY_LEAK) {
        if (worker->watchdog.limit == LIMIT_MEMORY && phase == PHASE_ENGINE)
            return EXIT_REASON_STOPPED;
        explain_crash(worker, error);
        return phase == PHASE_SETUP && !failure_was_sigkill(worker) ? EXIT_REASON_ERROR
                                                                    : EXIT_REASON_IN_ENGINE;
    }
    if (verdict == VERDICT_MISUSE) {
        failure_explain_misuse(&worker->context.c, error);
        return EXIT_REASON_ERROR;
    }
    return is_only_invalid(worker) ? EXIT_REASON_INVALID : EXIT_REASON_FAILURE;
}

bool failure_is_doubtful(const struct worker *worker)
{
    enum failure_kind kind = failure_kind_of(worker);
    return kind == FAILURE_OUT_OF_MEMORY ||
           (kind == FAILURE_TIMEOUT && worker->watchdog.limit == LIMIT_CUT) ||
           (kind == FAILURE_CRASH && failure_was_sigkill(worker));
}

/* ---- IDs: the first four digits leave out the line, and the last four take it in ---- */

enum { DIGITS_WITH_LINE = 4 };

static void set_id(struct failure *failure, uint64_t without_line, const char *line)
{
    snprintf(failure->id, sizeof failure->id, "%s-%04x%04x", failure_kind_name(failure->kind),
             (uint16_t)without_line, (uint16_t)hash_string(line, without_line));
}

bool failure_ids_differ_by_line(const char *one, const char *other)
{
    size_t size = strlen(one);
    return size == strlen(other) && size > DIGITS_WITH_LINE &&
           memcmp(one, other, size - DIGITS_WITH_LINE) == 0;
}

/* A macro's message starts with its condition, and only then has values. */
static void examine_check(struct failure *failure, const struct record *record)
{
    struct view place = record_place(record);
    failure->place = memory_copy(place.data, place.size);
    const char *file = file_name(failure->place);
    const char *message = failure->cause.data;
    const char *end = strncmp(message, "BD_", 3) == 0 ? strstr(message, ") failed") : NULL;
    uint64_t hash = hash_bytes(file, strcspn(file, ":"), 0);
    set_id(failure, hash_bytes(message, end ? (size_t)(end - message) : 0, hash), file);
}

/* Without a stack, the cause is all that tells two failures apart. */
static void examine_stack(struct failure *failure, const struct backtrace *frames, uint64_t type)
{
    failure->stack = stack_resolve(frames);
    const struct stack *stack = &failure->stack;
    const struct stack_frame *top = stack_top(stack);
    failure->place = text_format("%s", top ? top->place : "");
    if (failure->kind == FAILURE_TIMEOUT || failure->kind == FAILURE_OUT_OF_MEMORY)
        set_id(failure, stack_hash_loop(stack), "");
    else if (!top && !type)
        set_id(failure, failure->kind == FAILURE_LEAK ? 0 : hash_string(failure->cause.data, 0),
               "");
    else if (failure->kind == FAILURE_STACK_OVERFLOW)
        set_id(failure, stack_hash_recursion(stack), "");
    else
        set_id(failure, stack_hash_top(stack) + type, file_name(failure->place));
}

struct failure failure_examine(const struct worker *worker)
{
    const struct slot *slot = worker->context.slot;
    struct failure failure = {.kind = failure_kind_of(worker)};
    failure_cause(worker, &failure.cause);
    if (failure.kind == FAILURE_CHECK)
        examine_check(&failure, worker_record(worker));
    else if (slot->crash.how != CRASH_BY_THROW &&
             (failure.kind == FAILURE_TIMEOUT || failure.kind == FAILURE_OUT_OF_MEMORY))
        examine_stack(&failure, &slot->stack_request.frames, 0);
    else
        examine_stack(&failure, &slot->crash.frames, slot->crash.thrown.type);
    return failure;
}

struct failure failure_predict_timeout(const struct worker *worker)
{
    struct failure failure = {.kind = FAILURE_TIMEOUT};
    examine_stack(&failure, &worker->context.slot->stack_request.frames, 0);
    return failure;
}

void failure_free(struct failure *failure)
{
    text_free(&failure->cause);
    free(failure->place);
    stack_free(&failure->stack);
}
