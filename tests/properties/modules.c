/* The census asks which modules its process has. This copy of it is told of none. */
#include "coverage/module.h"

_Atomic size_t module_count;

const struct module *module_get(size_t index)
{
    (void)index;
    return NULL;
}

uint64_t module_identity(const struct module *module)
{
    return module->size;
}

uintptr_t module_place(const struct module *module, size_t counter)
{
    (void)module;
    return counter;
}

uint64_t module_key(const struct module *module)
{
    return module->size;
}
