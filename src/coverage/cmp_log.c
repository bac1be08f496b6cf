#include "coverage/cmp_log.h"

#include "base/hash.h"
#include "base/rng.h"
#include "coverage/cmp_patch.h"

#include <string.h>

enum {
    PAIRS_PER_SITE = 16,
    CASES_PER_SWITCH = 256,
    SITE_SLOTS = 1 << 13,
    PAIR_BITS = 1 << 17,
    COST_OF_PATCH = 8, /* to switch one call on and off */
    COST_OF_SWITCHING = 20000,
    COST_OF_CALL = 2,
};

extern const char intercepts_anchor;
LINK_WITH(intercepts_anchor);

static struct cmp_log own_log, *cmp_log = &own_log;
static bool is_on;
static uint8_t pairs_at[SITE_SLOTS];
static uint8_t seen[PAIR_BITS / 8];

static uint8_t *site_count_if_room(uint32_t site)
{
    uint8_t *count = &pairs_at[(site * 0x9e3779b1U >> 16) % SITE_SLOTS];
    cmp_log->cost += COST_OF_CALL;
    return *count < PAIRS_PER_SITE ? count : NULL;
}

static bool mark_if_new(uint64_t hash)
{
    uint8_t bit = (uint8_t)(1 << hash % 8);
    bool is_new = !(seen[hash % PAIR_BITS / 8] & bit);
    seen[hash % PAIR_BITS / 8] |= bit;
    return is_new;
}

/* Addresses are not logged: they differ between processes, so a seed would no longer give one
 * campaign. */
static bool may_be_address(uint64_t number)
{
    return number >> 40 && !(number >> 47);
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

static void log_numbers(uintptr_t address, unsigned width, uint64_t a, uint64_t b,
                        bool is_a_constant)
{
    uint32_t site = cmp_patch_place_of(address);
    uint8_t *count = site_count_if_room(site);
    if (count && (is_a_constant || !(may_be_address(a) || may_be_address(b))) &&
        add_pair((struct number_pair){a, b, site, (uint8_t)width, is_a_constant}))
        ++*count;
}

/* `cases` holds their number and their width in bits, and then their values. gcc sign-extends
 * those. */
static void log_switch(uintptr_t address, uint64_t value, const uint64_t *cases)
{
    uint32_t site = cmp_patch_place_of(address);
    uint8_t *count = site_count_if_room(site);
    uint64_t mask = cases[1] && cases[1] < 64 ? (UINT64_C(1) << cases[1]) - 1 : UINT64_MAX;
    if (!count || !mark_if_new(rng_mix(value + ((uint64_t)site << 32))))
        return;
    *count += PAIRS_PER_SITE / 2;
    for (size_t i = 0; i < MIN(cases[0], CASES_PER_SWITCH); i++)
        add_pair((struct number_pair){cases[2 + i] & mask, value & mask, site,
                                      (uint8_t)MAX(cases[1] / 8, 1), true});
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
    struct text_pair pair = {cmp_patch_place_of(address)};
    uint8_t *count = site_count_if_room(pair.site);
    if (!count)
        return;
    pair.sizes[0] = copy(pair.bytes[0], a, max_size, are_strings);
    pair.sizes[1] = copy(pair.bytes[1], b, max_size, are_strings);
    uint64_t first = hash_bytes(pair.bytes[0], pair.sizes[0], pair.site);
    uint64_t second = hash_bytes(pair.bytes[1], pair.sizes[1], pair.site);
    if (first == second || !mark_if_new(rng_mix(first) + second))
        return;
    /* A table of keywords is many comparisons at one site, so only a few count against it. */
    if (second % 8 == 0)
        ++*count;
    size_t index = cmp_log->text_count++;
    if (index < CMP_LOG_TEXTS)
        cmp_log->texts[index] = pair;
}

void cmp_log_clear(void)
{
    if (!is_on)
        return;
    cmp_log->number_count = cmp_log->text_count = 0;
    memset(pairs_at, 0, sizeof pairs_at);
    memset(seen, 0, sizeof seen);
}

const struct cmp_log *cmp_log_start(void)
{
    static const struct cmp_listener logger = {log_numbers, log_switch, log_bytes};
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
