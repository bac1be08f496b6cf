/* A sanitizer calls these hooks for each memcmp, strcmp and the like that it intercepts. They log
 * the calls that are not wrapped: those in the system's libraries, and all in a program that was
 * linked without bediv-cc. */
#include "coverage/cmp_patch.h"
#include "coverage/hooks/names.h"

EXPORTED __attribute__((weak)) int __wrap_memcmp(const void *a, const void *b, size_t size);

/* The subject's code has another name for a hook. If it does not define that, it may call it, to
 * tell of a comparison of its own. */
// NOLINTBEGIN(bugprone-macro-parentheses)
#define HOOK(name, parameters, arguments, max_size, are_strings)                             \
    static void log_##name parameters                                                        \
    {                                                                                        \
        const struct cmp_listener *now = listener;                                           \
        (void)result;                                                                        \
        if (UNLIKELY(now))                                                                   \
            now->bytes((uintptr_t)caller, a, b, max_size, are_strings);                      \
    }                                                                                        \
    EXPORTED                                                                                 \
    __attribute__((weak, alias("log_" #name))) void OWN_HOOK(__sanitizer_weak_hook_##name)   \
        parameters;                                                                          \
    EXPORTED void __sanitizer_weak_hook_##name parameters;                                   \
    void __sanitizer_weak_hook_##name parameters                                             \
    {                                                                                        \
        __typeof__(log_##name) *volatile own = OWN_HOOK(__sanitizer_weak_hook_##name);       \
        if (UNLIKELY(listener) && !(__wrap_memcmp && cmp_patch_has_site((uintptr_t)caller))) \
            log_##name arguments;                                                            \
        if (UNLIKELY(own != log_##name))                                                     \
            own arguments;                                                                   \
    }
// NOLINTEND(bugprone-macro-parentheses)

const char intercepts_anchor = 0;

#define STRINGS void *caller, const char *a, const char *b

HOOK(memcmp, (void *caller, const void *a, const void *b, size_t size, int result),
     (caller, a, b, size, result), size, false)
HOOK(strcmp, (STRINGS, int result), (caller, a, b, result), SIZE_MAX, true)
HOOK(strncmp, (STRINGS, size_t size, int result), (caller, a, b, size, result), size, true)
HOOK(strcasecmp, (STRINGS, int result), (caller, a, b, result), SIZE_MAX, true)
HOOK(strncasecmp, (STRINGS, size_t size, int result), (caller, a, b, size, result), size, true)
HOOK(strstr, (STRINGS, const char *result), (caller, a, b, result), SIZE_MAX, true)
HOOK(strcasestr, (STRINGS, const char *result), (caller, a, b, result), SIZE_MAX, true)
HOOK(memmem,
     (void *caller, const void *a, size_t a_size, const void *b, size_t size, const void *result),
     (caller, a, a_size, b, size, result), MIN(a_size, size), false)
