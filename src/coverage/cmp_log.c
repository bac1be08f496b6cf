#include "coverage/cmp_log.h"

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
    SITE_SLOTS = 1 << 13,
    PAIR_BITS = 1 << 17,
    HEAP_MARGIN = 4 << 20,
    COST_OF_PATCH = 8, /* to switch one call on and off */
    COST_OF_SWITCHING = 20000,
    COST_OF_CALL = 2,
};

extern const char intercepts_anchor;
LINK_WITH(intercepts_anchor);

static struct cmp_log own_log, *cmp_log = &own_log;
static bool is_on;
static uint32_t spent_at[SITE_SLOTS];
static uint8_t seen[PAIR_BITS / 8];
static uintptr_t heap_start, heap_size;

__attribute__((constructor(101))) static void find_heap(void)
{
    heap_start = (uintptr_t)sbrk(0) - HEAP_MARGIN;
}

static uint32_t *spent_by(uint32_t site)
{
    return &spent_at[(site * 0x9e3779b1U >> 16) % SITE_SLOTS];
}

static bool mark_if_new(uint64_t hash)
{
    uint8_t bit = (uint8_t)(1 << hash % 8);
    bool is_new = !(seen[hash % PAIR_BITS / 8] & bit);
    seen[hash % PAIR_BITS / 8] |= bit;
    return is_new;
}

/* Addresses are not logged: they differ between processes, so a seed would no longer give one
 * campaign. Only a program that is not position-independent has its heap among the low numbers. */
static bool may_be_address(uint64_t number)
{
    return (number >> 40 && !(number >> 47)) || number - heap_start < heap_size;
}

static bool may_compare_address(unsigned width, uint64_t a, uint64_t b, bool is_a_constant)
{
    enum { NEAR_NULL = 4096 };
    return width == sizeof(void *) && (!is_a_constant || a + NEAR_NULL < 2 * (uint64_t)NEAR_NULL) &&
           (may_be_address(a) || may_be_address(b));
}

static bool add_pair(struct number_pair pair)
{
    if (pair.a == pair.b ||
        !mark_if_new(rng_mix(rng_mix(pair.a + ((uint64_t)pair.site << 32)) + pair.b)))
        return false;
    size_t index = cmp_log->number_count++;
    if (index < CMP_LOG_NUMBERS)
        cmp_log->numbers[index] = pair;
    return true;
}

void cmp_log_numbers(uint32_t site, unsigned width, uint64_t a, uint64_t b, bool is_a_constant)
{
    if (!may_compare_address(width, a, b, is_a_constant) &&
        add_pair((struct number_pair){a, b, site, (uint8_t)width, is_a_constant}))
        *spent_by(site) += PRICE_OF_PAIR;
}

/* gcc sign-extends the cases. */
void cmp_log_cases(uint32_t site, unsigned width, uint64_t value, const uint64_t *cases,
                   size_t count)
{
    uint64_t mask = UINT64_MAX >> (64 - 8 * width);
    if (!count || may_compare_address(width, cases[0], value, true) ||
        !mark_if_new(rng_mix(value + ((uint64_t)site << 32))))
        return;
    *spent_by(site) += (uint32_t)(PRICE_OF_PAIR * MIN(count, PAIRS_PER_SWITCH));
    for (size_t i = 0; i < count; i++)
        add_pair((struct number_pair){cases[i] & mask, value & mask, site, (uint8_t)width, true});
}

bool cmp_log_admits(uintptr_t address, uint32_t *site)
{
    *site = cmp_patch_place_of(address);
    cmp_log->cost += COST_OF_CALL;
    if (!is_on || *spent_by(*site) >= ALLOWANCE)
        return false;
    *spent_by(*site) += PRICE_OF_VISIT;
    return true;
}

static void log_numbers(uintptr_t address, unsigned width, uint64_t a, uint64_t b,
                        bool is_a_constant)
{
    uint32_t site = 0;
    if (cmp_log_admits(address, &site))
        cmp_log_numbers(site, width, a, b, is_a_constant);
}

static void log_cases(uintptr_t address, unsigned width, uint64_t value, const uint64_t *cases,
                      size_t count)
{
    uint32_t site = 0;
    if (cmp_log_admits(address, &site))
        cmp_log_cases(site, width, value, cases, count);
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
    uint32_t site = 0;
    if (object_is_engine_code(address) || !cmp_log_admits(address, &site))
        return;
    /* A table of keywords is many comparisons at one site, so only a few count against it. */
    *spent_by(site) -= PRICE_OF_VISIT;
    struct text_pair pair = {site};
    pair.sizes[0] = copy(pair.bytes[0], a, max_size, are_strings);
    pair.sizes[1] = copy(pair.bytes[1], b, max_size, are_strings);
    uint64_t first = hash_bytes(pair.bytes[0], pair.sizes[0], pair.site);
    uint64_t second = hash_bytes(pair.bytes[1], pair.sizes[1], pair.site);
    if (first == second || !mark_if_new(rng_mix(first) + second))
        return;
    if (second % 8 == 0)
        *spent_by(site) += PRICE_OF_PAIR;
    size_t index = cmp_log->text_count++;
    if (index < CMP_LOG_TEXTS)
        cmp_log->texts[index] = pair;
}

void cmp_log_clear(void)
{
    if (!is_on)
        return;
    cmp_log->number_count = cmp_log->text_count = 0;
    memset(spent_at, 0, sizeof spent_at);
    memset(seen, 0, sizeof seen);
    heap_size = (uintptr_t)sbrk(0) + HEAP_MARGIN - heap_start;
}

const struct cmp_log *cmp_log_start(void)
{
    static const struct cmp_listener logger = {log_numbers, log_cases, log_bytes};
    is_on = true;
    cmp_log_clear();
    cmp_log->cost = COST_OF_SWITCHING + COST_OF_PATCH * cmp_patch_count();
    cmp_patch_switch(&logger);
    return cmp_log;
}

void cmp_log_stop(void)
{
    cmp_patch_switch(NULL);
    is_on = false;
}

bool cmp_log_is_on(void)
{
    return is_on;
}

void cmp_log_share(struct cmp_log *shared)
{
    cmp_log = shared;
}
