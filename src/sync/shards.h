/* Shards are campaigns in sibling folders, each with a digest. */
#ifndef BEDIV_SYNC_SHARDS_H
#define BEDIV_SYNC_SHARDS_H

#include "base/file.h"

#define SHARDS_NONE "none" /* as a name */

/* The error says what a name may be. */
bool shards_check_name(const char *name, struct error *error);

/* The name of this process's shard, on the heap, or NULL if it is none. Unless --shard is given,
 * that is its name as one of several tasks of Slurm. */
char *shards_name_of(const char *given);

/* Adds the folders of the shards in a folder, in the order of their names. */
bool shards_list(const char *folder, struct strings *shards, struct error *error);
bool shards_are_in(const char *folder);

#endif
