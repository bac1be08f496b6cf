/* Makes the assertions of GoogleTest and cmocka fail a case. Left alone, GoogleTest would only note
 * the failure in a worker, where nobody asks, and cmocka would jump out of the case to its own
 * runner. Each has a switch with which it prints the failure and raises a signal instead. */
#ifndef BEDIV_EXECUTOR_FRAMEWORKS_H
#define BEDIV_EXECUTOR_FRAMEWORKS_H

#include "base/view.h"

/* Whether the program has registered any test with GoogleTest. */
bool frameworks_have_tests(void);

/* Whether GoogleTest is linked, which can be asked even as the program exits. */
bool frameworks_have_gtest(void);

/* Whether that or cmocka is. */
bool frameworks_are_linked(void);

/* Turns those switches on in this process. */
void frameworks_raise_on_failure(void);

/* Whether an address is in cmocka's code. Its signal handlers must not run in a worker. */
bool frameworks_is_cmocka(uintptr_t address);

/* Whether a framework in this program raises that signal for a failed assertion. */
bool frameworks_raise(int signal);

/* In that signal's handler: whether one has. */
bool frameworks_have_raised(int signal);

struct assertion {
    struct view message, place;
};

/* The one that raised the signal, in the process's last output. Its message is empty if none did.
 */
struct assertion frameworks_find_assertion(int signal, struct view output);

/* Whether GTEST_SKIP has been called. That lasts for the rest of the process. */
static inline bool frameworks_have_skipped(void)
{
    extern bool gtest_is_skipped(void) __asm__("_ZN7testing4Test9IsSkippedEv")
        __attribute__((weak, visibility("default")));
    return UNLIKELY(gtest_is_skipped != NULL) && gtest_is_skipped();
}

/* Calls `body`. If cmocka's skip is about to jump out of that, it calls `on_skip`. */
void frameworks_catch_skip(void (*body)(void *), void *argument, void (*on_skip)(void));

/* The running test of GoogleTest as SUITE.NAME, on the heap. It is empty if there is none, or if it
 * cannot be known. */
char *frameworks_current_test(void);

/* Whether GoogleTest runs its tests in a random order. */
bool frameworks_shuffle(void);

#endif
