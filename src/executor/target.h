/* The *target* is a subject that takes its input as bytes: LLVMFuzzerTestOneInput, or whatever an
 * executor has adopted in its place. It runs as a property, whose input comes from --generator. */
#ifndef BEDIV_EXECUTOR_TARGET_H
#define BEDIV_EXECUTOR_TARGET_H

#include "case/casefile.h"
#include "executor/settings.h"

extern bd_impl_property target_property;

struct target {
    const char *name;
    const char *setup_name;                     /* for messages, as in "the JVM's start" */
    bool (*run)(bd_case *c, struct view input); /* returns whether the input is valid */
};

/* Its strings must last. */
void target_adopt(struct target target);

bool target_exists(void);

/* The arguments that LLVMFuzzerInitialize gets, which must last; and later those that it has left.
 */
void target_set_arguments(int argc, char **argv);
char **target_arguments(int *argc);

bool target_has_initializer(void);
void target_initialize(void);

/* What a worker does before its first case, for a message. */
const char *target_setup_name(void);

/* The harness's own mutator, if it has one and its inputs are raw bytes. Otherwise NULL. */
const struct custom_mutator *target_mutator(const struct exec_settings *settings);

/* Loads the generator that a saved case names, and returns it. That is `current` for a case that
 * names none, and NULL after an error. */
const struct generator_spec *target_load_generator(const struct casefile *file,
                                                   const struct generator_spec *current,
                                                   struct error *error);

#endif
