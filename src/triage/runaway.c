#include "triage/runaway.h"

#include "executor/failure.h"

#include <math.h>

enum {
    WIDEST_SCALE = 64, /* in bits */
    BISECTIONS = 12,
    GRADUAL = 16, /* the longest case that ends is within this factor of one that does not */
};

static uint64_t scaled(const struct choice *choice, double factor)
{
    switch (choice->kind) {
    case CHOICE_INT:
        return (uint64_t)(int64_t)((double)(int64_t)choice->value * factor);
    case CHOICE_UINT:
    case CHOICE_CHOOSE:
        return (uint64_t)((double)choice->value * factor);
    case CHOICE_DOUBLE:
        return double_bits(double_from_bits(choice->value) * factor);
    default:
        return choice->value;
    }
}

static uint64_t count_draws(const struct runner *runner)
{
    const struct record_state *state = worker_record(&runner->worker)->state;
    return state->choice_count + state->excess;
}

/* Runs the case with its numbers divided by 2 to the power of `bits`, which is above 0. */
static bool ends_when_scaled(struct runner *runner, const struct choices *choices, double bits)
{
    CLEANUP(choices_free) struct choices smaller = choices_duplicate(choices);
    for (size_t i = 0; i < choices->count; i++)
        ((struct choice *)smaller.items)[i].value = scaled(&choices->items[i], exp2(-bits));
    return runner_run(runner, &(struct proposal){smaller}, &(struct error){0}) !=
               EXIT_REASON_INVALID ||
           !failure_is_runaway(&runner->worker);
}

bool runaway_is_counted(struct runner *runner, const struct choices *choices)
{
    uint64_t endless = count_draws(runner);
    double too_few = 0;
    double enough = WIDEST_SCALE + 1;
    runner_reset(runner, runner->settings.timeout, false);
    if (!ends_when_scaled(runner, choices, enough))
        return false;
    for (int i = 0; i < BISECTIONS; i++) {
        double middle = (too_few + enough) / 2;
        if (!ends_when_scaled(runner, choices, middle))
            too_few = middle;
        else if (count_draws(runner) * GRADUAL >= endless)
            return true;
        else
            enough = middle;
    }
    return false;
}
