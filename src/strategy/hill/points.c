#include "strategy/hill/points.h"

#include <stdatomic.h>

/* Only a generator that labels its spans with data can fill the table. Such labels are not
 * addresses, so their hashes serve as numbers. */
uint32_t points_find_origin(struct origins *origins, uint64_t origin)
{
    uint64_t key = origin ? origin : UINT64_MAX;
    for (uint64_t step = 0; step < ORIGIN_SLOTS; step++) {
        struct origin_slot *slot = &origins->slots[(points_home_of(origin) + step) % ORIGIN_SLOTS];
        uint64_t stored = slot->key;
        if (!stored && origins->count >= ORIGIN_SLOTS / 2)
            break;
        if (!stored && atomic_compare_exchange_strong(&slot->key, &stored, key))
            stored = key;
        if (stored == key && !slot->number) {
            uint32_t number = ++origins->count % ORIGIN_SLOTS;
            origins->by_number[number] = origin;
            atomic_compare_exchange_strong(&slot->number, &(uint32_t){0}, number);
        }
        if (stored == key)
            return slot->number;
    }
    return (uint32_t)rng_mix(origin) | ORIGIN_SLOTS;
}
