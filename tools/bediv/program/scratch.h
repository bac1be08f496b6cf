/* The folder in which a whole program runs. It has copies of the files that the command names by
 * relative paths, and each run finds it as the first did.
 *
 * Everything in it is dated to one moment long past. So one lstat of each item shows that a run has
 * changed nothing, which is the common case. */
#ifndef BEDIV_TOOL_PROGRAM_SCRATCH_H
#define BEDIV_TOOL_PROGRAM_SCRATCH_H

#include "base/file.h"

#include <sys/stat.h>

/* What each such folder is to hold. Parents come before their entries, and the root first. */
struct scratch_plan {
    struct scratch_item {
        char *path; /* from the root */
        mode_t mode;
        struct text contents;
    } * items;
    size_t count, bytes;
    char *working_folder; /* from the root; it is as deep as a path with .. needs */
};

/* `copies` must exist, whereas any of the `arguments` may be no path at all. */
bool scratch_plan(struct scratch_plan *plan, const struct strings *arguments,
                  const struct strings *copies, struct error *error);

struct scratch {
    const struct scratch_plan *plan;
    char *root;
    struct strings paths; /* of the items */
    char *input;          /* in the root, where no run's own file can have its name; or NULL */
    int input_fd;
    ino_t input_inode;
};

struct scratch scratch_at(const struct scratch_plan *plan, const char *root,
                          const char *input_name);
void scratch_free(struct scratch *scratch);

/* Undoes all that a run has done, and then gives the input's file its contents. */
bool scratch_reset(struct scratch *scratch, struct view input, struct error *error);

/* Whether a run has removed or changed the input's file. */
bool scratch_input_is_spoilt(const struct scratch *scratch, struct view input);

/* Removes a file, or a folder with all that is below it, whatever their modes. It follows no link.
 */
bool scratch_remove(const char *path);

#endif
