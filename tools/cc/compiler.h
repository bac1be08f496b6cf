/* Asks the real compiler about itself. It is a command: a program, perhaps after a launcher. */
#ifndef BEDIV_CC_COMPILER_H
#define BEDIV_CC_COMPILER_H

#include "base/strings.h"
#include "base/text.h"

/* Whether the file name of any of its words contains this. */
bool compiler_mentions(const struct strings *compiler, const char *part);

/* What it prints for one option, or nothing. */
struct text compiler_ask(const struct strings *compiler, const char *option);

bool compiler_is_clang(const struct strings *compiler);

#endif
