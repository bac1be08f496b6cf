/* MemorySanitizer does not see what bediv writes, as bediv is not built with it. So memory that
 * goes to the subject is declared initialised, and the sanitizer's checks of the C library's
 * arguments are off while bediv makes the calls. Without that sanitizer, each step is one test. */
#ifndef BEDIV_BASE_MSAN_H
#define BEDIV_BASE_MSAN_H

#include "base/base.h"

__attribute__((weak)) void __msan_unpoison(const volatile void *data, size_t size);

static inline bool msan_is_present(void)
{
    return UNLIKELY(__msan_unpoison != NULL);
}

static inline void msan_unpoison(const void *data, size_t size)
{
    if (msan_is_present())
        __msan_unpoison(data, size);
}

bool msan_switch_slow(bool to_engine);

/* Says whose code this thread runs next, and returns whether it was bediv's. The arguments of the
 * subject's next call then count as initialised. */
static inline bool msan_switch(bool to_engine)
{
    return msan_is_present() && msan_switch_slow(to_engine);
}

static inline void msan_switch_back(const bool *was_in_engine)
{
    msan_switch(*was_in_engine);
}

/* These hold to the end of the block. */
#define MSAN_SCOPE(in_engine) \
    CLEANUP(msan_switch_back) \
    __attribute__((unused)) const bool msan_before = msan_switch(in_engine)
#define MSAN_IN_ENGINE MSAN_SCOPE(true)
#define MSAN_IN_SUBJECT MSAN_SCOPE(false)

#endif
