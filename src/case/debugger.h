/* Stops a debugger at a failure that raises no signal, while its stack is still there. */
#ifndef BEDIV_CASE_DEBUGGER_H
#define BEDIV_CASE_DEBUGGER_H

#include "base/base.h"

/* A command that runs cases in its own process calls this, if that process is traced. */
void debugger_await(void);
bool debugger_is_awaited(void);

/* Does nothing unless one is awaited. The program can go on from here. */
void debugger_stop(void);

#endif
