#include "strategy/hill/archive.h"

enum { MAX_SPECIMENS = 1 << 20, MAX_BYTES = 1 << 30, NEW_RIVALS = 3 };

void cabinet_init(struct cabinet *cabinet, struct shared *shared, struct landscape *landscape)
{
    *cabinet = (struct cabinet){append_log_create(shared, MAX_SPECIMENS, MAX_BYTES),
                                .landscape = landscape};
    cabinet->news = shared_alloc(shared, MAX_SPECIMENS * sizeof *cabinet->news);
}

struct specimen *cabinet_reserve(const struct cabinet *cabinet, size_t size)
{
    return append_log_reserve(&cabinet->specimens, size);
}

void cabinet_publish(struct cabinet *cabinet, const struct specimen *specimen, size_t size,
                     const struct trace *trace, bool is_new)
{
    uint32_t number = (uint32_t)append_log_publish(&cabinet->specimens, specimen, size);
    landscape_crown(cabinet->landscape, trace->hits, trace->quiet, specimen->cost,
                    specimen->is_valid, number);
    if (is_new)
        cabinet->news[cabinet->news_count++ % MAX_SPECIMENS] = number;
}

static struct specimen *get(const struct cabinet *cabinet, size_t number)
{
    return append_log_get(&cabinet->specimens, number, &(size_t){0});
}

struct specimen *cabinet_pick_rare(const struct cabinet *cabinet, size_t side, struct rng *rng)
{
    const struct side *sides = cabinet->landscape->sides;
    side = sides[side].count ? side : SIDE_ALL;
    return sides[side].count ? get(cabinet, landscape_pick_rare(cabinet->landscape, side, rng))
                             : NULL;
}

static float wear_of(const struct specimen *specimen)
{
    return (float)(specimen->turns + 1) * specimen->cost;
}

/* Each doubling of the age is as likely as any other. Of a few, it takes the least worn. */
struct specimen *cabinet_pick_newest(const struct cabinet *cabinet, struct rng *rng)
{
    uint32_t count = (uint32_t)cabinet->news_count;
    struct specimen *best = NULL;
    for (int i = 0; count && i < NEW_RIVALS; i++) {
        uint32_t youngest = 1U << rng_below(rng, 32 - (uint32_t)__builtin_clz(count));
        uint32_t age = youngest + rng_below(rng, MIN(youngest, count - youngest + 1));
        struct specimen *rival = get(cabinet, cabinet->news[count - age]);
        if (rival && (!best || wear_of(rival) < wear_of(best)))
            best = rival;
    }
    return best;
}

/* Half of the picks go through the cases with new coverage in order, so that none is missed. */
struct specimen *cabinet_pick_to_probe(struct cabinet *cabinet, struct rng *rng)
{
    if (cabinet->news_probed < cabinet->news_count && rng_below(rng, 2))
        return get(cabinet, cabinet->news[cabinet->news_probed++ % MAX_SPECIMENS]);
    return rng_below(rng, 2) ? cabinet_pick_newest(cabinet, rng)
                             : cabinet_pick_rare(cabinet, rng_below(rng, SIDE_COUNT), rng);
}
