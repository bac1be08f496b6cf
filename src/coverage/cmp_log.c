#include "coverage/cmp_log.h"

#include "base/engine_code.h"
#include "base/hash.h"
#include "base/rng.h"
#include "coverage/cmp_patch.h"
#include "coverage/object.h"

#include <string.h>
#include <unistd.h>

enum {
    /* A site's allowance for a run, and what each visit and each new pair take from it. */
    ALLOWANCE = 1024,
    PRICE_OF_VISIT = 1,
    PRICE_OF_PAIR = ALLOWANCE / 16,
    PAIRS_PER_SWITCH = 8, /* the most that one value's cases count as */
    FEW_CASES = 4,
    SITE_SLOTS = 1 << 13,
    PAIR_BITS = 1 << 17,
    WATCHED_PAIR_BITS = 1 << 12,
    HEAP_MARGIN = 4 << 20,
    COST_OF_PATCH = 8, /* to switch one call on and off */
    COST_OF_SWITCHING = 20000,
    COST_OF_WATCHING = 300,
    COST_OF_CALL = 2,
    COST_OF_WATCHED_CALL = 20,
};

extern const char intercepts_anchor;
LINK_WITH(intercepts_anchor);

static struct cmp_log own_log, *cmp_log = &own_log;
static bool is_on;
static uint32_t this_run;
static uint8_t seen[PAIR_BITS / 8];
static size_t seen_bits;
static uintptr_t heap_start, heap_size;

/* What some sites have done in one run. */
static struct usage {
    uint32_t run, spent, visits, depth;
    uintptr_t lowest_stack;
} usages[SITE_SLOTS];

__attribute__((constructor(101))) static void find_heap(void)
{
    heap_start = (uintptr_t)sbrk(0) - HEAP_MARGIN;
}

static struct usage *usage_of(uint32_t site)
{
    return &usages[(site * 0x9e3779b1U >> 16) % SITE_SLOTS];
}

static bool mark_if_new(uint64_t hash)
{
    uint8_t *byte = &seen[(hash & (seen_bits - 1)) / 8];
    uint8_t bit = (uint8_t)(1 << hash % 8);
    bool is_new = !(*byte & bit);
    *byte |= bit;
    return is_new;
}

/* Addresses are not logged: they differ between processes, so a seed would no longer give one
 * campaign. Only a program that is not position-independent has its heap among the low numbers. */
static bool may_be_address(uint64_t number)
{
    return (number >> 46 && !(number >> 48)) || number - heap_start < heap_size;
}

static bool may_compare_address(const struct number_pair *pair, uint64_t a)
{
    enum { NEAR_NULL = 4096 };
    return pair->width == sizeof(void *) &&
           (!pair->is_a_constant || a + NEAR_NULL < 2 * (uint64_t)NEAR_NULL) &&
           (may_be_address(a) || may_be_address(pair->b));
}

/* Returns NULL if it has been logged already, or there is no room. */
static struct number_pair *add_pair(const struct number_pair *pair, uint64_t a, uint64_t b)
{
    if (!mark_if_new(rng_mix(rng_mix(a + ((uint64_t)pair->site << 32)) + b)))
        return NULL;
    size_t index = cmp_log->number_count++;
    if (index >= CMP_LOG_NUMBERS)
        return NULL;
    struct number_pair *added = &cmp_log->numbers[index];
    *added = *pair;
    added->a = a;
    added->b = b;
    return added;
}

void cmp_log_numbers(const struct number_pair *pair)
{
    struct number_pair *added =
        may_compare_address(pair, pair->a) ? NULL : add_pair(pair, pair->a, pair->b);
    if (added)
        added->is_last = (usage_of(pair->site)->spent += PRICE_OF_PAIR) >= ALLOWANCE;
}

/* gcc sign-extends the cases. */
void cmp_log_cases(const struct number_pair *pair, const uint64_t *cases, size_t count)
{
    uint64_t mask = UINT64_MAX >> (64 - 8 * pair->width);
    if (!count || may_compare_address(pair, cases[0]) ||
        !mark_if_new(rng_mix(pair->b + ((uint64_t)pair->site << 32))))
        return;
    usage_of(pair->site)->spent += (uint32_t)(PRICE_OF_PAIR * MIN(count, PAIRS_PER_SWITCH));
    for (size_t i = 0; i < count; i++) {
        struct number_pair *added = add_pair(pair, cases[i] & mask, pair->b & mask);
        if (added)
            added->is_among_many = count > FEW_CASES;
    }
}

/* Depth counts steps, and not bytes, so that the stack's alignment does not show. */
static void note_stack(struct usage *usage, uint32_t site, uintptr_t stack)
{
    if (stack >= usage->lowest_stack)
        return;
    usage->lowest_stack = stack;
    if (++usage->depth > cmp_log->deepest.depth)
        cmp_log->deepest = (struct recursion){site, usage->depth};
}

bool cmp_log_admits(uintptr_t address, struct number_pair *pair)
{
    if (!is_on)
        return false;
    pair->site = cmp_patch_place_of(address);
    cmp_log->cost += cmp_log->watch.count ? COST_OF_WATCHED_CALL : COST_OF_CALL;
    if (cmp_log->watch.count && cmp_watch_find(&cmp_log->watch, pair->site) == cmp_log->watch.count)
        return false;
    struct usage *usage = usage_of(pair->site);
    if (usage->run != this_run)
        *usage = (struct usage){this_run, .lowest_stack = UINTPTR_MAX};
    note_stack(usage, pair->site, (uintptr_t)__builtin_frame_address(0));
    if (usage->spent >= ALLOWANCE)
        return false;
    usage->spent += PRICE_OF_VISIT;
    pair->visit = (uint8_t)MIN(usage->visits, UINT8_MAX);
    usage->visits++;
    return true;
}

