/* The comparison log: the operands of one run's comparisons. It is global, as the subject's code
 * fills it. Each site gets only a few entries, so that a hot loop cannot crowd out the rest. */
#ifndef BEDIV_COVERAGE_CMP_LOG_H
#define BEDIV_COVERAGE_CMP_LOG_H

#include "coverage/cmp_patch.h"

enum { CMP_LOG_NUMBERS = 6144, CMP_LOG_TEXTS = 512, CMP_LOG_TEXT_SIZE = 64 };

/* What a site asks of `b` and `a`. The code may go on either answer, so "above" is "at most". */
enum relation {
    RELATION_UNKNOWN,
    RELATION_EQUAL,
    RELATION_BELOW, /* these two are unsigned */
    RELATION_AT_MOST,
    RELATION_LESS, /* and these signed */
    RELATION_NO_GREATER,
};

struct number_pair {
    uint64_t a, b;
    uint32_t site;
    uint8_t width;
    uint8_t relation;
    uint8_t visit; /* how often the site was reached before, up to 255 */
    bool is_a_constant : 1;
    bool is_real : 1;
    bool is_among_many : 1; /* `a` is one case of a large switch */
    bool is_last : 1;       /* the site has no room for more, as in a loop */
};

struct text_pair {
    uint32_t site;
    uint8_t sizes[2];
    char bytes[2][CMP_LOG_TEXT_SIZE];
};

struct cmp_log {
    struct cmp_watch watch; /* the sites that are logged; if it has none, all are */
    size_t cost;            /* of the logging, in hits */

    /* The site that was most often reached with more on the stack than ever before. */
    struct recursion {
        uint32_t site, depth;
    } deepest;

    _Atomic size_t number_count, text_count; /* these may pass their limits */
    struct text_pair texts[CMP_LOG_TEXTS];
    struct number_pair numbers[CMP_LOG_NUMBERS];
};

static inline size_t cmp_log_number_count(const struct cmp_log *log)
{
    size_t count = log->number_count;
    return MIN(count, CMP_LOG_NUMBERS);
}

static inline size_t cmp_log_text_count(const struct cmp_log *log)
{
    size_t count = log->text_count;
    return MIN(count, CMP_LOG_TEXTS);
}

void cmp_log_copy(struct cmp_log *to, const struct cmp_log *from);

/* These bracket a run. The log lasts until the next start. Watched sites stay switched on, as the
 * next run often has the same, until cmp_log_release. A whole program gives NULL, for the watch
 * that its worker has left in the log. */
const struct cmp_log *cmp_log_start(const struct cmp_watch *watch);
void cmp_log_stop(void);
void cmp_log_release(void);
bool cmp_log_is_on(void);

/* For cmp_trace, and so they use no vector register. The first counts a visit, and says whether the
 * site at an address still has room. It fills in the pair's `site` and `visit`. */
bool cmp_log_admits(uintptr_t address, struct number_pair *pair);
void cmp_log_numbers(const struct number_pair *pair);
void cmp_log_cases(const struct number_pair *pair, const uint64_t *cases, size_t count);

/* From now on the log is in this memory, which a whole program shares with its worker. */
void cmp_log_share(struct cmp_log *shared);

/* Drops what has been logged so far, which came before bd_begin and so is not the subject's. */
void cmp_log_clear(void);

/* The second drops what has been logged since the first. */
void cmp_log_pause(void);
void cmp_log_resume(void);

#endif
