/* The operands of one run's comparisons that came out unequal. The list is global, as the
 * compilers' callbacks fill it, and bounded: a site gets only a few entries. */
#ifndef BEDIV_OPERANDS_H
#define BEDIV_OPERANDS_H

#include "base/base.h"

enum { OPERANDS_NUMBERS = 4096, OPERANDS_TEXTS = 512, OPERANDS_TEXT_SIZE = 64 };

struct operands {
    _Atomic size_t number_count, text_count; /* these may pass their limits */
    struct number_pair {
        uint64_t a, b;
        uint32_t site;
        uint8_t width;
        bool is_a_constant;
    } numbers[OPERANDS_NUMBERS];
    struct text_pair {
        uint32_t site;
        uint8_t sizes[2];
        char bytes[2][OPERANDS_TEXT_SIZE];
    } texts[OPERANDS_TEXTS];
    size_t cost; /* of noting them, in hits */
};

/* These bracket a run. The list lasts until the next start. */
const struct operands *operands_start(void);
void operands_stop(void);

/* Drops what has been noted so far, as it was not the subject's. */
void operands_clear(void);

#endif
