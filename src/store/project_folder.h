/* A project's folder, which holds a campaign's folder for each property. */
#ifndef BEDIV_STORE_PROJECT_FOLDER_H
#define BEDIV_STORE_PROJECT_FOLDER_H

#include "store/workdir.h"

/* Whether it is one property's: a campaign's, a test's, or one that has shards in it. */
bool project_folder_is_of_property(const char *folder);

/* Adds the properties' folders in it, by name. One that is itself a property's has none. */
void project_folder_list(const char *folder, struct strings *folders);

/* As out_folder_check. */
bool project_folder_check(const char *folder, struct error *error);

#endif
