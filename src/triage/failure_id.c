#include "triage/failure_id.h"

#include "base/file.h"
#include "base/hash.h"
#include "triage/helper_frames.h"
#include "triage/message.h"

enum { DIGITS_WITH_LINE = 4, ALLOCATION_FRAMES = 3 };

static void format_id(char id[FAILURE_ID_SIZE], enum failure_kind kind, uint64_t without_line,
                      uint64_t with_line)
{
    snprintf(id, FAILURE_ID_SIZE, "%s-%04x%04x", failure_kind_name(kind), (uint16_t)without_line,
             (uint16_t)with_line);
}

static void set_id(struct failure *failure, uint64_t without_line, const char *line)
{
    format_id(failure->id, failure->kind, without_line, hash_string(line, without_line));
    memcpy(failure->plain_id, failure->id, sizeof failure->id);
}

bool failure_ids_differ_by_line(const char *one, const char *other)
{
    size_t size = strlen(one);
    return size == strlen(other) && size > DIGITS_WITH_LINE &&
           memcmp(one, other, size - DIGITS_WITH_LINE) == 0;
}

/* ---- Checks ---- */

/* The record's place is the property's, with the exception's type after it. */
static void examine_throw(struct failure *failure, const struct worker *worker, uint64_t of_file)
{
    failure->stack = stack_resolve(&worker->context.slot->crash.frames);
    const struct stack_frame *thrower = abort_helper_skip(&failure->stack);
    const char *type = strstr(file_name(failure->place), " (");
    if (!thrower || !type)
        return;
    char *place = text_format("%s%s", thrower->place, type);
    free(failure->place);
    failure->place = place;
    uint64_t hash = hash_string(file_name(place), stack_hash_top(&failure->stack));
    format_id(failure->id, failure->kind, of_file, hash);
    memcpy(failure->plain_id, failure->id, sizeof failure->id);
    /* One that is thrown again has lost its first stack, so its message must stand for that. */
    bool is_handed_on = false;
    for (const struct stack_frame *frame = failure->stack.frames; frame < thrower; frame++)
        is_handed_on |= strstr(frame->function, "rethrow") != NULL;
    if (is_handed_on)
        format_id(failure->id, failure->kind, of_file, hash + message_hash(worker_record(worker)));
}

/* A macro's message starts with its condition, and only then has values. */
static void examine_check(struct failure *failure, const struct worker *worker)
{
    const struct record *record = worker_record(worker);
    struct view place = record_place(record);
    failure->place = memory_copy(place.data, place.size);
    const char *file = file_name(failure->place);
    const char *message = failure->cause.data;
    const char *end = strncmp(message, "BD_", 3) == 0 ? strstr(message, ") failed") : NULL;
    uint64_t hash = hash_bytes(file, strcspn(file, ":"), 0);
    hash = hash_bytes(message, end ? (size_t)(end - message) : 0, hash);
    set_id(failure, hash, file);
    if (record->state->has_escaped)
        examine_throw(failure, worker, hash);
    else if (!end && !record->state->is_assertion)
        format_id(failure->id, failure->kind, hash, hash_string(file, message_hash(record)));
}

/* ---- Stacks ---- */

/* Without a stack, the cause is all that tells two failures apart. */
static void examine_stack(struct failure *failure, const struct backtrace *frames, uint64_t type,
                          bool is_deliberate)
{
    failure->stack = stack_resolve(frames);
    const struct stack *stack = &failure->stack;
    struct stack of_callers = allocation_helper_skip(stack);
    bool is_past_limit = failure_kind_is_past_limit(failure->kind);
    /* A helper that is in a call to the allocator is not what loops. */
    if (failure->kind == FAILURE_LEAK || (is_past_limit && stack_top(stack) != stack->frames))
        stack = &of_callers;
    const struct stack_frame *top = is_deliberate ? abort_helper_skip(stack) : stack_top(stack);
    failure->place = text_format("%s", top ? top->place : "");
    if (is_past_limit)
        set_id(failure, stack_hash_loop(stack), "");
    else if (!top && !type)
        set_id(failure, failure->kind == FAILURE_LEAK ? 0 : hash_string(failure->cause.data, 0),
               "");
    else if (failure->kind == FAILURE_STACK_OVERFLOW)
        set_id(failure, stack_hash_recursion(stack), "");
    else
        set_id(failure, stack_hash_top(stack) + type, file_name(failure->place));
}

