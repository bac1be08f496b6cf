/* A run is some characters of one set, as in [a-z]{2,8}. Runs are the leaves of a pattern, and
 * bd_utf8's text is one. This makes, mutates and simplifies their texts. */
#ifndef BEDIV_GENERATORS_REGEX_RUN_H
#define BEDIV_GENERATORS_REGEX_RUN_H

#include "generators/regex/code_set.h"
#include "generators/regex/editor.h"

#define UNBOUNDED SIZE_MAX

struct counts {
    size_t min, max;
};

struct run {
    struct code_set set;
    struct counts length;
};

/* It has the distribution of bd_string's lengths, but is at most `most_extra` above the minimum. */
size_t run_draw_count(struct counts counts, size_t most_extra, struct rng *rng);

/* Appends that many random characters, or the simplest if `rng` is NULL. */
void run_write(const struct run *run, size_t length, struct rng *rng, struct text *out);

/* These take the stretch of the editor's text that is the run. The first makes a result in which it
 * still is one. The second makes offers of the same length, and returns whether one was taken. */
void run_mutate(const struct run *run, struct editor *editor, struct stretch stretch,
                struct rng *rng);
bool run_simplify(const struct run *run, struct editor *editor, struct stretch stretch);

#endif
