/* gcc's option -wrapper has it run each stage of a compilation through this program. The compiler
 * proper has its output rewritten on the way, so -S, -pipe and -save-temps need nothing more. */
#ifndef BEDIV_CC_STAGE_H
#define BEDIV_CC_STAGE_H

/* The first argument, before the stage's own command. */
#define STAGE_OPTION "--bediv-stage"

#define GCC_COVERAGE "-fsanitize-coverage=trace-pc,trace-cmp"

/* Runs one stage, and exits with its status or dies of its signal. */
_Noreturn void stage_run(char **command);

#endif
