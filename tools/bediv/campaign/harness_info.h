/* What can be learnt of a harness and its options before it is left to run. */
#ifndef BEDIV_TOOL_CAMPAIGN_HARNESS_INFO_H
#define BEDIV_TOOL_CAMPAIGN_HARNESS_INFO_H

#include "cli/options.h"

/* An operand's whole path, on the heap. bediv-jvm needs none, as it is installed beside the tool.
 */
char *harness_locate(const char *harness);

/* Gives the words that its commands start with, its properties, and a hash of its build under `key`
 * as the seed. Of the options that are given, it gets those that choose a runtime's subject. */
bool harness_query(const char *harness, const struct strings *given, struct strings *start,
                   struct strings *properties, uint64_t *key, struct error *error);

/* Has a harness's own parser judge the other options for `fuzz`. Free the result whatever happens;
 * it borrows from `given`. */
bool harness_parse_options(struct options *options, const struct strings *given,
                           struct error *error);

#endif
