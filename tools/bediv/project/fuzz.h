/* The command `fuzz` on harnesses, whose properties share one budget. */
#ifndef BEDIV_TOOL_PROJECT_FUZZ_H
#define BEDIV_TOOL_PROJECT_FUZZ_H

#include "base/base.h"

/* With --, the command is for a whole program. */
bool project_fuzz_is_meant(int argc, char **argv);
int project_fuzz_main(int argc, char **argv);

#endif
