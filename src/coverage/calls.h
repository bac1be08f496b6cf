/* Finds the instrumented places in gcc's code, for which gcc makes no table. It searches the
 * machine code for calls of the coverage callback, or for the increments that bediv-cc put in their
 * place. Each place then has a counter of its own, with no hashing and no collisions. */
#ifndef BEDIV_COVERAGE_CALLS_H
#define BEDIV_COVERAGE_CALLS_H

#include "coverage/hooks/hooks.h"
#include "coverage/object.h"

/* Fills in the map, and returns the number of counters with an address for each. The memory lasts
 * as long as the process. It returns 0 if it sees no call and none has been made. */
size_t calls_number(struct call_map *map, const struct object *object, uintptr_t callback,
                    const uintptr_t **places);

/* An address for each counter: that of the increment in this code, or 0 if the linker has dropped
 * it. A table in the object itself would keep such dead code alive. */
const uintptr_t *calls_locate_increments(const struct object *code, const uint8_t *counters,
                                         size_t count);

#endif
