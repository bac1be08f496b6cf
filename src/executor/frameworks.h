/* Makes the assertions of GoogleTest and cmocka fail a case. Left alone, GoogleTest would only note
 * the failure in a worker, where nobody asks, and cmocka would jump out of the case to its own
 * runner. Each has a switch with which it prints the failure and raises a signal instead. */
#ifndef BEDIV_EXECUTOR_FRAMEWORKS_H
#define BEDIV_EXECUTOR_FRAMEWORKS_H

#include "base/view.h"

/* Turns those switches on in this process. */
void frameworks_raise_on_failure(void);

/* Whether a signal handler is a framework's, which must not run in a worker. */
bool frameworks_own_handler(uintptr_t handler);

/* Whether a framework in this program raises that signal for a failed assertion. */
bool frameworks_raise(int signal);

/* The message of the assertion that raised it, in the process's last output, or an empty view. */
struct view frameworks_find_message(int signal, struct view output);

#endif
