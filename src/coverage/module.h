/* The counters of this process. A module is what was instrumented in one way in one ELF object, or
 * what a listing describes. The list is global, as the compilers' callbacks fill it before main and
 * at dlopen. */
#ifndef BEDIV_COVERAGE_MODULE_H
#define BEDIV_COVERAGE_MODULE_H

#include "coverage/checks/checks.h"
#include "coverage/hooks/hooks.h"
#include "coverage/object.h"
#include "shm/capacity.h"

struct module {
    struct object object;
    uint8_t *counters;
    size_t counter_count;
    const uintptr_t *places; /* an address of each counter's code, or NULL if they are unknown */
    size_t place_stride;
    enum { BY_CLANG, BY_CALLS, BY_INCREMENTS, BY_LISTING } kind;
    bool is_examined;
    bool is_remote;                 /* its object is in a whole program, and gives only its path */
    uint64_t identity;              /* unless it is here */
    struct branch_numbers branches; /* its arrays are NULL if each counter is a branch */
};

/* Whether its counters and its code are in an ELF object of this process. */
static inline bool module_is_here(const struct module *module)
{
    return module->kind != BY_LISTING && !module->is_remote;
}

/* Past MODULE_LIMIT it goes on counting modules that were not kept. */
extern _Atomic size_t module_count;

size_t module_stored_count(void);
const struct module *module_get(size_t index);

/* The same, with its branches filled in. The first call may take a pass over the module's code. */
const struct module *module_examine(size_t index);

/* For the hooks. */
counters_adder module_add_counters;
places_adder module_add_places;
increments_adder module_add_increments;
calls_adder module_add_calls;

/* Adds one whose process has examined it, and copies its hits to one counter for each branch. All
 * that it points to must last. */
void module_add_remote(struct module module);

/* Adds the counters that a listing describes. Its path must last. */
void module_add_listed(const char *path, struct view listing, uint8_t *counters);

/* As object_identity_at gives it for the module's file. */
uint64_t module_identity(const struct module *module);

/* Where a branch's code is in that file, or 0. */
uintptr_t module_place(const struct module *module, size_t branch);

/* Frees the memory of its places, which each fork would copy. They are then unknown. */
void module_drop_places(size_t index);

/* Identifies a module's counters, whatever the order of loading. Another build has other keys. */
uint64_t module_key(const struct module *module);

/* Identifies this build: the program, and the instrumented objects that are loaded now. */
uint64_t module_build(void);

/* Gives it to a process that has run no constructor, and so knows of no module. */
void module_assume_build(uint64_t build);

#endif
