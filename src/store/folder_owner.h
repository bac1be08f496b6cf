/* Says which program a campaign's folder belongs to, from what the folder records, and whether
 * that is the same harness as another. */
#ifndef BEDIV_STORE_FOLDER_OWNER_H
#define BEDIV_STORE_FOLDER_OWNER_H

#include "base/view.h"

/* The paths are absolute, and on the heap. The zero value is nobody. */
struct folder_owner {
    char *program;
    char *working_folder; /* empty if it is not known */
    uint64_t build;       /* 0 if it is not known */
    uint64_t source;      /* as folder_owner_source_of gives it, or 0 */
};

/* A hash of the file's name in a property's place, or 0 if that is NULL or empty. */
uint64_t folder_owner_source_of(const char *place);

/* Looks in stats.json, then in the shards', and then in the findings' reports. */
struct folder_owner folder_owner_read(const char *folder);
void folder_owner_free(struct folder_owner *owner);

/* As the member `harness` of stats.json. */
struct folder_owner folder_owner_parse(struct view json);
void folder_owner_format(const struct folder_owner *owner, struct text *out);

/* Why a recorded owner is taken for a harness, from the weakest reason to the strongest. */
enum owner_match {
    OWNER_OTHER,
    OWNER_PROGRAM_MOVED,
    OWNER_PROJECT_MOVED, /* or copied */
    OWNER_SAME_FILE,
};

enum owner_match folder_owner_match(const struct folder_owner *recorded,
                                    const struct folder_owner *harness);

#endif
