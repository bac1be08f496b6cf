/* The counters of this process. A module is what was instrumented in one way in one ELF object. The
 * list is global, as the compilers' callbacks fill it before main and at dlopen. */
#ifndef BEDIV_MODULE_H
#define BEDIV_MODULE_H

#include "coverage/object.h"

enum { MODULE_LIMIT = 1024 };

struct module {
    struct object object;
    uint8_t *counters;
    size_t size;
    const uintptr_t *places; /* an address of each counter's code, or NULL if they are unknown */
    size_t place_stride;
    enum { BY_CLANG, BY_CALLS, BY_INCREMENTS } kind;
};

/* Past MODULE_LIMIT it goes on counting modules that were not kept. */
extern _Atomic size_t module_count;

const struct module *module_get(size_t index);

/* Names a module's counters whatever the order of loading, and apart from any other build's. */
uint64_t module_key(const struct module *module);

/* Names this build: the program, and the instrumented objects that are loaded now. */
uint64_t module_build(void);

#endif
