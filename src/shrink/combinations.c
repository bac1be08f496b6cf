/* The pass that makes several edits at once, for a small tree whose parts depend on each other. In
 * a typed term, say, a type and a value must shrink together, and an index must fall as a binder
 * goes. There are too many combinations to list, so they are sampled, with a fixed seed. */
#include "shrink/shrinker.h"

enum {
    MOST_CHOICES = 64,
    MOST_EDITS = 3,
    MOST_DONORS = 16,
    SAMPLES_PER_CHOICE = 4000,
    RUNS_PER_CHOICE = 50
};

struct replacement {
    struct range old, with;
};

/* A span, and what could take its place. */
struct site {
    struct range old;
    struct range donors[MOST_DONORS];
    size_t count;
};

struct sites {
    struct site *items;
    size_t count;
};

static size_t size_of(struct range range)
{
    return range.to - range.from;
}

static bool is_recursive(const struct shrinker *s)
{
    for (uint32_t number = 1; number <= s->span_count; number++)
        for (uint32_t outer = s->spans[number].parent; outer; outer = s->spans[outer].parent)
            if (s->spans[outer].origin == s->spans[number].origin)
                return true;
    return false;
}

static bool have_same_choices(const struct shrinker *s, struct range a, struct range b)
{
    return size_of(a) == size_of(b) && choices_match_at(&s->best, a.from, b.from, size_of(a));
}

/* The other spans of its origin that differ from it, and from each other. */
static struct site site_of(const struct shrinker *s, const struct span *span)
{
    struct site site = {range_of(span)};
    for (uint32_t number = 1; number <= s->span_count && site.count < MOST_DONORS; number++) {
        struct range donor = range_of(&s->spans[number]);
        bool serves =
            s->spans[number].origin == span->origin && !have_same_choices(s, donor, site.old);
        for (size_t i = 0; serves && i < site.count; i++)
            serves = !have_same_choices(s, donor, site.donors[i]);
        if (serves)
            site.donors[site.count++] = donor;
    }
    return site;
}

static struct sites find_sites(const struct shrinker *s)
{
    struct sites sites = {0};
    for (uint32_t number = 1; number <= s->span_count; number++) {
        struct site site = site_of(s, &s->spans[number]);
        const struct site *last = sites.count ? &sites.items[sites.count - 1] : NULL;
        if (site.count && !(last && last->old.from == site.old.from && last->old.to == site.old.to))
            APPEND(sites.items, sites.count, site);
    }
    return sites;
}

/* To hoist a descendant is to delete what is around it, which leaves it open to other edits. */
static size_t pick_replacement(const struct sites *sites, struct rng *rng, struct replacement *out)
{
    const struct site *site = &sites->items[rng_below(rng, (uint32_t)sites->count)];
    struct range old = site->old;
    struct range with = site->donors[rng_below(rng, (uint32_t)site->count)];
    bool hoists = old.from < with.from && with.to <= old.to;
    out[0] = hoists ? (struct replacement){{old.from, with.from}} : (struct replacement){old, with};
    out[1] = (struct replacement){{with.to, old.to}};
    return hoists && with.to < old.to ? 2 : 1;
}

static int last_first(const void *a, const void *b)
{
    return COMPARE(((const struct replacement *)b)->old.from,
                   ((const struct replacement *)a)->old.from);
}

/* Takes one of the draft's integers a step towards zero. */
static void lower_one(struct shrinker *s, struct rng *rng)
{
    struct choice *picked = NULL;
    uint32_t seen = 0;
    for (struct choice *each = s->draft; each < s->draft + s->draft_count; each++)
        if ((each->kind == CHOICE_INT || each->kind == CHOICE_UINT) && each->value &&
            rng_below(rng, ++seen) == 0)
            picked = each;
    if (picked)
        picked->value += picked->kind == CHOICE_INT && (int64_t)picked->value < 0 ? 1 : UINT64_MAX;
}

/* Returns whether the draft is shorter than the best case. */
static bool draft_combination(struct shrinker *s, const struct sites *sites, struct rng *rng)
{
    struct replacement edits[2 * MOST_EDITS];
    size_t count = 0;
    for (size_t left = 1 + rng_below(rng, MOST_EDITS); left; left--)
        count += pick_replacement(sites, rng, edits + count);
    qsort(edits, count, sizeof *edits, last_first);
    shrinker_draft(s);
    for (size_t i = 0; i < count; i++) {
        if ((i && edits[i].old.to > edits[i - 1].old.from) ||
            s->draft_count + size_of(edits[i].with) > 2 * s->best.count)
            return false;
        shrinker_replace(s, edits[i].old, edits[i].with);
    }
    if (rng_below(rng, 2))
        lower_one(s, rng);
    return s->draft_count < s->best.count;
}

void pass_combine(struct shrinker *s)
{
    if (s->best.count > MOST_CHOICES || !is_recursive(s))
        return;
    struct rng rng = rng_seeded(s->best.count);
    uint64_t last_run = s->runs + RUNS_PER_CHOICE * s->best.count;
    struct sites sites = find_sites(s);
    for (size_t left = sites.count ? SAMPLES_PER_CHOICE * s->best.count : 0;
         left && s->runs < last_run && !s->is_over; left--)
        if (draft_combination(s, &sites, &rng) && shrinker_try(s, 0))
            break;
    free(sites.items);
}
