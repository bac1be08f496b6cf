/* What one worker has seen its generator make: the sizes of all runs and the assumptions that they
 * broke, and of a sample of them the alternatives that they took and a few inputs. It is in shared
 * memory, and only that worker writes it. */
#ifndef BEDIV_DETAILS_GENERATED_H
#define BEDIV_DETAILS_GENERATED_H

#include "case/case.h"
#include "details/excerpt.h"

enum { SIZE_CLASSES = 33, MAX_REJECTIONS = 64, ALTERNATIVE_SLOTS = 1 << 13, SAMPLES = 4 };

struct generated {
    uint64_t sizes[2][SIZE_CLASSES][2]; /* by having an input, by bit length, and by being valid */
    struct rejection {
        const char *place_key, *condition_key;
        uint64_t runs;
        char place[256], condition[256];
    } rejections[MAX_REJECTIONS];

    uint64_t examined;
    struct alternative_count {
        struct alternative alternative;
        uint64_t cases, valid_cases;
        uint64_t last_examined; /* a case counts once */
    } alternatives[ALTERNATIVE_SLOTS];

    uint64_t sampled[2]; /* by being valid, as are the samples */
    struct excerpt samples[2][SAMPLES];
};

void generated_count_rejection(struct generated *self, const bd_case *c);

static inline void generated_count_run(struct generated *self, const bd_case *c,
                                       enum verdict verdict)
{
    size_t size = excerpt_measure(&c->record);
    size_t bits = size ? 64 - (size_t)__builtin_clzll(size) : 0;
    self->sizes[c->record.state->has_input][MIN(bits, SIZE_CLASSES - 1)]
               [verdict == VERDICT_VALID]++;
    if (verdict == VERDICT_INVALID)
        generated_count_rejection(self, c);
}

/* Early runs are in the sample more often, so that a short campaign has one too. */
static inline bool generated_samples_run(uint64_t runs)
{
    enum { EARLY_RUNS = 1 << 14, EARLY_PERIOD = 7, PERIOD = 509 };
    return runs < EARLY_RUNS ? runs % EARLY_PERIOD == 1 : runs % PERIOD == 0;
}

void generated_count_alternatives(struct generated *self, const struct alternative_list *list,
                                  bool is_valid);

/* Where a run of the sample is to be kept, or NULL. */
struct excerpt *generated_take_sample(struct generated *self, bool is_valid);

/* ---- In the supervisor, over all the workers ---- */

/* On the heap, the commonest first. A NULL key ends them. */
struct rejection *generated_sum_rejections(const struct generated *all, size_t count);

/* As members of a JSON object. It may run the symbolizer. */
void generated_format(const struct generated *all, size_t count, struct text *out);

#endif
