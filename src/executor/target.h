/* The *target* is a subject that takes its input as bytes: LLVMFuzzerTestOneInput, or whatever an
 * executor has adopted in its place. It runs as a property, whose input comes from --generator. */
#ifndef BEDIV_EXECUTOR_TARGET_H
#define BEDIV_EXECUTOR_TARGET_H

#include "case/casefile.h"
#include "executor/settings.h"

#define TARGET_PROPERTY_NAME "LLVMFuzzerTestOneInput"

extern bd_impl_property target_property;

struct target {
    const char *name;
    const char *setup_name;                     /* for messages, as in "the JVM's start" */
    bool (*run)(bd_case *c, struct view input); /* returns whether the input is valid */
    const char *assumption; /* what an invalid one breaks, as in "that it does not return false" */
};

typedef int target_function(const uint8_t *data, size_t size);

/* Its strings must last. */
void target_adopt(struct target target);

/* Takes the place of LLVMFuzzerTestOneInput. A supervisor that has not run main gives NULL. */
void target_set_function(target_function *function);

bool target_exists(void);

/* Whether -only_ascii leaves an input as it is: it has only printing characters and blanks. */
bool target_is_ascii(struct view input);

/* The message of a failure in which a libFuzzer harness has changed its input. */
#define TARGET_WROTE_INPUT "the harness wrote to its const input"

/* In bytes: no one allocation of such a harness may reach this. Only a sanitizer tells of them. */
uint64_t target_allocation_limit(const struct exec_settings *settings);

/* In a new worker: applies that limit from now on. */
void target_limit_allocations(const struct exec_settings *settings);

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
