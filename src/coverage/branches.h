/* The campaign's branches: one number for each branch of each module that any worker has loaded,
 * and which of them are noisy. Numbers depend on the order of loading; names and hashes do not. */
#ifndef BEDIV_COVERAGE_BRANCHES_H
#define BEDIV_COVERAGE_BRANCHES_H

#include "coverage/module.h"
#include "coverage/trace.h"
#include "shm/append_log.h"

#include <limits.h>

/* One module's branches. */
struct branch_range {
    uint64_t key;
    uint64_t identity;     /* of its object */
    uint32_t first, count; /* `first` starts a block of the scan */
    bool is_loaded;        /* in this session; otherwise only a counts file has named it */
    char path[PATH_MAX];   /* empty for the program itself */
    uint32_t places[];     /* for each branch, its address in that file, or 0 */
};

struct branches {
    struct append_log ranges;
    struct branches_header *header;
    uint64_t *noise; /* a bit for each branch */
};

struct branches branches_create(struct shared *shared);

/* The module's range, which is made if it is new. NULL if the limit has been passed. */
const struct branch_range *branches_add(const struct branches *branches,
                                        const struct module *module);

/* The same for a module that an earlier session had, and that may be loaded later. */
struct branch_range *branches_reserve(const struct branches *branches, uint64_t key, size_t count,
                                      const char *path);

/* NULL if no module has that key. */
struct branch_range *branches_find(const struct branches *branches, uint64_t key);
bool branches_overflowed(const struct branches *branches);

/* Every branch's number is below this. */
size_t branches_end(const struct branches *branches);

/* How many branches the modules have. */
size_t branches_total(const struct branches *branches);

/* Steps through the ranges from a cursor of 0, and skips any that are damaged or repeated. */
const struct branch_range *branches_next(const struct branches *branches, size_t *cursor);

void branches_mark_noisy(const struct branches *branches, uint32_t branch);
bool branches_is_noisy(const struct branches *branches, uint32_t branch);
size_t branches_count_noisy(const struct branches *branches);

#endif
