/* The sanitizers' runtimes: which the program has, and when they report.
 *
 * bediv learns of a report from its text, which every runtime passes to one hook as it prints, on
 * the thread that is at fault. That leaves such hooks as __asan_on_error to the subject. */
#ifndef BEDIV_EXECUTOR_SANITIZERS_H
#define BEDIV_EXECUTOR_SANITIZERS_H

#include "executor/backtrace.h"

enum sanitizer {
    SANITIZER_ADDRESS,
    SANITIZER_UNDEFINED,
    SANITIZER_MEMORY,
    SANITIZER_THREAD,
    SANITIZER_UNKNOWN, /* some runtime is ending the process */
};

/* Each function is NULL without its runtime. */
#define IN_RUNTIME __attribute__((weak))
IN_RUNTIME void *__asan_get_report_address(void);
IN_RUNTIME size_t __asan_get_alloc_stack(void *address, void **stack, size_t room, int *thread);
IN_RUNTIME void __ubsan_get_current_report_data(const char **kind, const char **message,
                                                const char **file, unsigned *line, unsigned *column,
                                                char **address);
IN_RUNTIME void __sanitizer_purge_allocator(void);
IN_RUNTIME void *__tsan_get_current_report(void);
IN_RUNTIME int __sanitizer_install_malloc_and_free_hooks(void (*)(const volatile void *, size_t),
                                                         void (*)(const volatile void *));

/* A bit for each of those that check this process. */
unsigned sanitizers_present(void);

/* Has `on_report` called at the start of each report but a leak's. `from` is as for backtrace_take.
 */
void sanitizers_watch(void (*on_report)(enum sanitizer sanitizer, const void *from));

/* In that call: takes the stack of the fault, and that of any heap block that it was beside. */
void sanitizers_take_stacks(enum sanitizer sanitizer, const void *from, struct backtrace *frames,
                            struct backtrace *allocation);

/* Has `on_print` called with each piece of their text. */
void sanitizers_read(void (*on_print)(const char *text));

/* Lines of a leak's report: the one that begins a leak, and then those of its stack. The second
 * returns the frame's address, or 0 for any other line. */
bool sanitizers_line_begins_leak(const char *line);
uintptr_t sanitizers_line_frame(const char *line);

/* From now on UndefinedBehaviorSanitizer's reports of a null pointer do not count. */
void sanitizers_ignore_null_pointers(void);

#endif
