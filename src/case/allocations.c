#include "case/allocations.h"

#include "base/engine_code.h"
#include "case/draw.h"

#include <execinfo.h>
#include <sched.h>

enum { SITE_FRAMES = 4, OWN_FRAMES = 4, COST_OF_UNWINDING = 3000 };

/* Any thread of the subject may allocate, also as the case ends. */
EXPORTED _Atomic bool bd_impl_fails_allocations;
static _Atomic unsigned other_threads_inside;
static bd_case *owner;
static size_t choice_index;
static int64_t chosen;
static _Atomic uint32_t count;
static THREAD_LOCAL bool is_inside; /* the unwinder may allocate too */

/* To unwind is slow, and a caller at one depth of the stack nearly always has the same callers. */
static uint32_t this_case;
static struct known_site {
    uintptr_t caller, stack;
    uint32_t site, count, of_case;
} known_sites[1024];

void allocations_draw(bd_case *c, uintptr_t caller, bool is_wanted)
{
    MSAN_IN_ENGINE;
    if (c->fails_allocations)
        return;
    choice_index = c->record.state->choice_count;
    chosen = (int64_t)draw_optional(
        c, caller,
        &(struct domain){CHOICE_ALLOCATION, (uint64_t)-INT32_MAX, INT32_MAX, .odds = is_wanted});
    owner = c;
    count = 0;
    this_case++;
    c->record.state->may_fail_allocations = is_wanted;
    bd_impl_fails_allocations = c->fails_allocations = true;
}

void bd_fail_allocations(bd_case *c)
{
    if (c != case_running)
        case_misuse(c ? c : case_running, CALLER,
                    "bd_fail_allocations: it takes the property's own case, on that one's thread");
    allocations_draw(c, CALLER, true);
}

/* In a forked child, a thread that was inside never leaves. */
void allocations_stop(bd_case *c)
{
    enum { MOST_YIELDS = 1 << 22 };
    bd_impl_fails_allocations = c->fails_allocations = false;
    for (int left = MOST_YIELDS; other_threads_inside && left; left--)
        sched_yield();
    c->record.state->allocation_count = count;
}

/* From the caller's frame on. Returns their number. */
static size_t unwind(const void *caller, void **frames, size_t most)
{
    void *all[RECORD_MAX_FRAMES + OWN_FRAMES];
    size_t depth = (size_t)backtrace(all, (int)(most + OWN_FRAMES));
    size_t first = 0;
    while (first < depth && all[first] != caller)
        first++;
    depth = MIN(depth - first, most);
    frames[0] = (void *)caller;
    memcpy(frames, all + first, depth * sizeof *frames);
    return MAX(depth, 1);
}

/* The frames beyond the property's differ with the source. */
static uint32_t site_of(void *const *frames, size_t depth)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < MIN(depth, SITE_FRAMES) && !is_engine_code((uintptr_t)frames[i]); i++)
        hash = rng_mix(hash + (uintptr_t)frames[i] % SMALLEST_PAGE + 1);
    return (uint32_t)hash | 1;
}

static struct known_site *look_up(const void *caller, struct allocation_list *list)
{
    uintptr_t stack = (uintptr_t)__builtin_frame_address(0);
    size_t slot = ((uintptr_t)caller % SMALLEST_PAGE) % LENGTH(known_sites);
    for (size_t left = 16; --left && known_sites[slot].of_case == this_case;
         slot = (slot + 1) % LENGTH(known_sites))
        if (known_sites[slot].caller == (uintptr_t)caller && known_sites[slot].stack == stack)
            return &known_sites[slot];
    void *frames[SITE_FRAMES];
    known_sites[slot] =
        (struct known_site){(uintptr_t)caller, stack,
                            site_of(frames, unwind(caller, frames, SITE_FRAMES)), 0, this_case};
    if (list)
        list->cost += COST_OF_UNWINDING;
    return &known_sites[slot];
}

/* A source may aim at a site, in place of the ordinal that it has chosen. */
static void follow_sites(const struct source *source, const void *caller, uint32_t ordinal)
{
    struct allocation_list *list = source->allocation_list;
    struct known_site *known = look_up(caller, list);
    known->count++;
    size_t index = list && !(known->count & (known->count - 1)) ? list->count++ : SIZE_MAX;
    if (index < ALLOCATION_LIST_SIZE)
        list->items[index] = (struct listed_allocation){known->site, ordinal, known->count};
    if (known->site == source->aimed_site && chosen) {
        chosen = chosen < 0 ? -(int64_t)ordinal : ordinal;
        owner->record.choices[choice_index].value = (uint64_t)chosen;
    }
}

static bool fails(const void *caller)
{
    struct record_state *state = owner->record.state;
    const struct source *source = owner->source;
    uint32_t ordinal = ++count;
    bool is_aimed = source->aimed_site && !state->failed_site;
    if (source->allocation_list || is_aimed)
        follow_sites(source, caller, ordinal);
    if (chosen < 0 ? ordinal < -chosen : ordinal != chosen)
        return false;
    if (!state->failed_site) {
        state->failed_depth = (uint32_t)unwind(caller, state->failed_at, RECORD_MAX_FRAMES);
        state->failed_site = site_of(state->failed_at, state->failed_depth);
        if (owner->echo) {
            fprintf(owner->echo, "allocation %u is made to fail\n", (unsigned)ordinal);
            fflush(owner->echo);
        }
    }
    return true;
}

EXPORTED bool bd_impl_allocation_fails(const void *caller);

bool bd_impl_allocation_fails(const void *caller)
{
    MSAN_IN_ENGINE;
    if (is_inside || is_engine_code((uintptr_t)caller))
        return false;
    bool is_other_thread = !case_running;
    is_inside = true;
    if (is_other_thread)
        other_threads_inside++;
    bool result = bd_impl_fails_allocations && fails(caller);
    if (is_other_thread)
        other_threads_inside--;
    is_inside = false;
    return result;
}
