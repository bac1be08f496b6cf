/* The generator specs that this process has loaded, with their grammars. They last as long as the
 * process, and its workers inherit them. Each case names its spec in its first choice, so cases
 * from several generators can share a corpus. */
#ifndef BEDIV_GENERATORS_REGISTRY_H
#define BEDIV_GENERATORS_REGISTRY_H

#include "base/file.h"
#include "case/choice.h"
#include "generators/parsers.h"
#include "generators/spec.h"

/* The part of --max-choices that a grammar leaves for damage_draw, or for a property's later
 * draws. */
static inline size_t registry_reserve(size_t max_choices)
{
    return MIN(max_choices / 4, 64);
}

/* These load a spec, or find it if it is loaded, and return NULL after an error. The first takes
 * --generator and its options as a user typed them, and the second the text of a GENERATOR choice.
 * If the grammar that a case names has moved, it is looked for as the grammar of `current`, which
 * may be NULL, and under the working folder. */
const struct generator_spec *registry_compose(const char *name, const struct strings *options,
                                              struct error *error);
const struct generator_spec *registry_load(struct view text, const struct generator_spec *current,
                                           struct error *error);

/* How many specs there are. A worker has only those that were loaded before it started. */
size_t registry_count(void);

/* Turns a text into the choices that follow a generator's name. If that has no parser, it fails and
 * leaves the error as it is. */
bool registry_parse(const struct generator_spec *spec, struct view text,
                    struct parse_result *result);

/* The same for all the choices of registry_generate. */
bool registry_parse_input(const struct generator_spec *spec, struct view text,
                          struct parse_result *result);

/* Draws a spec, which in a fresh case is `c->spec`, and then an input from its generator. No NUL
 * follows the input, so that AddressSanitizer sees a read past its end. */
bd_slice registry_generate(bd_case *c);

#endif
