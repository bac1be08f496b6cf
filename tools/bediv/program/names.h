/* What a whole program's property and default folder are called. Both are on the heap. */
#ifndef BEDIV_TOOL_PROGRAM_NAMES_H
#define BEDIV_TOOL_PROGRAM_NAMES_H

#include "base/strings.h"

/* `saved` may be a case or a campaign's folder, whose name then holds for any build; or NULL. */
char *program_property_name(const char *executable, const char *saved);

char *program_folder_name(const char *property, const struct strings *command);

#endif
