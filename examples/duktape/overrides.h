/* Duktape's settings for fuzzing: a limit on steps, and clocks that stand still. */
#include "engine.h"

#define DUK_USE_INTERRUPT_COUNTER
#define DUK_USE_EXEC_TIMEOUT_CHECK(udata) engine_is_out_of_steps(udata)

#undef DUK_USE_DATE_GET_NOW
#define DUK_USE_DATE_GET_NOW(context) 1e12
#undef DUK_USE_GET_MONOTONIC_TIME
#define DUK_USE_GET_MONOTONIC_TIME(context) 0.0
