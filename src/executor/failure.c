#include "executor/failure.h"

#include "base/units.h"
#include "executor/early_start.h"
#include "executor/sanitizers.h"
#include "executor/signals.h"
#include "executor/stack.h"
#include "executor/target.h"

#include <inttypes.h>
#include <sys/wait.h>

#define ONE_ALLOCATION "one allocation of "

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

struct assertion failure_assertion(const struct worker *worker)
{
    const struct crash_info *crash = &worker->context.slot->crash;
    return crash->how == CRASH_BY_SIGNAL && !crash->after_failure
               ? frameworks_find_assertion(crash->signal, text_view(&worker->process.output))
               : (struct assertion){0};
}

enum failure_kind failure_kind_of(const struct worker *worker)
{
    const struct crash_info *crash = &worker->context.slot->crash;
    if ((worker_record(worker)->state->verdict == VERDICT_FAILED &&
         (crash->how == CRASH_NONE || crash->after_failure)) ||
        failure_assertion(worker).message.size)
        return FAILURE_CHECK;
    if (crash->how == CRASH_BY_SANITIZER)
        return FAILURE_SANITIZER;
    if (crash->how == CRASH_BY_THROW)
        return crash->thrown.kind == THROWN_STACK_OVERFLOW  ? FAILURE_STACK_OVERFLOW
               : crash->thrown.kind == THROWN_OUT_OF_MEMORY ? FAILURE_OUT_OF_MEMORY
                                                            : FAILURE_CRASH;
    if (crash->how == CRASH_BY_LEAK)
        return FAILURE_LEAK;
    if (crash->how == CRASH_BY_ALLOCATION)
        return FAILURE_OUT_OF_MEMORY;
    if (crash->is_reported)
        return crash->stack_overflowed ? FAILURE_STACK_OVERFLOW : FAILURE_CRASH;
    if (worker->watchdog.limit == LIMIT_TIME || worker->watchdog.limit == LIMIT_CUT)
        return FAILURE_TIMEOUT;
    if (worker->watchdog.limit == LIMIT_MEMORY || crash->how == CRASH_BY_PEAK)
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
    } else if (add_output_after(worker, "WARNING: MemorySanitizer: ", &line)) {
        text_printf(out, "MemorySanitizer: %s", line.data);
    } else if (add_output_after(worker, "WARNING: ThreadSanitizer: ", &line)) {
        const char *process = strstr(line.data, " (pid=");
        text_printf(out, "ThreadSanitizer: %.*s", (int)(process ? process - line.data : 200),
                    line.data);
    } else if (!add_output_after(worker, "SUMMARY: ", out)) {
        text_puts(out, "a sanitizer reported an error");
    }
}

static void add_signal_cause(const struct worker *worker, struct text *out)
{
    const struct crash_info *crash = &worker->context.slot->crash;
    int number = crash->how == CRASH_BY_SIGNAL ? crash->signal : WTERMSIG(worker->process.status);
    text_printf(out, "%s (signal %d)", strsignal(number), number);
    if (crash->how == CRASH_BY_SIGNAL && crash->frames.depth &&
        (number == SIGSEGV || number == SIGBUS))
        text_printf(out, " at address 0x%" PRIxPTR, crash->address);
    else if (crash->how != CRASH_BY_SIGNAL && number == SIGSEGV)
        text_puts(out, ", with no room for a handler: another thread's stack may have overflowed");
}

static void add_memory_cause(const struct worker *worker, struct text *out)
{
    const struct crash_info *crash = &worker->context.slot->crash;
    const struct exec_settings *settings = worker->context.settings;
    if (crash->how == CRASH_BY_ALLOCATION)
        text_printf(out, ONE_ALLOCATION "%s bytes, where the limit is %s (--memory)",
                    units_count(crash->size).text,
                    units_size(target_allocation_limit(settings)).text);
    else
        text_printf(out, "more than %s of memory in use (--memory)",
                    units_size(settings->memory).text);
}

static void add_leak_cause(const struct worker *worker, struct text *out)
{
    /* The summary would count what the program has leaked too. */
    if (worker->context.leaks.has_others ||
        (!add_output_after(worker, "SUMMARY: AddressSanitizer: ", out) &&
         !add_output_after(worker, "SUMMARY: LeakSanitizer: ", out)))
        text_puts(out, "memory leaked");
    out->size -= out->size && out->data[out->size - 1] == '.';
    text_puts(out, "");
    if (worker_record(worker)->state->verdict != VERDICT_VALID)
        text_puts(out, " by an invalid case; BD_DEFER frees memory however a case is left");
}

void failure_cause(const struct worker *worker, struct text *out)
{
    const struct crash_info *crash = &worker->context.slot->crash;
    struct view message = failure_assertion(worker).message;
    message = message.size ? message : record_message(worker_record(worker));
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
        add_memory_cause(worker, out);
        break;
    case FAILURE_LEAK:
        add_leak_cause(worker, out);
        break;
    default:
        text_printf(out, "the process exited with status %d", WEXITSTATUS(worker->process.status));
        break;
    }
    if (worker->context.slot->phase >= PHASE_EXIT)
        text_puts(out, ", as the program exited");
    else if (worker->context.c.budget.is_unbounded && worker_record(worker)->state->excess)
        text_puts(out, "; it kept drawing, and no choices ended it");
}

