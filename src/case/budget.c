#include "case/budget.h"

#include "base/hash.h"
#include "case/dictionary.h"
#include "case/draw.h"

#include <execinfo.h>
#include <pthread.h>

/* For the main thread, the C library reads the stack's place from a file, so that is done once. */
struct budget budget_create(size_t choices, size_t ceiling)
{
    static THREAD_LOCAL void *end;
    static THREAD_LOCAL size_t size;
    pthread_attr_t attributes;
    if (!size && pthread_getattr_np(pthread_self(), &attributes) == 0) {
        pthread_attr_getstack(&attributes, &end, &size);
        pthread_attr_destroy(&attributes);
    }
    return (struct budget){choices, ceiling, .stack_end = (uintptr_t)end, .stack_size = size};
}

/* ---- Growing ---- */

enum { SHORTEST_LONG_TEXT = 256, BYTES_PER_CHARACTER = 4 };

static size_t room_to_grow(const bd_case *c)
{
    return c->budget.ceiling - MIN(c->budget.ceiling, c->budget.choices + c->spending.granted);
}

/* A maximum such as INT_MAX or SIZE_MAX stands for none. */
static size_t stated_bound(bd_case *c, const char *function, size_t min, size_t max)
{
    static bool has_warned;
    size_t bound = max < INT32_MAX ? max : min;
    if (UNLIKELY(bound > CHOICE_LIMIT) && !has_warned) {
        MSAN_IN_ENGINE;
        char warning[200];
        snprintf(warning, sizeof warning,
                 "%s has the bound %zu, which no case reaches: the limit is %d choices and bytes",
                 function, bound, CHOICE_LIMIT);
        record_warn(&c->record, warning);
        has_warned = true;
    }
    return MIN(bound, CHOICE_LIMIT);
}

size_t budget_for_text(bd_case *c, const struct domain *domain)
{
    if (domain->hi < SHORTEST_LONG_TEXT || !room_to_grow(c))
        return 0;
    const char *function = domain->kind == CHOICE_TOKEN    ? domain->language->function
                           : domain->kind == CHOICE_STRING ? "bd_string"
                                                           : "bd_bytes";
    size_t bound = stated_bound(c, function, domain->lo, domain->hi);
    return MIN(bound * (domain->kind == CHOICE_BYTES ? 1 : BYTES_PER_CHARACTER), room_to_grow(c));
}

void budget_grant(bd_case *c, size_t amount)
{
    amount = case_choice_limit ? MIN(amount, room_to_grow(c)) : 0;
    c->spending.granted += amount;
    case_choice_limit += amount;
}

void budget_begin_loop(bd_case *c, bd_impl_loop *loop)
{
    size_t bound = room_to_grow(c) ? stated_bound(c, "BD_REPEAT", loop->min, loop->max) : 0;
    if (bound <= c->spending.widest_loop)
        return;
    loop->outer_width = c->spending.widest_loop;
    loop->width = c->spending.widest_loop = bound;
    loop->left = draw_budget_left(c);
}

/* ---- Past the budget ---- */

enum {
    GRACE = 1000,            /* the first phase lasts for another budget and this much more */
    PHASES_BEFORE_FORCE = 3, /* in lengths of the first */
    SHORTEST_PHASE = 8,
    /* A phase ends once it has used this part of the stack that is left. */
    FIRST_SHARE_OF_STACK = 4,
    LATER_SHARE_OF_STACK = 32,
    LAST_SHARE_OF_STACK = 16, /* of the whole, in which a case is left by force */
    FRAMES_OF_SITE = 8,
    MOST_EXTRA_CHARACTERS = 4,
};

enum way { WAY_SIMPLEST, WAY_HIGHEST, WAY_CONSTANT, WAY_RANDOM, WAY_COUNT };

/* Most phases are short, so that many ways are tried, but some are as long as any before. */
static uint64_t length_of_phase(const bd_case *c)
{
    uint64_t phase = c->spending.phase;
    return phase ? (uint64_t)SHORTEST_PHASE << __builtin_ctzll(phase / WAY_COUNT + 1)
                 : c->budget.choices + GRACE;
}

