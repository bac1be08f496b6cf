/* A whole program's command, as a subject's words have it: after the executor's flags and a --.
 * In it, each @@ stands for the input's file. With none, the input is the standard input. */
#ifndef BEDIV_EXECUTOR_PROGRAM_COMMAND_H
#define BEDIV_EXECUTOR_PROGRAM_COMMAND_H

#include "base/strings.h"
#include "base/view.h"

/* The program and its arguments, which it borrows. Empty for any other kind of subject. */
struct strings program_command_of(const struct strings *subject);

bool program_command_names_input(const struct strings *command);

/* What follows an @@ as a file name's ending, as in @@.tar.gz. The input's file must have it too.
 */
struct view program_command_suffix(const struct strings *command);

/* Its words, with `input` for each @@. */
struct strings program_command_expand(const struct strings *command, const char *input);

/* The same as a line for a shell. */
void program_command_format(const struct strings *command, const char *input, struct text *out);

#endif
