/* What can be learnt of a harness and its options before it is left to run. */
#ifndef BEDIV_INQUIRY_H
#define BEDIV_INQUIRY_H

#include "cli/options.h"

/* Gives its properties, and a hash of its build under `key` as the seed. */
bool inquiry_ask(const char *harness, struct paths *properties, uint64_t *key, struct error *error);

/* Has a harness's own parser judge options for `fuzz`. Free the result whatever happens; it borrows
 * from `given`. */
bool inquiry_parse(struct options *options, const struct paths *given, struct error *error);

#endif
