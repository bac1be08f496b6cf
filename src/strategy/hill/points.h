/* Learns which of the generator's draws are structural. A point identifies a draw by the origin of
 * its span, its kind and its bounds. If changing the value at a point often changes which draws
 * follow, as for a count drawn with bd_int, the point is treated as structural. */
#ifndef BEDIV_STRATEGY_HILL_POINTS_H
#define BEDIV_STRATEGY_HILL_POINTS_H

#include "case/domain.h"

enum { POINT_LIMIT = 1 << 16, ORIGIN_SLOTS = 1 << 14 };

/* A hash table from the origins of spans to small numbers. All workers share it. */
struct origins {
    struct origin_slot {
        _Atomic uint64_t key;
        _Atomic uint32_t number;
    } slots[ORIGIN_SLOTS];
    _Atomic uint32_t count;
    uint64_t by_number[ORIGIN_SLOTS];
};

struct points {
    struct origins *origins;
    struct point_record {
        uint8_t changes, shape_changes;
    } records[POINT_LIMIT];
};

static inline size_t points_home_of(uint64_t origin)
{
    return origin * 0x9e3779b97f4a7c15 / (UINT64_MAX / ORIGIN_SLOTS + 1);
}

uint32_t points_find_origin(struct points *points, uint64_t origin);

/* Origins are numbered in the order in which they are first seen. Their own values may be
 * addresses, which would differ from one campaign to the next. */
static inline uint32_t points_number_origin(struct points *points, uint64_t origin)
{
    const struct origin_slot *slot = &points->origins->slots[points_home_of(origin)];
    uint32_t number = slot->number;
    return LIKELY(slot->key == origin && number) ? number : points_find_origin(points, origin);
}

static inline uint16_t points_id(uint32_t origin, const struct domain *domain)
{
    uint64_t mixed = ((uint64_t)origin << 8 | domain->kind) * 0x9e3779b97f4a7c15 +
                     domain->lo * 0xbf58476d1ce4e5b9 + domain->hi * 0x94d049bb133111eb;
    return (uint16_t)(mixed >> 48);
}

/* The first records that a value at the point was changed. The second records that the child then
 * departed from its parent's shape. */
void points_note_change(struct points *points, uint16_t point);
void points_note_shape_change(struct points *points, uint16_t point);

/* It has no jumps, as the point is picked at random. */
static inline bool points_is_structural(const struct points *points, uint16_t point,
                                        enum choice_kind kind)
{
    enum { MIN_CHANGES = 4, ONE_SHAPE_CHANGE_IN = 4 };
    const struct point_record *record = &points->records[point];
    return (int)choice_is_structural(kind) |
           ((record->changes >= MIN_CHANGES) &
            (ONE_SHAPE_CHANGE_IN * record->shape_changes > record->changes));
}

#endif
