#include "executor/target.h"

#include "case/case.h"
#include "generators/registry.h"
#include "strategy/strategy.h"

#define NAME "LLVMFuzzerTestOneInput"
#define OPTIONAL EXPORTED __attribute__((weak))

OPTIONAL int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
OPTIONAL int LLVMFuzzerInitialize(int *argc, char ***argv);
OPTIONAL custom_mutate LLVMFuzzerCustomMutator;
OPTIONAL custom_cross LLVMFuzzerCustomCrossOver;

static const struct custom_mutator mutator = {LLVMFuzzerCustomMutator, LLVMFuzzerCustomCrossOver};
static struct target adopted;
static int argument_count;
static char **arguments;

/* A report's stack ends at the frame of this name. */
static void bd_impl_target(bd_case *c)
{
    bd_slice input = registry_generate(c);
    bd_input(c, input.data, input.size);
    /* A mutator has run inside the draw, and its code is instrumented too. */
    if (mutator.mutate || mutator.cross)
        bd_impl_begin(c);
    if (adopted.run && !adopted.run(c, (struct view){input.data, input.size}))
        bd_impl_reject(c, target_property.name, "that it does not return false");
    if (!adopted.run && LLVMFuzzerTestOneInput((const uint8_t *)input.data, input.size) == -1)
        bd_impl_reject(c, NAME, "that it does not return -1");
}

bd_impl_property target_property = {NAME, NAME, bd_impl_target};

void target_adopt(struct target target)
{
    adopted = target;
    target_property = (bd_impl_property){target.name, target.name, bd_impl_target};
}

bool target_exists(void)
{
    return adopted.run || LLVMFuzzerTestOneInput != NULL;
}

void target_set_arguments(int argc, char **argv)
{
    argument_count = argc;
    arguments = argv;
}

char **target_arguments(int *argc)
{
    *argc = argument_count;
    return arguments;
}

/* It may edit the array, which belongs to the host program. */
void target_initialize(void)
{
    if (!LLVMFuzzerInitialize)
        return;
    size_t count = (size_t)argument_count;
    arguments =
        memcpy(memory_zeroed(count + 1, sizeof *arguments), arguments, count * sizeof *arguments);
    LLVMFuzzerInitialize(&argument_count, &arguments);
}

bool target_has_initializer(void)
{
    return LLVMFuzzerInitialize != NULL;
}

const char *target_setup_name(void)
{
    return adopted.run                ? adopted.setup_name
           : target_has_initializer() ? "LLVMFuzzerInitialize or BD_SETUP"
                                      : "BD_SETUP";
}

const struct custom_mutator *target_mutator(const struct exec_settings *settings)
{
    bool applies =
        settings->property == &target_property && settings->spec->kind == GENERATOR_BYTES;
    return applies && (mutator.mutate || mutator.cross) ? &mutator : NULL;
}

const struct generator_spec *target_load_generator(const struct casefile *file,
                                                   const struct generator_spec *current,
                                                   struct error *error)
{
    const struct choices *choices = &file->choices;
    if (strcmp(file->property, target_property.name) != 0 || !choices->count ||
        choices->items[0].kind != CHOICE_GENERATOR)
        return current;
    return registry_load(choices_text(choices, 0), current, error);
}
