#include "corpus/owners.h"

#include "base/rng.h"

enum { FEWEST_SLOTS = 1024 };

static struct owner_slot *find(const struct owners *self, uint64_t key)
{
    size_t at = rng_mix(key) & (self->slot_count - 1);
    while (self->slots[at].key && self->slots[at].key != key)
        at = (at + 1) & (self->slot_count - 1);
    return &self->slots[at];
}

static void grow(struct owners *self)
{
    AUTO_FREE struct owner_slot *old = self->slots;
    size_t count = self->slot_count;
    self->slot_count = MAX(2 * count, FEWEST_SLOTS);
    self->slots = memory_zeroed(self->slot_count, sizeof *self->slots);
    for (size_t i = 0; i < count; i++)
        if (old[i].key)
            *find(self, old[i].key) = old[i];
}

/* Returns the key's former owner, or NULL. */
static struct owner *take_over(struct owners *self, uint64_t key, size_t number)
{
    if (2 * self->slots_used >= self->slot_count)
        grow(self);
    struct owner_slot *slot = find(self, key);
    struct owner *former = slot->key ? &self->cases[slot->owner] : NULL;
    self->slots_used += !former;
    *slot = (struct owner_slot){key, number};
    return former;
}

size_t owners_add(struct owners *self, struct features features)
{
    size_t number = APPEND(self->cases, self->case_count, (struct owner){0, features.count});
    for (size_t i = 0; i < features.count; i++) {
        uint32_t hit = features.hits[i];
        uint64_t key = (uint64_t)(hit_branch(hit) << 8 | hit_bucket(hit)) << 2 | 2;
        struct owner *former =
            take_over(self, key + (features.is_valid && !feature_is_objective(hit)), number);
        if (!former || --former->features)
            continue;
        former->is_superseded = true;
        APPEND(self->superseded, self->superseded_count, (size_t)(former - self->cases));
    }
    return number;
}

void owners_note_file(struct owners *self, size_t number, uint64_t name, bool was_made)
{
    struct owner *former = take_over(self, name | UINT64_C(1) << 63, number);
    if (former)
        former->name = 0;
    self->cases[number].name = was_made ? name : 0;
}

bool owners_take_superseded(struct owners *self, size_t *number)
{
    while (self->superseded_count) {
        *number = self->superseded[--self->superseded_count];
        if (self->cases[*number].name)
            return true;
    }
    return false;
}

void owners_free(struct owners *self)
{
    free(self->cases);
    free(self->slots);
    free(self->superseded);
}
