/* PROGRAM --bediv ARGUMENTS: a command of bediv's, in a program that has its own main.
 *
 * A property may need what main or a fixture sets up, and would fail for no fault of its own
 * without that. So main runs as ever, without those arguments and with its output held back, and
 * the command takes over at the program's own call of bediv for that property. If there is no such
 * call, the command runs before main. */
#ifndef BEDIV_CLI_TAKEOVER_H
#define BEDIV_CLI_TAKEOVER_H

#include "cli/relaunch.h"

typedef int main_function(int argc, char **argv, char **environment);

/* After the last constructor. `separator` is the index of --bediv. */
_Noreturn void takeover_start(int argc, char **argv, int separator, main_function *own_main,
                              int (*run)(struct entry_call call));

/* Whether the program is on its way to such a call. The second is for each call that it makes, with
 * NULL for one on all properties. It gives what the call is to return, if it returns at all. */
bool takeover_is_active(void);
int takeover_at_call(const char *property);

#endif
