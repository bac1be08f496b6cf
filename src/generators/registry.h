/* The recipes that this process has loaded. They stay for as long as it lives, and its workers
 * inherit them. Each case names its own, so cases of several can share a corpus. */
#ifndef BEDIV_GENERATORS_REGISTRY_H
#define BEDIV_GENERATORS_REGISTRY_H

#include "base/file.h"
#include "case/choice.h"
#include "generators/spec.h"

enum { REGISTRY_RESERVE = 64 }; /* of a case's budget, which a grammar leaves for damage */

/* These two return NULL after an error. The first takes what a user has typed. A grammar that has
 * moved is looked for under the working folder, and as `current`'s, which may be NULL. */
const struct generator_spec *registry_compose(const char *name, const struct strings *options,
                                              struct error *error);
const struct generator_spec *registry_load(struct view text, const struct generator_spec *current,
                                           struct error *error);

/* How many there are. A worker has only those that were loaded before it started. */
size_t registry_count(void);

/* Draws the name of a recipe, which in a fresh case is the case's own, and then an input from that.
 * Nothing follows its bytes. */
bd_slice registry_generate(bd_case *c);

#endif
