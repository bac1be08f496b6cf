/* The calls that the compilers put before each comparison. They would double a run's time, so on
 * x86-64 a worker turns each into an instruction that does nothing, and back when it wants them.
 * That is a change of one byte, which another thread sees whole. */
#ifndef BEDIV_COVERAGE_CMP_PATCH_H
#define BEDIV_COVERAGE_CMP_PATCH_H

#define ENGINE_ENTRY EXPORTED
#include "coverage/hooks/hooks.h"

/* Only a worker may call this, as it changes the code by which a build may be known. NULL switches
 * them off. Where the system forbids the change, the calls stay and find no listener. */
void cmp_patch_switch(const struct listener *heard_by);

/* Does the same again, for objects that have been loaded since. */
void cmp_patch_refresh(void);

size_t cmp_patch_count(void);

/* A site's place in its object, which is the same in each process. */
uint32_t cmp_patch_place_of(uintptr_t site);

#endif
