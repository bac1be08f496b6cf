/* From a command line to a command on some properties. bd_main and bd_test are here too. */
#ifndef BEDIV_CLI_ENTRY_H
#define BEDIV_CLI_ENTRY_H

#include "executor/executor.h"

/* bd_main, with another executor. That may choose the subject by its own flags. */
int entry_main(const struct executor_type *executor, int argc, char **argv);

/* Before any constructor, with main's arguments. */
EXPORTED void bd_impl_at_start(int argc, char **argv, char **environment);

/* Ends the process. The exit handlers do not run here if a worker has had them. */
_Noreturn void entry_exit(int status);

#endif
