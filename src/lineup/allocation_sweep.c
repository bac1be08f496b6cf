#include "lineup/allocation_sweep.h"

enum { NEAR = 256, NEAR_STEPS = 2 * NEAR + 1 };

void allocation_sweep_start(struct allocation_sweep *self, int64_t saved)
{
    self->saved = saved;
    self->has_begun = false;
    self->count = 0;
    self->step = 0;
    self->list.count = 0;
}

/* The nearest come first. A step that has nothing to try gives 0. */
static int64_t ordinal_of_step(const struct allocation_sweep *self, size_t step)
{
    int64_t centre = MIN(llabs(self->saved), (int64_t)self->count);
    if (step >= NEAR_STEPS) {
        int64_t listed = self->list.items[step - NEAR_STEPS].ordinal;
        return llabs(listed - centre) > NEAR ? listed : 0;
    }
    int64_t distance = (int64_t)(step + 1) / 2;
    int64_t near = centre + (step % 2 ? distance : -distance);
    return near > 0 && near <= self->count && near != llabs(self->saved) ? near : 0;
}

bool allocation_sweep_next(struct allocation_sweep *self, int64_t *choice)
{
    int64_t count = self->count;
    *choice = 0;
    if (!self->has_begun)
        return self->has_begun = true;
    if (!self->saved) {
        int64_t step = (int64_t)++self->step;
        *choice = step <= count ? step : count - step;
        return step <= 2 * count;
    }
    size_t listed = self->list.count;
    while (!*choice && self->step < NEAR_STEPS + MIN(listed, ALLOCATION_LIST_SIZE))
        *choice = ordinal_of_step(self, self->step++) * (self->saved < 0 ? -1 : 1);
    return *choice;
}
