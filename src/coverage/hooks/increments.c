/* Registers the counters that bediv-cc has put into gcc's code. Each program and shared object has
 * its own section of them, whose ends the linker names. */
#include "coverage/hooks/hooks.h"

#define LINKER_DEFINED(name) __asm__(name) __attribute__((weak))
extern uint8_t first_counter[] LINKER_DEFINED("__start_" INCREMENT_SECTION);
extern uint8_t end_of_counters[] LINKER_DEFINED("__stop_" INCREMENT_SECTION);
__asm__(".hidden __start_" INCREMENT_SECTION "\n.hidden __stop_" INCREMENT_SECTION);

/* gcc takes the priority only from the first declaration. */
__attribute__((visibility("hidden"), constructor(101))) void
register_with_engine(void) __asm__(INCREMENT_HOOKS);

void register_with_engine(void)
{
    REGISTER(add_increments, first_counter, end_of_counters, (uintptr_t)register_with_engine);
}
