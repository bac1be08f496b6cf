/* Chooses a property's folder when there is no --out: bediv-out/PROPERTY.
 *
 * All libFuzzer harnesses have one property's name. So the first keeps that folder, and another
 * gets bediv-out/PROPERTY@PROGRAM, with a number if that is taken too. A new folder records no
 * owner yet, so its harness leaves a *claim* in it, for any other that starts meanwhile. */
#ifndef BEDIV_STORE_DEFAULT_FOLDER_H
#define BEDIV_STORE_DEFAULT_FOLDER_H

#include "base/base.h"

struct default_folder {
    char *path;
    bool has_claim;
    bool is_new, has_new_parent; /* they were made for the claim */
};

/* For the harness at the absolute path `program`, or for this process if that is NULL. Unless it
 * `claims`, this writes nothing. Nor does it fail: who writes in the folder will say why it cannot.
 */
struct default_folder default_folder_choose(const char *property, const char *program, bool claims);

/* Removes the claim, and the folders that were made for it if nothing else has come into them. */
void default_folder_release(struct default_folder *folder);

#endif
