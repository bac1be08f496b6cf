#include "strategy/hill/aimer.h"

#include <math.h>

/* A target's share of the picks falls as its traces to this power, and by e over such a distance.
 */
#define COMMONNESS_EXPONENT 0.2F
#define DISTANCE_SCALE 4.0F
#define SMALLER 0.97F
#define LARGEST_NEWEST 4.0F /* times the weight of the smallest */

enum {
    TOURNAMENT_SIZE = 4,
    FURTHER_ONE_IN = 8,
    LOCAL_TRACES = 1 << 20,
    FREE_OFFERS = 256,
    EXACT_COUNTS = 32,
    TRIES_TO_SHRINK = 48
};

struct aimer aimer_create(struct shared *shared, const struct aim *aim)
{
    if (!aim)
        return (struct aimer){0};
    return (struct aimer){aim, shared_alloc(shared, sizeof(struct aimer_state)),
                          hashset_create(shared, STORE_OTHER, LOCAL_TRACES)};
}

static struct champions *champions_of(struct archive *archive, uint32_t branch)
{
    struct champions *generated = &archive->champions[SCOPE_ALL];
    struct champions *fed = &archive->champions[CHAMPIONS_FED];
    return champions_have(generated, branch) ? generated : champions_have(fed, branch) ? fed : NULL;
}

/* One of the nearest that have been reached, or now and then one further off. NULL if none has. */
static const struct aim_step *pick_step(const struct aim_target *target, struct archive *archive,
                                        struct rng *rng)
{
    const struct aim_step *picked = NULL;
    uint32_t equals = 0;
    for (const struct aim_step *step = target->steps; step < target->steps + target->count;
         step++) {
        if (!champions_of(archive, step->branch))
            continue;
        if (picked && step->distance > picked->distance) {
            if (!picked->distance || rng_below(rng, FURTHER_ONE_IN))
                break;
            equals = 0;
        }
        picked = rng_below(rng, ++equals) ? picked : step;
    }
    return picked;
}

bool aimer_is_near(const struct aimer *self, struct archive *archive, uint64_t call)
{
    const struct aim_target *target = &self->aim->targets[call % self->aim->target_count];
    for (size_t i = 0; !self->state->is_near && i < target->count; i++)
        self->state->is_near = champions_of(archive, target->steps[i].branch);
    return self->state->is_near;
}

static const struct aim_step *pick_target(const struct aimer *self, struct archive *archive,
                                          struct rng *rng)
{
    const struct aim_step *best = NULL;
    uint32_t *best_picks = NULL;
    float lowest = INFINITY;
    for (int i = 0; i < TOURNAMENT_SIZE; i++) {
        uint32_t number = rng_below(rng, self->aim->target_count);
        const struct aim_step *step = pick_step(&self->aim->targets[number], archive, rng);
        if (!step)
            continue;
        float log_count = champions_of(archive, step->branch)->of_branch[step->branch].log_count;
        float rank = logf((float)self->state->picks[number] + 1) + COMMONNESS_EXPONENT * log_count +
                     (float)step->distance / DISTANCE_SCALE;
        if (rank < lowest) {
            lowest = rank;
            best = step;
            best_picks = &self->state->picks[number];
        }
    }
    if (best)
        ++*best_picks;
    return best;
}

struct case_tree *aimer_pick(const struct aimer *self, struct archive *archive, struct rng *rng,
                             struct aimed_batch *batch)
{
    const struct aim_step *step = pick_target(self, archive, rng);
    if (!step)
        return NULL;
    struct aimed_branch *aimed = &self->state->branches[self->aim->number_of[step->branch]];
    enum aimed_kind kind = rng_below(rng, AIMED_KINDS);
    uint32_t slot = rng_below(rng, AIMER_PARENTS);
    uint32_t number = aimed->parents[kind][slot];
    aimed->picks++;
    aimed->is_wanted = true;
    *batch = (struct aimed_batch){step->branch, slot,
                                  number && kind == AIMED_SMALLEST &&
                                      aimed->smallest[slot].tries < TRIES_TO_SHRINK};
    const struct champions *champions = champions_of(archive, step->branch);
    return archive_get(archive, number ? number - 1 : champions->of_branch[step->branch].number);
}

