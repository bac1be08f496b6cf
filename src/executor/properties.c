#include "executor/properties.h"

#include "base/msan.h"
#include "base/text.h"
#include "executor/frameworks.h"
#include "executor/leaks.h"
#include "executor/target.h"

#include <string.h>
#include <unistd.h>

static const bd_impl_property **properties;
static size_t property_count;
static void (**setups)(void);
static size_t setup_count;
static bool has_target;

/* The first that is no framework's test, and the process that has yet to run any such. */
static const bd_impl_property *first_unused;
static pid_t unused_in;

/* A program that has a property takes --bediv, even if it never calls bediv. */
extern const char host_anchor;
LINK_WITH(host_anchor);

void bd_impl_add_property(const bd_impl_property *property)
{
    APPEND(properties, property_count, property);
    if (!first_unused && !property->test && property != &target_property) {
        first_unused = property;
        unused_in = getpid();
    }
}

void properties_note_use(void)
{
    unused_in = 0;
}

void bd_impl_add_setup(void (*setup)(void))
{
    APPEND(setups, setup_count, setup);
}

#pragma weak bd_test

/* Under GoogleTest, a listing or a filter may well leave out the test that calls it. */
__attribute__((destructor)) static void warn_if_unused(void)
{
    MSAN_IN_ENGINE;
    if (unused_in == getpid() && !(bd_test && frameworks_have_gtest()))
        warning_print(
            "this program has the property '%s' but never ran it. Call bd_main or bd_test "
            "from main, or leave main out.",
            first_unused->name);
}

const bd_impl_property *const *properties_all(size_t *count)
{
    if (!has_target && target_exists()) {
        bd_impl_add_property(&target_property);
        bd_impl_add_setup(target_initialize);
        has_target = true;
    }
    *count = property_count;
    return properties;
}

bool properties_check(struct error *error)
{
    for (size_t i = 0; i < property_count; i++)
        for (size_t j = 0; j < i; j++)
            if (strcmp(properties[i]->name, properties[j]->name) == 0)
                return error_set(error, "two properties are named '%s', at %s and at %s",
                                 properties[i]->name, properties[j]->place, properties[i]->place);
    return property_count > 0 ||
           error_set(error,
                     "this program has no property. Define one with BD_PROPERTY(name, c), or "
                     "define LLVMFuzzerTestOneInput, as extern \"C\" in C++. One "
                     "in a static library is linked only if something else in its file is.");
}

const bd_impl_property *properties_find(const char *name, struct error *error)
{
    for (size_t i = 0; i < property_count; i++)
        if (strcmp(properties[i]->name, name) == 0)
            return properties[i];
    CLEANUP(text_free) struct text names = {0};
    for (size_t i = 0; i < property_count; i++)
        text_printf(&names, "%s%s", i ? ", " : "", properties[i]->name);
    error_set(error, "no property is named '%s'; this harness has: %s", name,
              names.size ? names.data : "none");
    return NULL;
}

void properties_forget(void)
{
    properties = NULL;
    setups = NULL;
    property_count = setup_count = 0;
    has_target = false;
}

void properties_run_setups(const bd_impl_property *property)
{
    static size_t done;
    leaks_excuse_begin();
    while (done < setup_count) {
        MSAN_IN_SUBJECT;
        setups[done++]();
    }
    if (property && property->test) {
        MSAN_IN_SUBJECT;
        property->test->set_up(property->name);
    }
    leaks_excuse_end();
}