static void log_numbers(uintptr_t address, unsigned width, uint64_t a, uint64_t b,
                        enum operand_kind operands)
{
    struct number_pair pair = {a, b, .width = (uint8_t)width,
                               .is_a_constant = operands == OPERANDS_WITH_CONSTANT,
                               .is_real = operands == OPERANDS_REAL};
    if (cmp_log_admits(address, &pair))
        cmp_log_numbers(&pair);
}

static void log_cases(uintptr_t address, unsigned width, uint64_t value, const uint64_t *cases,
                      size_t count)
{
    struct number_pair pair = {.b = value, .width = (uint8_t)width, .is_a_constant = true};
    if (cmp_log_admits(address, &pair))
        cmp_log_cases(&pair, cases, count);
}

/* This reads no further than the wrapped function may. If the subject passed a bad pointer, the
 * real function should be the one to report it, so no sanitizer may see these reads. */
__attribute__((no_sanitize("address"))) static uint8_t copy(char *to, const volatile char *from,
                                                            size_t max_size, bool is_string)
{
    uint8_t size = 0;
    while (from && size < MIN(max_size, CMP_LOG_TEXT_SIZE) &&
           ((to[size] = from[size]) || !is_string))
        size++;
    return size;
}

static void log_bytes(uintptr_t address, const char *a, const char *b, size_t max_size,
                      bool are_strings)
{
    struct number_pair visit;
    if (!is_on || is_engine_code(address) || !cmp_log_admits(address, &visit))
        return;
    /* A table of keywords is many comparisons at one site, so only a few count against it. */
    usage_of(visit.site)->spent -= PRICE_OF_VISIT;
    struct text_pair pair = {visit.site};
    pair.sizes[0] = copy(pair.bytes[0], a, max_size, are_strings);
    pair.sizes[1] = copy(pair.bytes[1], b, max_size, are_strings);
    uint64_t first = hash_bytes(pair.bytes[0], pair.sizes[0], pair.site);
    uint64_t second = hash_bytes(pair.bytes[1], pair.sizes[1], pair.site);
    if (!mark_if_new(rng_mix(first) + second))
        return;
    if (second % 8 == 0)
        usage_of(pair.site)->spent += PRICE_OF_PAIR;
    size_t index = cmp_log->text_count++;
    if (index < CMP_LOG_TEXTS)
        cmp_log->texts[index] = pair;
}

void cmp_log_clear(void)
{
    if (!is_on)
        return;
    cmp_log->number_count = cmp_log->text_count = 0;
    cmp_log->deepest = (struct recursion){0};
    this_run++;
    seen_bits = cmp_log->watch.count ? WATCHED_PAIR_BITS : PAIR_BITS;
    memset(seen, 0, seen_bits / 8);
    heap_size = (uintptr_t)sbrk(0) + HEAP_MARGIN - heap_start;
}

static struct {
    size_t number_count, text_count;
    struct recursion deepest;
} at_pause;

void cmp_log_pause(void)
{
    at_pause.number_count = cmp_log->number_count;
    at_pause.text_count = cmp_log->text_count;
    at_pause.deepest = cmp_log->deepest;
}

/* If nothing came before, the sites also get their allowances back. */
void cmp_log_resume(void)
{
    if (!is_on)
        return;
    if (!at_pause.number_count && !at_pause.text_count)
        cmp_log_clear();
    cmp_log->number_count = at_pause.number_count;
    cmp_log->text_count = at_pause.text_count;
    cmp_log->deepest = at_pause.deepest;
}

const struct cmp_log *cmp_log_start(const struct cmp_watch *watch)
{
    static const struct cmp_listener logger = {log_numbers, log_cases, log_bytes};
    is_on = true;
    if (watch)
        cmp_log->watch = *watch;
    cmp_log_clear();
    if (watch && watch->count) {
        bool has_changed = cmp_patch_switch_some(&logger, watch);
        cmp_log->cost = has_changed ? COST_OF_SWITCHING : COST_OF_WATCHING;
    } else {
        cmp_log->cost = COST_OF_SWITCHING + COST_OF_PATCH * cmp_patch_count();
        cmp_patch_switch(&logger);
    }
    return cmp_log;
}

void cmp_log_stop(void)
{
    is_on = false;
    if (!cmp_log->watch.count)
        cmp_log_release();
}

void cmp_log_release(void)
{
    cmp_patch_switch(NULL);
}

void cmp_log_copy(struct cmp_log *to, const struct cmp_log *from)
{
    to->number_count = cmp_log_number_count(from);
    to->text_count = cmp_log_text_count(from);
    memcpy(to->numbers, from->numbers, to->number_count * sizeof *to->numbers);
    memcpy(to->texts, from->texts, to->text_count * sizeof *to->texts);
}

bool cmp_log_is_on(void)
{
    return is_on;
}

void cmp_log_share(struct cmp_log *shared)
{
    cmp_log = shared;
}
