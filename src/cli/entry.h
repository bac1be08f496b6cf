/* From a command line to a command on some properties. bd_main and bd_test are here too. */
#ifndef BEDIV_CLI_ENTRY_H
#define BEDIV_CLI_ENTRY_H

#include "executor/runtime.h"

/* bd_main, for a harness whose one property is the subject that a runtime's flags choose. */
int entry_with_runtime(const struct runtime *runtime, int argc, char **argv);

#endif
