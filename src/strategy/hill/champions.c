#include "strategy/hill/champions.h"

#include <math.h>
#include <string.h>

/* What each doubling of a branch's picks adds to its ln c(b). It is about ln 2, so a branch that
 * has been picked twice as often counts as twice as common. */
#define PICK_PENALTY 0.7F

enum {
    TOURNAMENT_SIZE = 12,
    UNITS_PER_NAT = 256,   /* cheapness falls by this much when the cost grows by a factor of e */
    CHEAPNESS_MARGIN = 64, /* so a case must cost about a fifth less to be archived as a champion */
    COMMON_TRACES = 1000,  /* a branch with this many needs no cheaper champion */
    VACANT = UINT16_MAX,   /* as a cheapness, so that champions_would_improve passes it over */
};

void champions_init(struct champions *self, struct shared *shared)
{
    self->cheapness = shared_alloc(shared, BRANCH_LIMIT * sizeof *self->cheapness);
    self->of_branch = shared_alloc(shared, BRANCH_LIMIT * sizeof *self->of_branch);
    self->branches = shared_alloc(shared, BRANCH_LIMIT * sizeof *self->branches);
    self->count = shared_alloc(shared, sizeof *self->count);
}

static unsigned cheapness_of(float cost)
{
    return UINT16_MAX / 2 - (unsigned)(logf(cost) * UNITS_PER_NAT);
}

bool champions_would_improve(const struct champions *self, const struct trace *trace, float cost)
{
    unsigned lowest = UINT16_MAX;
    unsigned other = UINT16_MAX;
    size_t count = trace->stable;
#pragma GCC unroll 2
    for (size_t i = 0; i < (count + 1) / 2; i++) {
        lowest = MIN(lowest, self->cheapness[hit_branch(trace->hits[i])]);
        other = MIN(other, self->cheapness[hit_branch(trace->hits[count - 1 - i])]);
    }
    return MIN(lowest, other) + CHEAPNESS_MARGIN < cheapness_of(cost);
}

bool champions_would_fill_vacancy(const struct champions *self, const struct trace *trace)
{
    bool would = false;
    for (size_t i = 0; i < trace->stable; i++)
        would |= self->cheapness[hit_branch(trace->hits[i])] == VACANT;
    return would;
}

void champions_update(struct champions *self, const struct trace *trace, float cost,
                      uint32_t number)
{
    unsigned cheapness = cheapness_of(cost);
    for (size_t i = 0; i < trace->stable + trace->extra; i++) {
        uint32_t branch = hit_branch(trace_steering_hit(trace, i));
        if (self->cheapness[branch] >= cheapness && self->cheapness[branch] != VACANT)
            continue;
        self->of_branch[branch].number = number;
        if (!__atomic_exchange_n(&self->cheapness[branch], (uint16_t)cheapness, __ATOMIC_RELEASE))
            self->branches[(*self->count)++ % BRANCH_LIMIT] = branch;
    }
}

float champions_set_count(struct champions *self, uint32_t branch, float count)
{
    if (count >= COMMON_TRACES && self->cheapness[branch] && self->cheapness[branch] != VACANT)
        self->cheapness[branch] = UINT16_MAX - CHEAPNESS_MARGIN;
    return self->of_branch[branch].log_count = logf(count + 1);
}

/* A float that is not negative is ordered as its bits are. So a candidate is one integer, with its
 * rank above its branch, and the tournament has no jump to mispredict. */
uint32_t champions_pick_rare(struct champions *self, struct rng *rng)
{
    uint64_t lowest = UINT64_MAX;
    uint64_t count = champions_count(self);
    uint64_t bits = rng_next(rng) | 1;
    for (size_t i = 0; i < MIN(TOURNAMENT_SIZE, count); i++, bits *= 0xd1342543de82ef95) {
        uint32_t branch = self->branches[(bits >> 32) * count >> 32];
        const struct champion *each = &self->of_branch[branch];
        float rank = each->log_count + PICK_PENALTY * (float)(32 - __builtin_clz(each->picks | 1));
        uint32_t order = 0;
        memcpy(&order, &rank, sizeof order);
        order = each->number == NO_CHAMPION ? INT32_MAX : order;
        lowest = MIN(lowest, (uint64_t)order << 32 | i << 28 | branch);
    }
    struct champion *best = &self->of_branch[lowest % BRANCH_LIMIT];
    best->picks++;
    return best->number;
}

bool champions_renumber(const struct champions *self, const uint32_t *numbers, size_t count)
{
    bool has_vacancies = false;
    for (size_t i = 0, end = champions_count(self); i < end; i++) {
        uint32_t branch = self->branches[i] % BRANCH_LIMIT;
        uint32_t old = self->of_branch[branch].number;
        uint32_t number = old < count ? numbers[old] : NO_CHAMPION;
        self->of_branch[branch].number = number;
        if (number == NO_CHAMPION) {
            self->cheapness[branch] = VACANT;
            has_vacancies = true;
        }
    }
    return has_vacancies;
}
