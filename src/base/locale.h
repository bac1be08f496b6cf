/* Switches this thread to the C locale and back. The host program may have set a locale in which a
 * decimal point is a comma, so bediv reads and writes its numbers between these two calls. */
#ifndef BEDIV_BASE_LOCALE_H
#define BEDIV_BASE_LOCALE_H

#include <locale.h>

static inline locale_t locale_enter_c(void)
{
    return uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0));
}

static inline void locale_leave_c(locale_t previous)
{
    locale_t ours = uselocale(previous);
    if (ours != previous && ours != LC_GLOBAL_LOCALE)
        freelocale(ours);
}

#endif
