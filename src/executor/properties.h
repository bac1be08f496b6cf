/* What this program has declared with BD_PROPERTY and BD_SETUP. Constructors fill the lists, and a
 * libFuzzer harness comes last in each. */
#ifndef BEDIV_EXECUTOR_PROPERTIES_H
#define BEDIV_EXECUTOR_PROPERTIES_H

#include "base/error.h"
#include "bediv.h"

/* In the order of their constructors. */
const bd_impl_property *const *properties_all(size_t *count);

/* Without this, a program that has a property which is no test of a framework warns at its exit. */
void properties_note_use(void);

/* Fails if there is no property, or two have one name. */
bool properties_check(struct error *error);

/* An error lists the properties that there are. */
const bd_impl_property *properties_find(const char *name, struct error *error);

/* Empties the lists, for constructors that are yet to run. */
void properties_forget(void);

/* Runs those that have not run in this process, or in the one that it was forked from, and then
 * what the property needs as a test of a framework. */
void properties_run_setups(const bd_impl_property *property);

#endif
