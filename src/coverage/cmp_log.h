/* The comparison log: the operands of one run's comparisons that came out unequal, for
 * input-to-state substitution. It is global, as the subject's code fills it. Each site gets
 * only a few entries, so that a hot loop cannot crowd out the rest. */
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
    size_t cost; /* of the logging, in hits */
};

/* These bracket a run. The log lasts until the next start. */
const struct cmp_log *cmp_log_start(void);
void cmp_log_stop(void);
bool cmp_log_is_on(void);

/* For cmp_trace, and so they use no vector register. The first counts a visit, and says whether the
 * site at an address still has room. */
bool cmp_log_admits(uintptr_t address, uint32_t *site);
void cmp_log_numbers(uint32_t site, unsigned width, uint64_t a, uint64_t b, bool is_a_constant);
void cmp_log_cases(uint32_t site, unsigned width, uint64_t value, const uint64_t *cases,
                   size_t count);

/* From now on the log is in this memory, which a whole program shares with its worker. */
void cmp_log_share(struct cmp_log *shared);

/* Drops what has been logged so far, which came before bd_begin and so is not the subject's. */
void cmp_log_clear(void);

#endif
