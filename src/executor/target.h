/* A libFuzzer harness or a runtime's subject as a property: its input comes from --generator. */
#ifndef BEDIV_EXECUTOR_TARGET_H
#define BEDIV_EXECUTOR_TARGET_H

#include "case/casefile.h"
#include "executor/settings.h"

extern bd_impl_property target_property;

/* Makes a runtime's subject the target. The name must last. */
void target_adopt(const struct runtime *its_runtime, const char *name);

bool target_exists(void);

/* The arguments that LLVMFuzzerInitialize gets, which must last; and later those that it has left.
 */
void target_set_arguments(int argc, char **argv);
char **target_arguments(int *argc);

bool target_has_initializer(void);
void target_initialize(void);

/* What a worker does before its first case, for a message. */
const char *target_setup_name(void);

/* The harness's own, if the settings call for it. Otherwise NULL. */
const struct custom_mutator *target_mutator(const struct settings *settings);

/* Loads the generator that a saved case names, and returns it. That is `current` for a case that
 * names none, and NULL after an error. */
const struct generator_spec *target_prepare(const struct casefile *file,
                                            const struct generator_spec *current,
                                            struct error *error);

#endif
