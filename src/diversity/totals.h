/* One worker's exact count for each column. A trace adds one to a thousand of them, so the addition
 * is made on their low bytes alone, a vector at a time, and carried into the rest now and then.
 *
 * The new low bytes are written beside the old, and take effect by one store. So an addition that a
 * dying worker leaves half done has not happened, and can be made again. */
#ifndef BEDIV_DIVERSITY_TOTALS_H
#define BEDIV_DIVERSITY_TOTALS_H

#include "diversity/columns.h"

struct totals {
    _Atomic uint64_t additions; /* its lowest bit picks the low bytes that are current */
    uint64_t carried_at;
    _Alignas(COLUMN_CHUNK) uint8_t low[2][COLUMN_LIMIT];
    _Atomic uint32_t carried[COLUMN_LIMIT]; /* a whole count, of fewer than 256 additions ago */
};

/* Each column whose mark is not 0 gets one more. None is set from `end` on. */
void totals_add(struct totals *totals, const uint8_t *marks, size_t end);

uint32_t totals_get(const struct totals *totals, size_t column);
void totals_set(struct totals *totals, size_t column, uint32_t count);

#endif
