/* Wrappers for the functions that install a signal handler, to which bediv-cc has the linker send a
 * program's calls. Many programs catch their own crashes, print a line and exit. Under the fork
 * server the crash handler therefore stays in front of theirs. Otherwise these only pass the call
 * on. They are weak, as a test may wrap one for itself. */
#include "executor/crash_handler.h"

#define WRAP(name, type, parameters, arguments)                                   \
    type __real_##name parameters;                                                \
    __attribute__((weak, visibility("protected"))) type __wrap_##name parameters; \
    type __wrap_##name parameters                                                 \
    {                                                                             \
        bool has_stepped_aside = crash_handler_step_aside(number);                \
        type result = __real_##name arguments;                                    \
        if (has_stepped_aside)                                                    \
            crash_handler_step_in(number);                                        \
        return result;                                                            \
    }

WRAP(sigaction, int, (int number, const struct sigaction *action, struct sigaction *old),
     (number, action, old))
WRAP(signal, sighandler_t, (int number, sighandler_t handler), (number, handler))
WRAP(__sysv_signal, sighandler_t, (int number, sighandler_t handler), (number, handler))
