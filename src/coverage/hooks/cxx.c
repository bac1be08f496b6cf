/* With libstdc++, `string == "text"` is a call into that library, whose own memcmp is not wrapped.
 * This file is linked only where there is such a call. */
#include "coverage/hooks/hooks.h"
#include "coverage/hooks/wrapped.h"

/* A string starts with the pointer to its text. */
int compare(const char *const *string, const char *text) __asm__("__real_" STRING_COMPARE);
__attribute__((weak, visibility("protected"))) int
log_and_compare(const char *const *string, const char *text) __asm__("__wrap_" STRING_COMPARE);

int log_and_compare(const char *const *string, const char *text)
{
    const struct cmp_listener *now = listener;
    if (UNLIKELY(now))
        now->bytes((uintptr_t)__builtin_return_address(0), *string, text, SIZE_MAX, true);
    return compare(string, text);
}
