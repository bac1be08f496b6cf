#include "case/debugger.h"

#include "base/msan.h"

#include <signal.h>

static bool is_awaited;

void debugger_await(void)
{
    is_awaited = true;
}

bool debugger_is_awaited(void)
{
    return is_awaited;
}

/* A tracer sees even a signal that is ignored, and one such as strace then does no harm. */
void debugger_stop(void)
{
    if (!is_awaited)
        return;
    MSAN_IN_ENGINE;
    struct sigaction old;
    sigaction(SIGTRAP, &(struct sigaction){.sa_handler = SIG_IGN}, &old);
    raise(SIGTRAP);
    sigaction(SIGTRAP, &old, NULL);
}
