/* details.json: what the last session saw of its generator, its rare branches, its comparisons and
 * its changed lines. Only a report needs it, so one that is missing or damaged counts as empty. */
#ifndef BEDIV_STORE_DETAILS_FILE_H
#define BEDIV_STORE_DETAILS_FILE_H

#include "base/error.h"
#include "change/tested_lines.h"
#include "search/search.h"

/* `changes` is NULL if the session has no diff. */
bool details_file_write(const char *folder, uint64_t build, const struct search *search,
                        const struct tested_lines *changes, struct error *error);

/* Returns its JSON, which lies in `text`. It is empty unless it is of that build, or that is 0. */
struct view details_file_read(const char *folder, uint64_t build, struct text *text);

#endif
