/* From a command line to a command on some properties. */
#ifndef BEDIV_CLI_ENTRY_H
#define BEDIV_CLI_ENTRY_H

#include "cli/takeover.h"
#include "executor/executor.h"

/* bd_main. */
int entry_command_line(int argc, char **argv);

/* The same with another executor. That may choose the subject by its own flags. */
int entry_main(const struct executor_type *executor, int argc, char **argv);

/* bd_test. With `output`, the property is a test of a framework, and what the command prints goes
 * there, unless it passes. */
int entry_test(const char *property, struct text *output);

typedef void constructor(int argc, char **argv, char **environment);

/* Before any constructor, with main's arguments. */
EXPORTED void bd_impl_at_start(int argc, char **argv, char **environment);

/* As a constructor. If the arguments have --bediv, it has the constructors after it run, and does
 * not return. `own_main` is NULL if the program has bediv's. */
EXPORTED void bd_impl_before_main(int argc, char **argv, void (*construct_rest)(int, char **),
                                  main_function *own_main);

#endif
