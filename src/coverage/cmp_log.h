/* The operands of one run's comparisons that came out unequal. The list is global, as the
 * compilers' callbacks fill it, and bounded: a site gets only a few entries. */
#ifndef BEDIV_COVERAGE_CMP_LOG_H
#define BEDIV_COVERAGE_CMP_LOG_H

#include "base/base.h"

enum { CMP_LOG_NUMBERS = 4096, CMP_LOG_TEXTS = 512, CMP_LOG_TEXT_SIZE = 64 };

struct cmp_log {
    _Atomic size_t number_count, text_count; /* these may pass their limits */
    struct number_pair {
        uint64_t a, b;
        uint32_t site;
        uint8_t width;
        bool is_a_constant;
    } numbers[CMP_LOG_NUMBERS];
    struct text_pair {
        uint32_t site;
        uint8_t sizes[2];
        char bytes[2][CMP_LOG_TEXT_SIZE];
    } texts[CMP_LOG_TEXTS];
    size_t cost; /* of noting them, in hits */
};

/* These bracket a run. The list lasts until the next start. */
const struct cmp_log *cmp_log_start(void);
void cmp_log_stop(void);

/* Drops what has been noted so far, as it was not the subject's. */
void cmp_log_clear(void);

#endif
