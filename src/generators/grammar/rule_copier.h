/* Copies the rules that a child takes unchanged from its parent, by way of the cache
 * (rule_cache.h). */
#ifndef BEDIV_GENERATORS_GRAMMAR_RULE_COPIER_H
#define BEDIV_GENERATORS_GRAMMAR_RULE_COPIER_H

#include "generators/grammar/generator.h"

/* Returns whether it has copied the rule. If it has not, the caller expands the rule and then calls
 * the second, which puts it in the cache. */
bool rule_copier_enter(struct generator *self, struct unchanged_span span);
void rule_copier_leave(struct generator *self);

#endif
