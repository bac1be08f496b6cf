/* Finds a file of the user's folder that a program opens unasked, and that a run would lack. For
 * one run, the scratch folder gets an empty file in place of each, and the kernel says which is
 * read. */
#ifndef BEDIV_TOOL_PROGRAM_MISSING_FILES_H
#define BEDIV_TOOL_PROGRAM_MISSING_FILES_H

#include "base/strings.h"

struct missing_files {
    int events;
    struct strings paths; /* from the working folder, by their watches' numbers from 1 */
};

/* `folder` is the one in which the run starts. The next reset of that removes the files. */
struct missing_files missing_files_watch(const char *folder);

/* After the run: the first that it has read, or NULL. */
const char *missing_files_first_read(const struct missing_files *self);

void missing_files_free(struct missing_files *self);

#endif
