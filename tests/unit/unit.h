/* cmocka, and a case to run bodies in without a supervisor. */
#ifndef UNIT_H
#define UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "case/case.h"
#include "case/dictionary.h"
#include "case/stream.h"
#include "diversity/trace_counts.h"

#include <math.h>

#define assert_near(actual, expected, margin)                                    \
    do {                                                                         \
        double seen = (actual);                                                  \
        if (!(fabs(seen - (expected)) <= (margin)))                              \
            fail_msg("%s is %.9g, not %.9g", #actual, seen, (double)(expected)); \
    } while (0)

enum { BUDGET = 10000 };

struct rig {
    struct source fresh; /* answers as a new case under any strategy is answered */
    struct shared shared;
    struct dictionary words;
    struct rng rng;
    struct stream stream;
    bd_impl_property property;
    bd_case c;
};

static inline int rig_open(void **state)
{
    static struct rig rig;
    rig = (struct rig){.fresh = {NULL, &rig.stream, &rig.stream, true},
                       .rng = rng_seeded(1),
                       .property = {"unit", "here"}};
    dictionary_load(&rig.words, &(struct strings){0}, &(struct error){0});
    rig.stream = stream_create(&rig.shared, BUDGET, &rig.rng);
    rig.c = (bd_case){.property = &rig.property,
                      .record = record_create(&rig.shared, BUDGET),
                      .budget = budget_create(BUDGET, BUDGET),
                      .words = &rig.words};
    *state = &rig;
    return 0;
}

static inline int rig_close(void **state)
{
    struct rig *rig = *state;
    case_free(&rig->c);
    dictionary_free(&rig->words);
    shared_free(&rig->shared);
    return 0;
}

static inline enum verdict rig_run_on(struct rig *rig, bd_impl_body *body, struct source *source)
{
    rig->property.body = body;
    return case_run(&rig->c, source);
}

static inline enum verdict rig_run(struct rig *rig, bd_impl_body *body)
{
    stream_load(&rig->stream, NULL, 0);
    return rig_run_on(rig, body, &rig->fresh);
}

static inline unsigned count_trace(const struct tally *tally, const struct trace *trace, bool valid)
{
    columns_mark(&tally->marks, trace->hits, trace->count);
    unsigned new_to = trace_counts_add(tally, trace, valid);
    columns_clear_marks(&tally->marks);
    return new_to;
}

#define RIGGED(test) cmocka_unit_test_setup_teardown(test, rig_open, rig_close)

#endif
