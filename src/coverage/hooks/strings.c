/* memcmp, strcmp and their siblings, which bediv-cc has the linker wrap. Each goes on to the real
 * one, or to a sanitizer's. They are weak, as a test may wrap one for itself. They are not
 * hidden, as GNU ld also wraps the unversioned references of the shared objects that it reads. */
#include "coverage/hooks/hooks.h"

#define WRAP(type, name, parameters, arguments, most, are_strings)                       \
    type __real_##name parameters;                                                       \
    __attribute__((weak, visibility("protected"))) type __wrap_##name parameters;        \
    type __wrap_##name parameters                                                        \
    {                                                                                    \
        const struct listener *now = listener;                                           \
        if (UNLIKELY(now))                                                               \
            now->bytes((uintptr_t)__builtin_return_address(0), a, b, most, are_strings); \
        return __real_##name arguments;                                                  \
    }

WRAP(int, memcmp, (const void *a, const void *b, size_t size), (a, b, size), size, false)
WRAP(int, bcmp, (const void *a, const void *b, size_t size), (a, b, size), size, false)
WRAP(int, strcmp, (const char *a, const char *b), (a, b), SIZE_MAX, true)
WRAP(int, strncmp, (const char *a, const char *b, size_t size), (a, b, size), size, true)
WRAP(int, strcasecmp, (const char *a, const char *b), (a, b), SIZE_MAX, true)
WRAP(int, strncasecmp, (const char *a, const char *b, size_t size), (a, b, size), size, true)
WRAP(char *, strstr, (const char *a, const char *b), (a, b), SIZE_MAX, true)
WRAP(char *, strcasestr, (const char *a, const char *b), (a, b), SIZE_MAX, true)
WRAP(void *, memmem, (const void *a, size_t a_size, const void *b, size_t size),
     (a, a_size, b, size), MIN(a_size, size), false)