bool failure_would_show(const struct worker *worker, enum failure_kind kind, const char *cause)
{
    const struct exec_settings *settings = worker->context.settings;
    AUTO_FREE char *limit =
        text_format(" %s ", kind == FAILURE_TIMEOUT ? units_duration(settings->timeout).text
                                                    : units_size(settings->memory).text);
    unsigned present =
        settings->executor->sanitizers ? settings->executor->sanitizers() : sanitizers_present();
    if (view_starts_with(view_of(cause), ONE_ALLOCATION) &&
        !__sanitizer_install_malloc_and_free_hooks)
        return false;
    if (strstr(cause, "(--timeout)") || strstr(cause, "(--memory)"))
        return !failure_kind_is_past_limit(kind) || strstr(cause, limit);
    if (kind == FAILURE_LEAK)
        return leaks_would_show(&worker->context.leaks);
    static const char *const names[SANITIZER_UNKNOWN] = {"AddressSanitizer", "undefined behaviour",
                                                         "MemorySanitizer", "ThreadSanitizer"};
    for (size_t i = 0; kind == FAILURE_SANITIZER && i < LENGTH(names); i++)
        if (strstr(cause, names[i]) && !(present >> i & 1))
            return false;
    return true;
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
    if (early_start_is_active() && !worker->context.slot->inherited_memory)
        error_set(error,
                  "the program has threads, so each worker runs its constructors and main again, "
                  "and one ended before it came back to bediv: %s",
                  text.data);
    else if (worker->context.slot->phase == PHASE_SETUP)
        error_set(error, "the worker died in %s: %s", target_setup_name(), text.data);
    else
        error_set(error, "the worker died between cases: %s", text.data);
}

bool failure_is_runaway(const struct worker *worker)
{
    const struct record_state *state = worker_record(worker)->state;
    enum failure_kind kind = failure_kind_of(worker);
    if (kind == FAILURE_STACK_OVERFLOW)
        return worker->context.slot->crash.generator_recursed;
    if (failure_kind_is_past_limit(kind))
        return state->is_runaway || (state->excess && worker->watchdog.is_drawing);
    return state->is_runaway && (worker->context.slot->crash.how == CRASH_NONE ||
                                 (state->is_leaving && kind == FAILURE_CRASH));
}

/* A verdict of invalid stands if the crash is only its consequence: a case past its budget that is
 * too large, or C++ code that aborted rather than let the exit pass. Any other fault after it is
 * the subject's own. A runaway is invalid until it is run with no bound. */
static bool is_only_invalid(const struct worker *worker)
{
    const struct record_state *state = worker_record(worker)->state;
    enum failure_kind kind = failure_kind_of(worker);
    if (state->is_leaving && kind == FAILURE_CRASH && worker->context.slot->crash.signal == SIGABRT)
        return true;
    if (worker->context.slot->crash.how == CRASH_BY_SKIP ||
        (state->verdict != VERDICT_VALID && failure_assertion(worker).message.size))
        return true;
    if (failure_is_runaway(worker))
        return !worker->context.c.budget.is_unbounded;
    return state->verdict == VERDICT_OVER_BUDGET &&
           (kind == FAILURE_STACK_OVERFLOW || kind == FAILURE_TIMEOUT || kind == FAILURE_LEAK ||
            kind == FAILURE_OUT_OF_MEMORY);
}

/* In a plain fork, the handlers that the program had before run under restrictions, which may be
 * what ends them. */
static bool fails_at_exit(const struct worker *worker)
{
    const struct slot *slot = worker->context.slot;
    enum crash_cause how = slot->crash.how;
    if (slot->phase == PHASE_DONE)
        return how == CRASH_BY_SIGNAL;
    return how == CRASH_BY_LEAK || how == CRASH_BY_SANITIZER ||
           (how == CRASH_BY_SIGNAL && (slot->phase == PHASE_EXIT || early_start_is_active()));
}

bool failure_was_sigkill(const struct worker *worker)
{
    return worker->watchdog.limit == LIMIT_NONE && WIFSIGNALED(worker->process.status) &&
           WTERMSIG(worker->process.status) == SIGKILL;
}

/* A worker that runs the program's constructors and main has no handlers yet. */
static bool was_interrupted_early(const struct worker *worker)
{
    int status = worker->process.status;
    return !worker->context.slot->inherited_memory &&
           (signals_interrupted() || (WIFSIGNALED(status) && WTERMSIG(status) == SIGINT));
}

/* Two checks come just after their case, and the subject's threads may outlive it. */
static bool follows_from_case(const struct worker *worker)
{
    const struct slot *slot = worker->context.slot;
    enum crash_cause how = slot->crash.how;
    return how == CRASH_BY_LEAK || how == CRASH_BY_PEAK ||
           (slot->crash.in_other_thread && slot->case_number &&
            (how == CRASH_BY_SIGNAL || how == CRASH_BY_SANITIZER || how == CRASH_BY_EXIT));
}

enum exit_reason failure_exit_reason(const struct worker *worker, struct error *error)
{
    enum phase phase = worker->context.slot->phase;
    enum verdict verdict = worker_record(worker)->state->verdict;
    enum crash_cause how = worker->context.slot->crash.how;
    bool was_stopped = how == CRASH_BY_INTERRUPT ||
                       (how == CRASH_NONE && worker->watchdog.limit == LIMIT_STOPPED) ||
                       was_interrupted_early(worker);
    if (phase >= PHASE_EXIT)
        return fails_at_exit(worker) ? EXIT_REASON_FAILURE : EXIT_REASON_DONE;
    if (was_stopped && !(phase == PHASE_CASE && verdict == VERDICT_FAILED))
        return EXIT_REASON_STOPPED;
    if (phase != PHASE_CASE && !follows_from_case(worker)) {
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
