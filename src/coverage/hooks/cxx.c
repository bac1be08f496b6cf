/* With libstdc++, `string == "text"` is a call into that library, whose own memcmp is not wrapped.
 * So this file has a copy of that one function, and is linked only where there is such a call. It
 * needs nothing of the library and is weak, so it cannot break a link. */
#include "coverage/hooks/hooks.h"

#include <limits.h>
#include <string.h>

/* The start of a std::string, in the ABI that the function's name has. */
struct string {
    const char *data;
    size_t size;
};

/* std::string::compare(const char *) const */
STAND_IN int compare(const struct string *string, const char *text) __asm__(
    "_ZNKSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE7compareEPKc");

int compare(const struct string *string, const char *text)
{
    const struct cmp_listener *now = listener;
    if (UNLIKELY(now))
        now->bytes((uintptr_t)__builtin_return_address(0), string->data, text, SIZE_MAX, true);
    size_t size = strlen(text);
    for (size_t i = 0; i < MIN(string->size, size); i++)
        if (string->data[i] != text[i])
            return (unsigned char)string->data[i] - (unsigned char)text[i];
    return (int)MAX(MIN((ptrdiff_t)(string->size - size), INT_MAX), INT_MIN);
}