/* A way is kept for as long as it unwinds a recursion, and given up soon if it deepens one. */
static void follow_phases(bd_case *c, uintptr_t stack)
{
    struct spending *self = &c->spending;
    uint64_t excess = c->record.state->excess;
    size_t allowed = (self->phase_stack - c->budget.stack_end) /
                     (self->phase ? LATER_SHARE_OF_STACK : FIRST_SHARE_OF_STACK);
    bool unwinds = stack > self->phase_stack;
    bool is_over = !unwinds && (excess > self->phase_end || self->phase_stack - stack > allowed);
    self->phase += is_over;
    if (unwinds || is_over) {
        self->phase_stack = stack;
        self->phase_end = excess + length_of_phase(c);
    }
}

static _Noreturn void leave_by_force(bd_case *c)
{
    void *calls[FRAMES_OF_SITE] = {0};
    backtrace(calls, FRAMES_OF_SITE);
    c->record.state->runaway_site = hash_bytes(calls, sizeof calls, 0);
    c->record.state->is_runaway = true;
    case_leave(c);
}

static enum way charge(bd_case *c, size_t cost)
{
    case_check_thread(c);
    if (case_claim_verdict(c))
        case_set_verdict(c, VERDICT_OVER_BUDGET);
    case_choice_limit = 0;
    struct record_state *state = c->record.state;
    uintptr_t stack = state->stack_at_draw = (uintptr_t)__builtin_frame_address(0);
    if (!state->excess)
        c->spending = (struct spending){0};
    if (cost > CHOICE_LIMIT) /* not even the shortest text could be given */
        case_leave(c);
    state->excess += cost;
    follow_phases(c, stack);
    if (!c->budget.is_unbounded &&
        (state->excess > PHASES_BEFORE_FORCE * (c->budget.choices + GRACE) ||
         stack - c->budget.stack_end < c->budget.stack_size / LAST_SHARE_OF_STACK))
        leave_by_force(c);
    return c->spending.phase % WAY_COUNT;
}

/* From 0 to `spread`. */
static uint64_t pick(bd_case *c, enum way way, const struct domain *domain, uint64_t spread)
{
    uint64_t key = rng_mix(rng_mix(c->spending.phase + domain->lo) + domain->hi) + domain->kind;
    uint64_t bits = way == WAY_RANDOM ? rng_next(&c->spending.rng) : rng_mix(key);
    return way == WAY_HIGHEST ? spread : spread == UINT64_MAX ? bits : bits % (spread + 1);
}

uint64_t budget_answer(bd_case *c, const struct domain *domain)
{
    enum way way = charge(c, 1);
    if (way == WAY_SIMPLEST || domain->kind == CHOICE_FEED || domain->kind == CHOICE_VERSION)
        return domain_simplest(domain);
    uint64_t lowest = domain_rank(domain, domain->lo);
    uint64_t spread = domain_rank(domain, domain->hi) - lowest;
    uint64_t value = domain_unrank(domain, lowest + pick(c, way, domain, spread));
    return domain_has_value(domain, value) ? value : domain_simplest(domain);
}

/* A text is the simplest of a domain that is narrowed to another length, word or letter. */
char *budget_answer_text(bd_case *c, const struct domain *domain, size_t extra, uint64_t *size)
{
    enum way way = charge(c, MAX(domain->lo, 1));
    struct domain narrow = *domain;
    struct dictionary word;
    uint32_t starts[2] = {0};
    struct alphabet letter = {.count = 1, .starts = starts};
    if (way != WAY_SIMPLEST && domain->kind == CHOICE_WORD) {
        word.words = domain->words->words + pick(c, way, domain, domain->words->count - 1);
        narrow.words = &word;
    } else if (way != WAY_SIMPLEST && domain->hi && !domain_has_language(domain)) {
        narrow.lo += pick(c, way, domain, MIN(domain->hi - domain->lo, MOST_EXTRA_CHARACTERS));
        if (domain->kind == CHOICE_STRING) {
            letter.all = alphabet_character(domain->alphabet,
                                            pick(c, way, domain, domain->alphabet->count - 1));
            starts[1] = (uint32_t)letter.all.size;
            narrow.alphabet = &letter;
        }
    }
    narrow.room_size = narrow.lo; /* enough to learn the size, if not to hold it */
    narrow.room = case_take(c, narrow.room_size);
    *size = narrow.room_size = domain_simplest(&narrow);
    narrow.room = case_take(c, *size + extra);
    domain_simplest(&narrow);
    for (size_t i = 0; way != WAY_SIMPLEST && domain->kind == CHOICE_BYTES && i < *size; i++)
        narrow.room[i] = (char)pick(c, way, domain, UINT8_MAX);
    return narrow.room;
}
