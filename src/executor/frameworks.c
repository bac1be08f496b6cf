#include "executor/frameworks.h"

#include "base/file.h"
#include "base/msan.h"
#include "base/text.h"
#include "coverage/object.h"

#include <execinfo.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>

#define LINKED_AS(name) __asm__(name) __attribute__((weak, visibility("default")))

/* A std::string of libstdc++, which the program has if it has gtest_filter. */
struct cxx_string {
    const char *data;
    size_t size;
    char room[16];
};

/* The start of testing::TestInfo. */
struct gtest_info {
    struct cxx_string suite, name;
};

extern bool gtest_breaks LINKED_AS("_ZN7testing28FLAGS_gtest_break_on_failureE");
extern bool gtest_shuffles LINKED_AS("_ZN7testing19FLAGS_gtest_shuffleE");
extern struct cxx_string gtest_filter LINKED_AS("_ZN7testing18FLAGS_gtest_filterB5cxx11E");
extern bool gtest_has_fatal(void) LINKED_AS("_ZN7testing4Test15HasFatalFailureEv");
extern bool gtest_has_nonfatal(void) LINKED_AS("_ZN7testing4Test18HasNonfatalFailureEv");
extern void *gtest_instance(void) LINKED_AS("_ZN7testing8UnitTest11GetInstanceEv");
extern const struct gtest_info *gtest_current(void *instance)
    LINKED_AS("_ZNK7testing8UnitTest17current_test_infoEv");
extern int gtest_count(void *instance) LINKED_AS("_ZNK7testing8UnitTest16total_test_countEv");
extern void cmocka_fail(void) LINKED_AS("_fail");

/* glibc's longjmp calls the handlers of this kind in the frames that it leaves. */
extern void cleanup_push(struct _pthread_cleanup_buffer *buffer, void (*handler)(void *),
                         void *argument) LINKED_AS("_pthread_cleanup_push");
extern void cleanup_pop(struct _pthread_cleanup_buffer *buffer, int runs)
    LINKED_AS("_pthread_cleanup_pop");

bool frameworks_have_tests(void)
{
    return gtest_count && gtest_instance && gtest_count(gtest_instance()) > 0;
}

bool frameworks_have_gtest(void)
{
    return &gtest_breaks != NULL;
}

bool frameworks_are_linked(void)
{
    return frameworks_have_gtest() || cmocka_fail;
}

/* ---- Assertions ---- */

void frameworks_raise_on_failure(void)
{
    if (&gtest_breaks)
        gtest_breaks = true;
    if (cmocka_fail)
        setenv("CMOCKA_TEST_ABORT", "1", true);
}

bool frameworks_is_cmocka(uintptr_t address)
{
    MSAN_IN_ENGINE;
    struct object object;
    return cmocka_fail && object_find(address, &object) &&
           view_starts_with(view_of(file_name(object.path)), "libcmocka");
}

/* In a handler. These frames reach through the C library and a sanitizer, but not as far as
 * cmocka's runner, beyond the property and the engine. */
static bool is_called_by_cmocka(void)
{
    void *stack[12];
    for (int i = backtrace(stack, LENGTH(stack)); i-- > 0;)
        if (frameworks_is_cmocka((uintptr_t)stack[i]))
            return true;
    return false;
}

bool frameworks_raise(int signal)
{
    return signal == SIGTRAP ? frameworks_have_gtest() : signal == SIGABRT && cmocka_fail;
}

bool frameworks_have_raised(int signal)
{
    if (!frameworks_raise(signal))
        return false;
    return signal == SIGABRT ? is_called_by_cmocka()
                             : gtest_has_fatal && (gtest_has_fatal() || gtest_has_nonfatal());
}

/* Takes the last line off a text. */
static struct view take_last_line(struct view *text)
{
    while (view_ends_with(*text, "\n"))
        text->size--;
    const char *end = text->size ? memrchr(text->data, '\n', text->size) : NULL;
    struct view line = view_skip(*text, end ? (size_t)(end + 1 - text->data) : 0);
    text->size -= line.size;
    return line;
}

/* Its message follows its place. */
static struct assertion find_in_gtest(struct view output)
{
    static const char marker[] = ": Failure";
    struct view rest = output;
    for (struct view line; (line = take_last_line(&rest)).size;) {
        if (!view_ends_with(line, marker))
            continue;
        struct view message =
            view_trim(view_skip(output, MIN(rest.size + line.size + 1, output.size)));
        while (view_ends_with(message, "\n"))
            message.size--;
        line.size -= strlen(marker);
        return (struct assertion){message, view_is(line, "unknown file") ? view_of("") : line};
    }
    return (struct assertion){0};
}

/* Its message is the line before its place. */
static struct assertion find_in_cmocka(struct view output)
{
    static const char marker[] = ": error: Failure!";
    struct view place = take_last_line(&output);
    struct view message = take_last_line(&output);
    if (!view_ends_with(place, marker))
        return (struct assertion){0};
    place.size -= strlen(marker);
    const char *dashes = memmem(place.data, place.size, "--- ", 4);
    return (struct assertion){message.size ? message : view_of("an assertion of cmocka failed"),
                              view_skip(place, dashes ? (size_t)(dashes + 4 - place.data) : 0)};
}

struct assertion frameworks_find_assertion(int signal, struct view output)
{
    if (!frameworks_raise(signal))
        return (struct assertion){0};
    return signal == SIGTRAP ? find_in_gtest(output) : find_in_cmocka(output);
}

/* ---- Skips and tests ---- */

static void (*skip_handler)(void);

static void on_jump(void *unused)
{
    (void)unused;
    if (skip_handler && is_called_by_cmocka())
        skip_handler();
}

/* Outside its runner, cmocka has nowhere to jump to. */
static void on_exit_call(int status, void *unused)
{
    (void)status;
    on_jump(unused);
}

/* The buffer must be on the true stack, which AddressSanitizer may replace. */
__attribute__((no_sanitize("address"))) void
frameworks_catch_skip(void (*body)(void *), void *argument, void (*on_skip)(void))
{
    struct _pthread_cleanup_buffer buffer;
    bool catches = cmocka_fail && cleanup_push;
    skip_handler = on_skip;
    if (cmocka_fail)
        on_exit(on_exit_call, NULL);
    if (catches)
        cleanup_push(&buffer, on_jump, NULL);
    body(argument);
    skip_handler = NULL;
    if (catches)
        cleanup_pop(&buffer, false);
}

char *frameworks_current_test(void)
{
    const struct gtest_info *test =
        &gtest_filter && gtest_current ? gtest_current(gtest_instance()) : NULL;
    return test ? text_format("%s.%s", test->suite.data, test->name.data) : text_format("%s", "");
}

bool frameworks_shuffle(void)
{
    return &gtest_shuffles && gtest_shuffles;
}
