/* Several campaigns as one, in memory. */
#ifndef BEDIV_WHOLE_H
#define BEDIV_WHOLE_H

#include "diversity/pooling.h"
#include "merge/parts.h"
#include "result.h"

struct whole {
    struct parts parts;
    size_t counted; /* of the parts */
    struct pooling pooling;
    struct stats stats;       /* but for `corpus` */
    struct findings findings; /* each has the folder that tells the most */
    struct text census;       /* as a file */
};

/* The arguments are as for parts_load. The whole must stay where it is; free it whatever the
 * result. */
bool whole_make(struct whole *whole, const struct paths *folders, const char *target,
                struct error *error);
void whole_free(struct whole *whole);

void whole_format_stats(const struct whole *whole, struct text *out);

/* As if it had been loaded from `folder`. It borrows from the whole. */
bool whole_to_result(const struct whole *whole, const char *folder, struct result *result,
                     struct error *error);

#endif
