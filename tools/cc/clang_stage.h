/* Has clang's assembly rewritten. clang is told to use an outside assembler, and finds bediv's
 * first. That one rewrites the assembly, and has the same clang assemble it. */
#ifndef BEDIV_CC_CLANG_STAGE_H
#define BEDIV_CC_CLANG_STAGE_H

#include "base/strings.h"
#include "command_line.h"

/* The first argument of bediv-cc as CMake's launcher, before the compiler's whole command. */
#define LAUNCH_OPTION "--bediv-launch"

/* Gives the assembler a word of the compiler's command. */
#define COMPILER_OPTION "--bediv-compiler="

#define CLANG_TRACE_CMP "-fsanitize-coverage-trace-cmp"

/* Whether the command compiles only C and C++, to machine code whose assembly can be rewritten. */
bool clang_stage_applies(const struct strings *compiler, const struct command_line *line,
                         const char *prefix);

/* These take the place of CLANG_TRACE_CMP. */
void clang_stage_add_flags(struct strings *command, const struct strings *compiler,
                           const char *prefix);

#endif
