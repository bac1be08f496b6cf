/* Chooses a property's folder among those of others: bediv-out/PROPERTY, or under a project's
 * --out.
 *
 * All libFuzzer harnesses have one property's name, and others may too. So the first keeps that
 * folder, and another gets bediv-out/PROPERTY@PROGRAM, with a number if that is taken too. A new
 * folder records no owner yet, so its harness leaves a *claim* in it, for any other that starts
 * meanwhile. */
#ifndef BEDIV_STORE_DEFAULT_FOLDER_H
#define BEDIV_STORE_DEFAULT_FOLDER_H

#include "base/base.h"

struct default_folder {
    char *path;
    bool has_claim;
    bool is_new, has_new_parent; /* they were made for the claim */
};

struct folder_request {
    const char *parent, *property;
    const char *program; /* the harness's absolute path, or NULL for this process */
    bool has_namesake;   /* another harness is known to have a property of that name */
    bool claims;         /* otherwise nothing is written */
    const char *place;   /* of the property; NULL if that is not known */
};

/* It does not fail: who writes in the folder will say why it cannot. */
struct default_folder default_folder_choose(const struct folder_request *request);

/* Removes the claim, and the folders that were made for it if nothing else has come into them. */
void default_folder_release(struct default_folder *folder);

#endif
