/* Shards are campaigns in sibling folders, each with a digest. */
#ifndef BEDIV_SYNC_SHARDS_H
#define BEDIV_SYNC_SHARDS_H

#include "base/file.h"

#define SHARDS_NONE "none" /* as a name */

/* The error says what a name may be. */
bool shards_check_name(const char *name, struct error *error);

/* The name of this process as one of several tasks of Slurm, on the heap. NULL if it is none. */
char *shards_name_of_task(void);

/* Adds the folders of the shards in a folder, in the order of their names. */
bool shards_list(const char *folder, struct strings *shards, struct error *error);
bool shards_are_in(const char *folder);

#endif
