/* Judges whether a command may write in the folder that --out names. It may if the folder is new or
 * empty, or if bediv made it, whatever a user has added since. No release marks a folder as its
 * own, so that is told from what the folder holds. */
#ifndef BEDIV_STORE_OUT_FOLDER_H
#define BEDIV_STORE_OUT_FOLDER_H

#include "base/error.h"

struct out_file {
    const char *name;
    const char *marker; /* a text that bediv's own has in its first few lines */
};

/* What one command keeps in its folder. A NULL ends each list. */
struct out_layout {
    const char *owner;            /* for the message, as in "a campaign" */
    const struct out_file *files; /* that it replaces */

    /* Whether the command has had the folder before, so that even damaged files are its own. */
    bool (*is_established)(const char *folder);

    /* Patterns of paths that only bediv makes. Beside one, other files may stay, though none is
     * replaced. A pattern that ends in a slash means an empty folder. */
    const char *const *signs;

    /* Entries that show nothing either way. Their names are patterns, and markers are optional. */
    const struct out_file *allowed;
};

/* Changes nothing. The error names a file that is in the way. */
bool out_folder_check(const char *folder, const struct out_layout *layout, struct error *error);

bool out_folder_has(const char *folder, const struct out_file *file);

#endif
