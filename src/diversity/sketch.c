#include "diversity/sketch.h"

#include <stdatomic.h>

enum { HIGHEST_RANK = 47, SPARED_FROM_BITS = SKETCH_BITS + 2 };

struct sketches sketches_create(struct shared *shared, size_t owners)
{
    struct sketches sketches;
    sketches.used = shared_alloc(shared, sizeof *sketches.used);
    sketches.numbers = shared_alloc(shared, owners * sizeof *sketches.numbers);
    sketches.items = shared_alloc(shared, SKETCH_LIMIT * sizeof *sketches.items);
    return sketches;
}

struct sketch *sketches_make(const struct sketches *sketches, size_t owner)
{
    if (*sketches->used < SKETCH_LIMIT)
        atomic_compare_exchange_strong(&sketches->numbers[owner], &(uint32_t){0},
                                       ++*sketches->used);
    uint32_t number = sketches->numbers[owner];
    return number - 1 < SKETCH_LIMIT ? &sketches->items[number - 1] : NULL;
}

struct offer sketch_offer_of(uint64_t hash)
{
    unsigned zeros = (unsigned)__builtin_ctzll(hash | UINT64_C(1) << (HIGHEST_RANK - 1));
    return (struct offer){(unsigned)(hash >> (64 - SKETCH_BITS)), (uint8_t)(zeros + 1),
                          UINT64_C(1) << (SPARED_FROM_BITS + zeros)};
}

/* The ranks that such a sketch is spared change nothing, as if each register had reached them. */
static double chance_of_change(const struct sketch *sketch, enum population population,
                               uint64_t count)
{
    uint64_t rounds = count >> SPARED_FROM_BITS;
    unsigned spared = rounds ? 64 - (unsigned)__builtin_clzll(rounds) : 0;
    uint64_t sum = 0;
    for (size_t i = 0; i < SKETCH_REGISTERS; i++) {
        unsigned rank = MAX(sketch->registers[i][population], spared);
        sum += UINT64_C(1) << HIGHEST_RANK >> MIN(rank, HIGHEST_RANK);
    }
    return (double)sum / (double)(UINT64_C(1) << (HIGHEST_RANK + SKETCH_BITS));
}

double sketch_count(struct sketch *sketch, enum population population, const struct offer *offer,
                    double count)
{
    uint8_t *highest = &sketch->registers[offer->index][population];
    if (*highest >= offer->rank)
        return 0;
    double chance = chance_of_change(sketch, population, (uint64_t)count);
    *highest = offer->rank;
    return 1 / chance;
}
