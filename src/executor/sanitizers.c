#include "executor/sanitizers.h"

#include "base/msan.h"
#include "base/view.h"
#include "case/debugger.h"
#include "coverage/checks/callees.h"
#include "coverage/hooks/names.h"

#include <string.h>

IN_RUNTIME void __sanitizer_set_death_callback(void (*callback)(void));
IN_RUNTIME const char *__asan_locate_address(void *address, char *name, size_t name_size,
                                             void **start, size_t *size);
IN_RUNTIME int __tsan_get_report_data(void *report, const char **description, int *count,
                                      int *stacks, int *accesses, int *locations, int *mutexes,
                                      int *threads, int *unique_threads, void **sleep_trace,
                                      size_t room);
IN_RUNTIME int __tsan_get_report_mop(void *report, size_t index, int *thread, void **address,
                                     int *size, int *writes, int *is_atomic, void **stack,
                                     size_t room);
IN_RUNTIME int __tsan_get_report_stack(void *report, size_t index, void **stack, size_t room);

EXPORTED void __sanitizer_on_print(const char *text);
EXPORTED __attribute__((weak)) void OWN_HOOK(__sanitizer_on_print)(const char *text);
EXPORTED __attribute__((weak)) void __ubsan_on_report(void);

static void (*report_watcher)(enum sanitizer sanitizer, const void *from);
static void (*text_reader)(const char *text);
static bool ignores_null_pointers;
static bool has_stopped;

/* clang's other runtimes include UndefinedBehaviorSanitizer's, whether or not any code calls it. */
unsigned sanitizers_present(void)
{
    unsigned others = (unsigned)(__asan_get_report_address != NULL) << SANITIZER_ADDRESS |
                      (unsigned)msan_is_present() << SANITIZER_MEMORY |
                      (unsigned)(__tsan_get_report_data != NULL) << SANITIZER_THREAD;
    bool checks_behaviour =
        __ubsan_get_current_report_data && (!others || callees_may_be_handlers_anywhere());
    return others | (unsigned)checks_behaviour << SANITIZER_UNDEFINED;
}

/* ---- Learning of a report ---- */

static void tell(enum sanitizer sanitizer, const void *from)
{
    const char *kind = "", *unused = NULL;
    if (sanitizer == SANITIZER_UNDEFINED && ignores_null_pointers)
        __ubsan_get_current_report_data(&kind, &unused, &unused, &(unsigned){0}, &(unsigned){0},
                                        &(char *){NULL});
    if (report_watcher && !strstr(kind, "null"))
        report_watcher(sanitizer, from);
}

static enum sanitizer sanitizer_that_begins(const char *text)
{
    static const char *const marks[] = {[SANITIZER_ADDRESS] = "ERROR: AddressSanitizer: ",
                                        [SANITIZER_UNDEFINED] = " runtime error: ",
                                        [SANITIZER_MEMORY] = "WARNING: MemorySanitizer: use-of",
                                        [SANITIZER_THREAD] = "WARNING: ThreadSanitizer: "};
    enum sanitizer sanitizer = 0;
    while (sanitizer < SANITIZER_UNKNOWN && !strstr(text, marks[sanitizer]))
        sanitizer++;
    /* ThreadSanitizer also warns of its own troubles in those words. */
    bool is_report =
        sanitizer != SANITIZER_THREAD || (__tsan_get_current_report && __tsan_get_current_report());
    return is_report ? sanitizer : SANITIZER_UNKNOWN;
}

/* A debugger stops once the whole report is on the screen. */
void __sanitizer_on_print(const char *text)
{
    if (OWN_HOOK(__sanitizer_on_print)) {
        MSAN_IN_SUBJECT;
        msan_unpoison(text, strlen(text) + 1);
        OWN_HOOK(__sanitizer_on_print)(text);
    }
    MSAN_IN_ENGINE;
    if (text_reader)
        text_reader(text);
    enum sanitizer sanitizer = sanitizer_that_begins(text);
    if (sanitizer != SANITIZER_UNKNOWN) {
        has_stopped = false;
        tell(sanitizer, __builtin_return_address(0));
    }
    if (!has_stopped && (sanitizer == SANITIZER_UNDEFINED || strstr(text, "SUMMARY: "))) {
        has_stopped = true;
        debugger_stop();
    }
}

