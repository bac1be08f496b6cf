/* The ways in which the user's program, the *host*, comes to a command: by its calls of bediv, and
 * through the hooks at its start. */
#ifndef BEDIV_CLI_HOST_H
#define BEDIV_CLI_HOST_H

#include "base/text.h"
#include "cli/takeover.h"

/* bd_main. */
int host_command_line(int argc, char **argv);

/* bd_test. With `output`, the property is a test of a framework, and what the command prints goes
 * there, unless it passes. */
int host_test(const char *property, struct text *output);

typedef void constructor(int argc, char **argv, char **environment);

/* Before any constructor, with main's arguments. */
EXPORTED void bd_impl_at_start(int argc, char **argv, char **environment);

/* As a constructor. If the arguments have --bediv, it has the constructors after it run, and does
 * not return. `own_main` is NULL if the program has bediv's. */
EXPORTED void bd_impl_before_main(int argc, char **argv, void (*construct_rest)(int, char **),
                                  main_function *own_main);

#endif
