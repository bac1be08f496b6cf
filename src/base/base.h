/* The standard types, small macros and exit statuses that every file uses. */
#ifndef BEDIV_BASE_BASE_H
#define BEDIV_BASE_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define LENGTH(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b))) /* as for qsort */
#define LIKELY(x) __builtin_expect(!!(x), 1)
#define UNLIKELY(x) __builtin_expect(!!(x), 0)
#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define THREAD_LOCAL _Thread_local __attribute__((tls_model("initial-exec")))
#define PRINTF(format_at, first_at) __attribute__((format(printf, format_at, first_at)))

/* Calls `function` with a local's address as it goes out of scope. A longjmp skips that. */
#define CLEANUP(function) __attribute__((cleanup(function)))

/* Takes the member of the archive that defines a name, which nothing else here refers to. */
#define LINK_WITH(name) \
    __attribute__((used)) static const volatile void *const link_with_##name = &(name)

/* Every name that is not marked so gets a prefix when the archive is built. */
#define EXPORTED __attribute__((visibility("default")))

/* An address's remainder by this is the same wherever its object is loaded. */
enum { SMALLEST_PAGE = 4096 };

/* The exit statuses of a harness and of the tools. */
enum status { STATUS_PASSED, STATUS_FAILED, STATUS_ERROR };

#endif
