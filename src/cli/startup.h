/* How the program was started, as it was before any constructor. Its main may change all this. */
#ifndef BEDIV_CLI_STARTUP_H
#define BEDIV_CLI_STARTUP_H

#include "base/strings.h"

#define STARTUP_SEPARATOR "--bediv"

void startup_note(int argc, char **argv);

/* NULL if bediv is in a shared object, and so has not seen the start. */
const char *startup_folder(void);

const struct strings *startup_arguments(void);

/* Where --bediv is among the arguments, or 0. */
int startup_find_separator(int argc, char *const *argv);

/* The words that go between the program's path and a command of bediv's. With a test of GoogleTest,
 * they choose that one, or any if it is empty, in place of the options that GoogleTest was given.
 */
struct strings startup_prefix(const char *test);

/* The path as it was meant at the start, on the heap, or NULL if it needs no change. */
char *startup_resolve(const char *path);

#endif