/* The runtime of gcc 10 and earlier does not pass on its text. */
void __ubsan_on_report(void)
{
    MSAN_IN_ENGINE;
    tell(SANITIZER_UNDEFINED, __builtin_return_address(0));
}

static void on_death(void)
{
    MSAN_IN_ENGINE;
    tell(SANITIZER_UNKNOWN, __builtin_return_address(0));
    if (!has_stopped)
        debugger_stop();
}

/* There is one callback, and the subject's own must be the later. */
void sanitizers_watch(void (*on_report)(enum sanitizer sanitizer, const void *from))
{
    if (!report_watcher && __sanitizer_set_death_callback)
        __sanitizer_set_death_callback(on_death);
    report_watcher = on_report;
}

void sanitizers_read(void (*on_print)(const char *text))
{
    text_reader = on_print;
}

void sanitizers_ignore_null_pointers(void)
{
    ignores_null_pointers = __ubsan_get_current_report_data != NULL;
}

/* ---- Its stacks ---- */

static void add_all(struct backtrace *frames, void *const *stack, size_t room)
{
    for (size_t i = 0; i < room && stack[i]; i++)
        if (!i || stack[i] != stack[i - 1])
            backtrace_add(frames, (uintptr_t)stack[i]);
}

/* Far from its own block an access lands beside some other, which says nothing. Only for an address
 * in the heap can AddressSanitizer be asked to locate it while it reports. */
static void take_allocation(void *address, struct backtrace *allocation)
{
    enum { NEAR = 16, FRAMES = 16 };
    void *stack[FRAMES];
    size_t depth = address ? __asan_get_alloc_stack(address, stack, FRAMES, &(int){0}) : 0;
    void *start = NULL;
    size_t size = 0;
    if (depth)
        __asan_locate_address(address, NULL, 0, &start, &size);
    for (size_t i = 0;
         (uintptr_t)address - (uintptr_t)start + NEAR < size + 2 * (size_t)NEAR && i < depth; i++)
        backtrace_add(allocation, (uintptr_t)stack[i]);
}

/* Either access of a race may come first. So it is named by its write, and of two writes by the
 * earlier in the code. An address comes once for each call that is inlined there. */
static void take_race(struct backtrace *frames)
{
    void *report = __tsan_get_current_report();
    void *stacks[2][BACKTRACE_MAX] = {{0}};
    int writes[2] = {0};
    int stack_count = 0;
    int access_count = 0;
    int unused = 0;
    __tsan_get_report_data(report, &(const char *){NULL}, &unused, &stack_count, &access_count,
                           &unused, &unused, &unused, &unused, &(void *){NULL}, 1);
    for (int i = 0; i < MIN(access_count, 2); i++)
        __tsan_get_report_mop(report, (size_t)i, &unused, &(void *){NULL}, &unused, &writes[i],
                              &unused, stacks[i], BACKTRACE_MAX);
    if (!access_count && stack_count)
        __tsan_get_report_stack(report, 0, stacks[0], BACKTRACE_MAX);
    size_t at = 0;
    while (at + 1 < BACKTRACE_MAX && stacks[0][at] == stacks[1][at])
        at++;
    bool is_second = writes[0] != writes[1] ? writes[1] : stacks[1][at] < stacks[0][at];
    add_all(frames, stacks[is_second && stacks[1][0]], BACKTRACE_MAX);
}

void sanitizers_take_stacks(enum sanitizer sanitizer, const void *from, struct backtrace *frames,
                            struct backtrace *allocation)
{
    frames->depth = 0;
    if (sanitizer == SANITIZER_THREAD)
        take_race(frames);
    else
        backtrace_take(frames, from, false);
    if (sanitizer == SANITIZER_ADDRESS && __asan_get_report_address)
        take_allocation(__asan_get_report_address(), allocation);
}

/* ---- A leak's text ---- */

bool sanitizers_line_begins_leak(const char *line)
{
    return view_starts_with(view_of(line), "Direct leak of ") ||
           view_starts_with(view_of(line), "Indirect leak of ");
}

/* A frame reads "    #1 0x55d0c7 in function file:line". */
uintptr_t sanitizers_line_frame(const char *line)
{
    char *rest = NULL;
    line += strspn(line, " ");
    if (*line != '#')
        return 0;
    strtoul(line + 1, &rest, 10);
    return strtoull(rest, NULL, 16);
}
