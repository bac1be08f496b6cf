/* Dense counters for gcc: one for each call of its callback in an object's code. */
#ifndef BEDIV_CALLS_H
#define BEDIV_CALLS_H

#define ENGINE_ENTRY EXPORTED
#include "coverage/hooks/hooks.h"
#include "coverage/object.h"

/* Fills in the map, and returns the number of counters with an address for each. The memory lasts
 * as long as the process. */
size_t calls_number(struct call_map *map, const struct object *object, uintptr_t callback,
                    const uintptr_t **places);

#endif
