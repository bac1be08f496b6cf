/* The executor of a whole program, which has its own main. Each worker starts the program once, and
 * has its fork server make a run for each case. */
#ifndef BEDIV_TOOL_PROGRAM_EXECUTOR_H
#define BEDIV_TOOL_PROGRAM_EXECUTOR_H

#include "base/base.h"

/* Whether the tool's command line is for this. */
bool program_is_meant(int argc, char **argv);

/* Takes a harness's commands and options, and then -- and the program's command. */
int program_main(int argc, char **argv);

#endif
