#include "case/case.h"

#include "base/error.h"
#include "case/allocations.h"
#include "case/debugger.h"
#include "case/span.h"
#include "case/stream.h"

#include <execinfo.h>
#include <sched.h>
#include <unistd.h>
#include <unwind.h>

struct deferred {
    struct deferred *next;
    void (*fn)(void *);
    void *ptr;
};

THREAD_LOCAL bd_case *case_running;
THREAD_LOCAL size_t case_choice_limit;

/* The unwinder asks each frame's personality routine whether it has a handler, before it unwinds
 * any. So this one is called with the stack still as it was at the throw. */
__attribute__((used)) static _Unwind_Reason_Code note_throw(int version, _Unwind_Action actions)
{
    (void)version;
    struct record_state *state = case_running ? case_running->record.state : NULL;
    if (actions & _UA_SEARCH_PHASE && state && !state->claimed) {
        state->throw_depth = (uint32_t)backtrace(state->thrown_at, RECORD_MAX_FRAMES);
        debugger_stop();
    }
    return _URC_CONTINUE_UNWIND;
}

/* A frame between the property and its handler, which only an exception that escapes can reach. */
__attribute__((noinline)) static void bd_impl_guarded_body(bd_case *c)
{
    __asm__(".cfi_personality 0x1b, note_throw"); /* the routine's address is relative */
    c->guarded(c);
    __asm__(""); /* keeps that from being a tail call */
}

/* Returns when `body` does, or when the case is left from inside it. A report's stack ends at the
 * frame of this name. */
__attribute__((noinline)) static void bd_impl_guarded(bd_case *c, bd_impl_body *body)
{
    MSAN_IN_SUBJECT;
    c->guarded = body;
    if (c->property->guard)
        c->property->guard(c, bd_impl_guarded_body);
    else if (!_setjmp(c->exit))
        body(c);
    c->record.state->is_leaving = false;
}

static void run_deferred(bd_case *c)
{
    while (c->deferred) {
        struct deferred call = *c->deferred;
        c->deferred = call.next;
        MSAN_IN_SUBJECT;
        call.fn(call.ptr);
    }
}

/* Another thread may have claimed the verdict and still be writing its message. */
static inline enum verdict final_verdict(const bd_case *c)
{
    struct record_state *state = c->record.state;
    while (UNLIKELY(state->claimed && state->verdict == VERDICT_VALID))
        sched_yield();
    return state->verdict;
}

enum verdict case_run(bd_case *c, struct source *source)
{
    static struct stream empty;
    record_clear(&c->record);
    c->source = source;
    source->owner = c;
    c->open_values = c->pauses = 0;
    c->open_part = NULL;
    c->record.state->has_outline = c->keeps_outline;
    bool decodes_in_line =
        !source->supply && !c->keep_notes && !c->keeps_outline && !c->alternatives;
    c->structure = decodes_in_line ? source->structure : &empty;
    c->values = decodes_in_line ? source->values : &empty;
    c->keeps_spans = source->wants_spans || c->keeps_outline;
    c->spending.granted = c->spending.widest_loop = 0;
    case_choice_limit = c->budget.choices;
    case_running = c;
    bd_impl_guarded(c, c->property->body);
    if (c->measuring)
        bd_end(c);
    while (c->deferred)
        bd_impl_guarded(c, run_deferred);
    if (UNLIKELY(c->fails_allocations))
        allocations_stop(c);
    span_close_to(c, 0);
    c->sentences = NULL;
    c->watcher = NULL;
    case_running = NULL;
    case_choice_limit = 0;
    arena_reset(&c->arena);
    return final_verdict(c);
}

void case_free(bd_case *c)
{
    arena_free(&c->arena);
}

bool case_claim_verdict(bd_case *c)
{
    return !atomic_exchange(&c->record.state->claimed, true);
}

void case_set_verdict(bd_case *c, enum verdict verdict)
{
    atomic_store_explicit(&c->record.state->verdict, verdict, memory_order_release);
}

/* Another thread cannot jump to the property's stack, so the process ends. A supervisor finds the
 * verdict in the record. */
static _Noreturn void exit_from_other_thread(bd_case *c)
{
    MSAN_IN_ENGINE;
    enum verdict verdict = final_verdict(c);
    if (c->echo) {
        struct view message = record_message(&c->record);
        warning_print("the case was left from another thread: %.*s", (int)message.size,
                      message.data);
    }
    _exit(verdict == VERDICT_FAILED ? STATUS_FAILED : STATUS_ERROR);
}

void case_leave(bd_case *c)
{
    if (case_running != c)
        exit_from_other_thread(c);
    c->record.state->is_leaving = true;
    msan_switch(false);
    if (c->property->leave)
        c->property->leave();
    _longjmp(c->exit, 1);
}

#pragma weak bd_begin

bool case_program_has_windows(void)
{
    return bd_begin != NULL;
}

void bd_impl_begin(bd_case *c)
{
    MSAN_IN_ENGINE;
    if (c->meter && !c->measuring)
        c->meter->begin(c->meter);
    c->measuring = true;
}

void bd_end(bd_case *c)
{
    MSAN_IN_ENGINE;
    if (c->meter)
        c->meter->end(c->meter);
    c->measuring = false;
}

static void *zeroed(void *piece, size_t size)
{
    msan_unpoison(piece, size);
    return memset(piece, 0, size);
}

void *bd_alloc(bd_case *c, size_t size)
{
    return zeroed(case_take(c, size), size);
}

void *bd_impl_new(bd_case *c, size_t size, size_t alignment)
{
    if (alignment <= ARENA_ALIGNMENT)
        return bd_alloc(c, size);
    void *piece = arena_take_slow(&c->arena, size, alignment);
    if (!piece)
        case_misuse(c, CALLER, "BD_NEW: the system does not have %zu bytes", size);
    return zeroed(piece, size);
}

void bd_impl_defer(bd_case *c, void (*fn)(void), const volatile void *ptr)
{
    if (!fn)
        case_misuse(c, CALLER, "BD_DEFER: the function is NULL");
    struct deferred *call = case_take(c, sizeof *call);
    *call = (struct deferred){c->deferred, (void (*)(void *))fn, (void *)ptr};
    c->deferred = call;
}
