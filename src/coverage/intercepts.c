/* A sanitizer calls these hooks for each memcmp, strcmp and the like that it intercepts. They log
 * the calls that are not wrapped: those in the system's libraries, and all in a program that was
 * linked without bediv-cc. */
#include "coverage/cmp_patch.h"

EXPORTED __attribute__((weak)) int __wrap_memcmp(const void *a, const void *b, size_t size);

#define HOOK(name, parameters, max_size, are_strings)                                   \
    EXPORTED void __sanitizer_weak_hook_##name parameters;                              \
    void __sanitizer_weak_hook_##name parameters                                        \
    {                                                                                   \
        const struct cmp_listener *now = listener;                                      \
        (void)result;                                                                   \
        if (UNLIKELY(now) && !(__wrap_memcmp && cmp_patch_place_of((uintptr_t)caller))) \
            now->bytes((uintptr_t)caller, a, b, max_size, are_strings);                 \
    }

#define STRINGS void *caller, const char *a, const char *b

HOOK(memcmp, (void *caller, const void *a, const void *b, size_t size, int result), size, false)
HOOK(strcmp, (STRINGS, int result), SIZE_MAX, true)
HOOK(strncmp, (STRINGS, size_t size, int result), size, true)
HOOK(strcasecmp, (STRINGS, int result), SIZE_MAX, true)
HOOK(strncasecmp, (STRINGS, size_t size, int result), size, true)
HOOK(strstr, (STRINGS, const char *result), SIZE_MAX, true)
HOOK(strcasestr, (STRINGS, const char *result), SIZE_MAX, true)
HOOK(memmem,
     (void *caller, const void *a, size_t a_size, const void *b, size_t size, const void *result),
     MIN(a_size, size), false)
