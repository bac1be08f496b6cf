#include "strategy/hill/points.h"

#include "base/rng.h"

#include <stdatomic.h>

enum { CHANGES_TO_JUDGE = 4, ONE_RESHAPING_IN = 4 };

/* A generator that labels its spans with data can fill the table. Such labels are no addresses. */
uint32_t points_number_origin(struct points *points, uint64_t origin)
{
    struct origins *origins = points->origins;
    uint64_t key = origin ? origin : UINT64_MAX;
    for (uint64_t at = rng_mix(origin);; at++) {
        struct origin_slot *slot = &origins->slots[at % ORIGIN_SLOTS];
        uint64_t held = slot->key;
        if (!held && origins->count >= ORIGIN_SLOTS / 2)
            return (uint32_t)rng_mix(origin) | ORIGIN_SLOTS;
        if (!held && atomic_compare_exchange_strong(&slot->key, &held, key))
            held = key;
        if (held == key && !slot->number)
            atomic_compare_exchange_strong(&slot->number, &(uint32_t){0}, ++origins->count);
        if (held == key)
            return slot->number;
    }
}

void points_note_change(struct points *points, uint16_t point)
{
    struct point_record *record = &points->records[point];
    if (record->changes == UINT8_MAX)
        *record = (struct point_record){record->changes / 2, record->reshapings / 2};
    record->changes++;
}

void points_note_reshaping(struct points *points, uint16_t point)
{
    struct point_record *record = &points->records[point];
    if (record->reshapings < record->changes)
        record->reshapings++;
}

bool points_is_structural(const struct points *points, uint16_t point, enum choice_kind kind)
{
    const struct point_record *record = &points->records[point];
    return choice_is_structural(kind) || (record->changes >= CHANGES_TO_JUDGE &&
                                          ONE_RESHAPING_IN * record->reshapings > record->changes);
}
