/* Tells bediv's own code from the subject's. */
#ifndef BEDIV_BASE_ENGINE_CODE_H
#define BEDIV_BASE_ENGINE_CODE_H

#include "base/base.h"

/* The build gives the library's code a section of its own, and the linker marks its ends. */
extern const char __start_bediv_text[] __attribute__((weak));
extern const char __stop_bediv_text[] __attribute__((weak));

static inline bool is_engine_code(uintptr_t address)
{
    return address >= (uintptr_t)__start_bediv_text && address < (uintptr_t)__stop_bediv_text;
}

#endif
