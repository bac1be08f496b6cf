/* What `hill` has learnt of the generator. A point is a kind of draw in a kind of span, and is
 * structural if a change there tends to alter which choices follow, whatever the generator called
 * it. */
#ifndef BEDIV_STRATEGY_HILL_POINTS_H
#define BEDIV_STRATEGY_HILL_POINTS_H

#include "case/domain.h"

enum { POINT_LIMIT = 1 << 16, ORIGIN_SLOTS = 1 << 14 };

/* Common to all workers. */
struct origins {
    struct origin_slot {
        _Atomic uint64_t key;
        _Atomic uint32_t number;
    } slots[ORIGIN_SLOTS];
    _Atomic uint32_t count;
};

struct points {
    struct origins *origins;
    struct point_record {
        uint8_t changes, reshapings;
    } records[POINT_LIMIT];
};

/* Origins are numbered as they come, since their values may be addresses. */
uint32_t points_number_origin(struct points *points, uint64_t origin);

static inline uint16_t points_name(uint32_t origin, const struct domain *domain)
{
    uint64_t mixed = ((uint64_t)origin << 8 | domain->kind) * 0x9e3779b97f4a7c15 +
                     domain->lo * 0xbf58476d1ce4e5b9 + domain->hi * 0x94d049bb133111eb;
    return (uint16_t)(mixed >> 48);
}

/* A choice there has been changed; and, after that, the case has left its parent's shape. */
void points_note_change(struct points *points, uint16_t point);
void points_note_reshaping(struct points *points, uint16_t point);

bool points_is_structural(const struct points *points, uint16_t point, enum choice_kind kind);

#endif
