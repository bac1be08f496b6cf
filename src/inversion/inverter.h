/* Searches for the choices from which a property's generator makes a given file.
 *
 * It is a best-first search over runs (attempt.h), like the sequential decoding of a convolutional
 * code. A run's score is how much of the file it has matched, where bytes that any text would match
 * count for little. Its children change one of its decisions and keep the rest, so a value that was
 * drawn long before it is written can be put right without losing what came between. The best
 * run's changes come first, and those nearest its mismatch first among them. Their priority falls
 * only with the logarithm of that distance, so one far back is tried before many near ones are
 * combined.
 *
 * A change that spoils what had matched is not tried again after the same decisions. So most
 * decisions are settled once, and the runs grow with the file's length times the draws' options. */
#ifndef BEDIV_INVERSION_INVERTER_H
#define BEDIV_INVERSION_INVERTER_H

#include "inversion/form.h"

/* The caller frees its choices with choices_clear. */
struct inversion {
    struct choices structure;
    struct choices
        exact;          /* if those hold a grammar's sentence: the ones that make its very bytes */
    bool is_near;       /* the input lacks the file's final line end, or has one more */
    size_t reach;       /* of a search that has failed, in bytes */
    struct error error; /* how far it got, as what follows the file's name; empty for bd_js */
};

/* It gives up after some work with no progress, or after some of the processor's time if the
 * generator is slow. Both shrink with the number of files on which it has failed before. */
bool inverter_run(struct case_runner *runner, const struct input_form *form, struct view file,
                  size_t failures, struct inversion *inversion);

#endif
