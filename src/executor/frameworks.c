#include "executor/frameworks.h"

#include "base/file.h"
#include "coverage/object.h"

#include <signal.h>
#include <string.h>

/* The flag --gtest_break_on_failure, and a function that any program with cmocka has. */
extern bool gtest_breaks __asm__("_ZN7testing28FLAGS_gtest_break_on_failureE")
    __attribute__((weak, visibility("default")));
extern void cmocka_fail(void) __asm__("_fail") __attribute__((weak, visibility("default")));

void frameworks_raise_on_failure(void)
{
    if (&gtest_breaks)
        gtest_breaks = true;
    if (cmocka_fail)
        setenv("CMOCKA_TEST_ABORT", "1", true);
}

bool frameworks_own_handler(uintptr_t handler)
{
    struct object object;
    return cmocka_fail && object_find(handler, &object) &&
           view_starts_with(view_of(file_name(object.path)), "libcmocka");
}

bool frameworks_raise(int signal)
{
    return signal == SIGTRAP ? &gtest_breaks != NULL : signal == SIGABRT && cmocka_fail;
}

/* What follows the last marker, or an empty view. */
static struct view after_last(struct view text, const char *marker)
{
    struct view rest = {"", 0};
    for (const char *at; (at = memmem(text.data, text.size, marker, strlen(marker)));)
        rest = text = view_skip(text, (size_t)(at - text.data) + strlen(marker));
    return rest;
}

static struct view without_line_ends(struct view text)
{
    while (view_ends_with(text, "\n"))
        text.size--;
    return text;
}

/* GoogleTest's message follows its place, and cmocka's is the line before its place. */
struct view frameworks_find_message(int signal, struct view output)
{
    if (!frameworks_raise(signal))
        return view_of("");
    if (signal == SIGTRAP)
        return without_line_ends(after_last(output, ": Failure\n"));
    output = without_line_ends(output);
    if (!view_ends_with(output, ": error: Failure!"))
        return view_of("");
    const char *end = memrchr(output.data, '\n', output.size);
    if (!end || end == output.data)
        return view_of("an assertion of cmocka failed");
    const char *start = memrchr(output.data, '\n', (size_t)(end - output.data));
    start = start ? start + 1 : output.data;
    return (struct view){start, (size_t)(end - start)};
}
