#include "base/msan.h"

__attribute__((weak)) void __msan_scoped_disable_interceptor_checks(void);
__attribute__((weak)) void __msan_scoped_enable_interceptor_checks(void);
__attribute__((weak)) void __msan_unpoison_param(size_t count);

enum { MOST_PARAMETERS = 8 };

/* The sanitizer counts its calls, which a longjmp would leave unmatched. */
static THREAD_LOCAL bool is_in_engine;

bool msan_switch_slow(bool to_engine)
{
    bool was_in_engine = is_in_engine;
    if (to_engine && !was_in_engine)
        __msan_scoped_disable_interceptor_checks();
    if (!to_engine && was_in_engine)
        __msan_scoped_enable_interceptor_checks();
    if (!to_engine)
        __msan_unpoison_param(MOST_PARAMETERS);
    is_in_engine = to_engine;
    return was_in_engine;
}