/* Returns whether any of its hit counts is new among the cases of that branch. */
static bool add_pairs(const struct aimer *self, const struct aimed_branch *aimed,
                      const struct trace *trace)
{
    uint64_t key = (uint64_t)(aimed - self->state->branches) << 32;
    bool is_new = false;
    for (const uint32_t *hit = trace->hits; hit < trace->hits + trace->stable; hit++) {
        uint32_t count = MIN(hit_count(*hit), EXACT_COUNTS);
        size_t pair = rng_mix(key | hit_branch(*hit) << 8 | count) % AIMER_PAIRS;
        is_new |= !(self->state->pairs[pair / 8] >> pair % 8 & 1);
        self->state->pairs[pair / 8] |= (uint8_t)(1 << pair % 8);
    }
    return is_new;
}

static uint32_t *replace_smallest(struct aimed_branch *aimed, size_t slot, float weight)
{
    aimed->smallest[slot] = (struct smallest_parent){weight};
    return &aimed->parents[AIMED_SMALLEST][slot];
}

/* New local traces may never run out, so ever fewer of them are archived. */
static uint32_t *find_place(const struct aimer *self, struct aimed_branch *aimed,
                            const struct trace *trace, bool is_locally_new, float weight,
                            struct rng *rng)
{
    const uint32_t *numbers = aimed->parents[AIMED_SMALLEST];
    const struct smallest_parent *smallest = aimed->smallest;
    size_t largest = 0;
    for (size_t i = 1; i < AIMER_PARENTS && numbers[largest]; i++)
        largest = !numbers[i] || smallest[i].weight > smallest[largest].weight ? i : largest;
    if (!numbers[largest] || weight < SMALLER * smallest[largest].weight)
        return replace_smallest(aimed, largest, weight);
    if (is_locally_new && rng_below(rng, ++aimed->offers) < FREE_OFFERS)
        return &aimed->parents[AIMED_VARIED][rng_below(rng, AIMER_PARENTS)];
    return weight < LARGEST_NEWEST * smallest[largest].weight &&
                   aimed->newest_count < aimed->picks && add_pairs(self, aimed, trace)
               ? &aimed->parents[AIMED_NEWEST][aimed->newest_count++ % AIMER_PARENTS]
               : NULL;
}

/* The case goes to the wanted branch that has had the fewest offers. */
struct aimed_case aimer_offer(const struct aimer *self, const struct trace *trace, float weight,
                              struct aimed_batch batch, struct rng *rng)
{
    struct aimed_case result = {0};
    struct aimed_branch *rarest = NULL;
    uint64_t hash = 0;
    for (const uint32_t *hit = trace->hits; hit < trace->hits + trace->stable; hit++) {
        unsigned number = self->aim->number_of[hit_branch(*hit)];
        if (!number)
            continue;
        struct aimed_branch *aimed = &self->state->branches[number];
        hash += rng_mix(number << 8 | hit_bucket(*hit));
        result.hits_branch |= hit_branch(*hit) == batch.branch;
        if ((aimed->is_wanted || self->aim->is_on_target[number]) &&
            (!rarest || aimed->offers < rarest->offers))
            rarest = aimed;
    }
    struct aimed_branch *own = &self->state->branches[self->aim->number_of[batch.branch]];
    own->smallest[batch.slot].tries += batch.shrinks;
    if (!rarest)
        return result;
    if (result.hits_branch && rng_below(rng, 2))
        rarest = own;
    result.is_locally_new = hashset_put(&self->local_traces, hash, 0, 1);
    result.place =
        batch.shrinks && result.hits_branch && weight < SMALLER * own->smallest[batch.slot].weight
            ? replace_smallest(own, batch.slot, weight)
            : find_place(self, rarest, trace, result.is_locally_new, weight, rng);
    return result;
}

void aimer_forget_parents(const struct aimer *self)
{
    if (self->aim)
        shared_discard(self->state->branches, sizeof self->state->branches);
}