/* Whatever one function does wrong with the blocks from one place is one bug. */
static void examine_allocation(struct failure *failure, const struct backtrace *allocation)
{
    CLEANUP(stack_free) struct stack stack = stack_resolve(allocation);
    const struct stack_frame *top = stack_top(&failure->stack);
    struct stack of_callers = allocation_helper_skip(&stack);
    const struct stack_frame *frame = stack_top(&of_callers);
    if (!top || !frame || !frame->has_source || !*top->function)
        return;
    uint64_t functions = hash_string(top->function, 0);
    uint64_t lines = 0;
    for (size_t i = 0; frame && frame->has_source && i < ALLOCATION_FRAMES;
         i++, frame = stack_caller(&stack, frame)) {
        functions = hash_string(frame->function, functions);
        lines = hash_string(file_name(frame->place), lines + functions);
    }
    format_id(failure->id, failure->kind, functions, lines);
}

static void examine_samples(struct failure *failure, const struct worker *worker)
{
    examine_stack(failure, &worker->context.slot->stack_request.frames, 0, false);
    failure->is_brief_peak =
        failure->kind == FAILURE_OUT_OF_MEMORY &&
        (worker->watchdog.limit != LIMIT_MEMORY || !worker->watchdog.is_lasting);
    if (failure->is_brief_peak)
        set_id(failure, 0, "");
}

/* A container's header serves many bugs, so there the callers still count. */
static void ignore_callers(struct failure *failure)
{
    const struct stack_frame *top = stack_top(&failure->stack);
    if (top && top->has_source && !strstr(top->place, SYSTEM_HEADERS))
        set_id(failure, hash_string(top->function, 0), file_name(top->place));
}

/* A framework knows the line even of a stripped program, or of a mock's unmet expectation. */
static void take_place(struct failure *failure, struct view place)
{
    free(failure->place);
    failure->place = memory_copy(place.data, place.size);
    const char *file = file_name(failure->place);
    set_id(failure, hash_bytes(file, strcspn(file, ":"), 0), file);
}

static bool is_deliberate(const struct crash_info *crash)
{
    return crash->how == CRASH_BY_EXIT ||
           (crash->how == CRASH_BY_SIGNAL &&
            (crash->signal == SIGABRT || crash->signal == SIGILL || crash->signal == SIGTRAP));
}

struct failure failure_examine(const struct worker *worker)
{
    const struct crash_info *crash = &worker->context.slot->crash;
    struct failure failure = {.kind = failure_kind_of(worker)};
    struct assertion assertion = failure_assertion(worker);
    failure_cause(worker, &failure.cause);
    if (failure.kind == FAILURE_CHECK && !assertion.message.size)
        examine_check(&failure, worker);
    else if (crash->how != CRASH_BY_THROW && crash->how != CRASH_BY_ALLOCATION &&
             failure_kind_is_past_limit(failure.kind))
        examine_samples(&failure, worker);
    else
        examine_stack(&failure, &crash->frames, crash->thrown.type, is_deliberate(crash));
    if (assertion.place.size)
        take_place(&failure, assertion.place);
    if (failure.kind == FAILURE_SANITIZER && crash->allocation.depth)
        examine_allocation(&failure, &crash->allocation);
    if (failure.kind == FAILURE_SANITIZER && crash->is_about_line)
        ignore_callers(&failure);
    return failure;
}

struct failure failure_predict_timeout(const struct worker *worker)
{
    struct failure failure = {.kind = FAILURE_TIMEOUT};
    examine_samples(&failure, worker);
    return failure;
}

void failure_free(struct failure *failure)
{
    text_free(&failure->cause);
    free(failure->place);
    stack_free(&failure->stack);
}
