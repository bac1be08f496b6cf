/* Reads a loaded object's unwind table for the bounds of its functions, and for the landing pads at
 * which exceptions enter them. Stripping keeps that table. */
#ifndef BEDIV_COVERAGE_CHECKS_UNWIND_TABLE_H
#define BEDIV_COVERAGE_CHECKS_UNWIND_TABLE_H

#include "coverage/object.h"

struct unwind_table {
    const uint8_t *header;
    size_t count; /* of functions; 0 if there is no table that can be read */
};

struct unwind_function {
    uintptr_t start, end;
    const uint8_t *call_sites, *call_sites_end; /* those that are still to be taken */
    uint8_t call_site_encoding;
};

/* Calls from `start` up to `end` that throw go on at the pad, unless that is 0. */
struct call_site {
    uintptr_t start, end, landing_pad;
};

struct unwind_table unwind_table_of(const struct object *object);

/* Functions are in the order of their addresses. A part that gcc has split off is one by itself. */
struct unwind_function unwind_table_function(const struct unwind_table *table, size_t index);

/* Takes a function's call sites in the order of their addresses, until it returns false. */
bool unwind_table_take_call_site(struct unwind_function *function, struct call_site *site);

#endif
