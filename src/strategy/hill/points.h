/* Names the places in a generator. A span's origin gets a small number. A *point* identifies a draw
 * by the origin of its span, its kind and its bounds. */
#ifndef BEDIV_STRATEGY_HILL_POINTS_H
#define BEDIV_STRATEGY_HILL_POINTS_H

#include "case/domain.h"

enum { ORIGIN_SLOTS = 1 << 14 };

/* A hash table from the origins of spans to small numbers. All workers share it. */
struct origins {
    struct origin_slot {
        _Atomic uint64_t key;
        _Atomic uint32_t number;
    } slots[ORIGIN_SLOTS];
    _Atomic uint32_t count;
    uint64_t by_number[ORIGIN_SLOTS];
};

static inline size_t points_home_of(uint64_t origin)
{
    return origin * 0x9e3779b97f4a7c15 / (UINT64_MAX / ORIGIN_SLOTS + 1);
}

uint32_t points_find_origin(struct origins *origins, uint64_t origin);

/* Origins are numbered in the order in which they are first seen. Their own values may be
 * addresses, which would differ from one campaign to the next. */
static inline uint32_t points_number_origin(struct origins *origins, uint64_t origin)
{
    const struct origin_slot *slot = &origins->slots[points_home_of(origin)];
    uint32_t number = slot->number;
    return LIKELY(slot->key == origin && number) ? number : points_find_origin(origins, origin);
}

static inline uint16_t points_id(uint32_t origin, const struct domain *domain)
{
    uint64_t mixed = ((uint64_t)origin << 8 | domain->kind) * 0x9e3779b97f4a7c15 +
                     domain->lo * 0xbf58476d1ce4e5b9 + domain->hi * 0x94d049bb133111eb;
    return (uint16_t)(mixed >> 48);
}

#endif
