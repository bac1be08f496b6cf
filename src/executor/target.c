#include "executor/target.h"

#include "case/allocations.h"
#include "coverage/event_log.h"
#include "executor/crash_handler.h"
#include "executor/sanitizers.h"
#include "generators/registry.h"
#include "strategy/strategy.h"

#define OPTIONAL EXPORTED __attribute__((weak))

OPTIONAL target_function LLVMFuzzerTestOneInput, bd_impl_no_harness;
OPTIONAL int LLVMFuzzerInitialize(int *argc, char ***argv);
OPTIONAL custom_mutate LLVMFuzzerCustomMutator;
OPTIONAL custom_cross LLVMFuzzerCustomCrossOver;

static const struct custom_mutator mutator = {LLVMFuzzerCustomMutator, LLVMFuzzerCustomCrossOver};
static struct target adopted;
static target_function *harness = LLVMFuzzerTestOneInput;
static bool is_harness_set;
static int argument_count;
static char **arguments;
static uint64_t allocation_limit;
static _Atomic bool is_in_harness;
static bool has_loaded_failing_allocation; /* such a case replays without the option */

/* ---- The limit on one allocation ---- */

static void on_malloc(const volatile void *block, size_t size)
{
    (void)block;
    if (UNLIKELY(size >= allocation_limit) && is_in_harness)
        crash_of_allocation(size, __builtin_return_address(0));
}

static void on_free(const volatile void *block)
{
    (void)block;
}

uint64_t target_allocation_limit(const struct exec_settings *settings)
{
    return settings->allocation_limit ? settings->allocation_limit : settings->memory;
}

void target_limit_allocations(const struct exec_settings *settings)
{
    if (settings->property != &target_property || adopted.run || allocation_limit ||
        !__sanitizer_install_malloc_and_free_hooks)
        return;
    allocation_limit = target_allocation_limit(settings);
    __sanitizer_install_malloc_and_free_hooks(on_malloc, on_free);
}

/* ---- A case ---- */

static char as_ascii(char byte)
{
    int low = byte & 0x7f;
    return (char)((low >= ' ' && low <= '~') || (low >= '\t' && low <= '\r') ? low : ' ');
}

static void make_ascii(char *text, size_t size)
{
    for (size_t i = 0; i < size; i++)
        text[i] = as_ascii(text[i]);
}

bool target_is_ascii(struct view input)
{
    size_t same = 0;
    while (same < input.size && input.data[same] == as_ascii(input.data[same]))
        same++;
    return same == input.size;
}

/* Raw bytes are changed in the record too, so that a child starts from what the harness got. */
static void keep_to_ascii(bd_case *c, bd_slice input)
{
    struct choices choices = record_choices(&c->record);
    make_ascii((char *)input.data, input.size);
    if (choices_are_raw_input(&choices) && input.size <= choices.byte_count)
        make_ascii(c->record.bytes + choices.byte_count - input.size, input.size);
}

/* A report's stack ends at a frame whose name starts as these two do. */
ALWAYS_INLINE void bd_impl_target_call(bd_case *c, bd_slice input)
{
    msan_unpoison(input.data, input.size);
    atomic_store_explicit(&is_in_harness, true, memory_order_relaxed);
    msan_switch(false);
    int result = harness((const uint8_t *)input.data, input.size);
    msan_switch(true);
    atomic_store_explicit(&is_in_harness, false, memory_order_relaxed);
    struct view given = record_input(&c->record);
    if (UNLIKELY(memcmp(given.data, input.data, given.size) != 0))
        bd_impl_fail(c, TARGET_PROPERTY_NAME, TARGET_WROTE_INPUT);
    if (result == -1)
        bd_impl_reject(c, TARGET_PROPERTY_NAME, "that it does not return -1");
}

static void bd_impl_target(bd_case *c)
{
    msan_switch(true);
    bd_slice input = registry_generate(c);
    if (UNLIKELY(c->only_ascii))
        keep_to_ascii(c, input);
    bd_input(c, input.data, input.size);
    /* A mutator has run inside the draw, and its code is instrumented too. */
    if (mutator.mutate || mutator.cross) {
        if (event_log)
            event_log_clear(event_log);
        bd_impl_begin(c);
    }
    if (UNLIKELY(c->wants_failed_allocations || has_loaded_failing_allocation))
        allocations_draw(c, 0, c->wants_failed_allocations);
    if (!adopted.run)
        bd_impl_target_call(c, input);
    else if (!adopted.run(c, (struct view){input.data, input.size}))
        bd_impl_reject(c, target_property.name, adopted.assumption);
}

bd_impl_property target_property = {TARGET_PROPERTY_NAME, TARGET_PROPERTY_NAME, bd_impl_target};

/* ---- What it is, and its setup ---- */

void target_adopt(struct target target)
{
    adopted = target;
    target_property = (bd_impl_property){target.name, target.name, bd_impl_target};
}

void target_set_function(target_function *function)
{
    harness = function;
    is_harness_set = true;
}

bool target_exists(void)
{
    return adopted.run || is_harness_set || (harness && harness != bd_impl_no_harness);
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
    MSAN_IN_ENGINE;
    size_t count = (size_t)argument_count;
    arguments =
        memcpy(memory_zeroed(count + 1, sizeof *arguments), arguments, count * sizeof *arguments);
    msan_switch(false);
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
    has_loaded_failing_allocation |= choices_failing_allocation(choices) != 0;
    return registry_load(choices_text(choices, 0), current, error);
}
