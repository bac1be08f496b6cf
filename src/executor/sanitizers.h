/* What the sanitizers' runtimes say of a report. Each function is NULL without its runtime. */
#ifndef BEDIV_EXECUTOR_SANITIZERS_H
#define BEDIV_EXECUTOR_SANITIZERS_H

#include <stddef.h>

__attribute__((weak)) void __sanitizer_set_death_callback(void (*callback)(void));
__attribute__((weak)) void *__asan_get_report_address(void);
__attribute__((weak)) size_t __asan_get_alloc_stack(void *address, void **stack, size_t room,
                                                    int *thread);
__attribute__((weak)) const char *__asan_locate_address(void *address, char *name, size_t name_size,
                                                        void **start, size_t *size);
__attribute__((weak)) void __ubsan_get_current_report_data(const char **kind, const char **message,
                                                           const char **file, unsigned *line,
                                                           unsigned *column, char **address);
__attribute__((weak)) void __tsan_get_report_data(void); /* never called */

#endif
