/* One worker's exact count for each column. A trace adds one to perhaps thousands of them, so only
 * their low bytes are incremented, a vector at a time. The whole counts are brought up to date at
 * least once in 255 additions. So a count is less than 256 above its stored value, and its low byte
 * gives the difference.
 *
 * The new low bytes are written beside the old, and take effect by one store. So if a worker dies
 * halfway through an addition, the addition has not happened, and can be made again. */
#ifndef BEDIV_DIVERSITY_TOTALS_H
#define BEDIV_DIVERSITY_TOTALS_H

#include "diversity/columns.h"

struct totals {
    _Atomic uint64_t additions; /* its lowest bit picks the low bytes that are current */
    uint64_t carried_at;
    _Alignas(COLUMN_CHUNK) uint8_t low[2][COLUMN_LIMIT];
    _Atomic uint32_t carried[COLUMN_LIMIT]; /* a whole count, of fewer than 256 additions ago */
};

/* Adds one to each column whose mark is not 0. No mark may be set from `end` on. */
void totals_add(struct totals *totals, const uint8_t *marks, size_t end);

uint32_t totals_get(const struct totals *totals, size_t column);
void totals_set(struct totals *totals, size_t column, uint32_t count);

#endif
