/* The stage that shortens a kept input for as long as it has the features that it was kept for. The
 * result is kept for the same features, and so supersedes it (corpus/owners.h). A shorter input
 * runs faster, and more of its mutations fall where they matter.
 *
 * It deletes ever smaller blocks, from the end backwards, and then some words and phrases. */
#include "strategy/hill/stages/flat_case.h"
#include "strategy/hill/stages/hit_set.h"
#include "strategy/hill/stages/stage.h"

enum { PICKS = 4, SHORTEST_INPUT = 4, BLOCKS = 16, RANDOM_RANGES = 16 };

struct trimming {
    struct stage stage;
    enum { CHECK, TRIM, KEEP, FINISH } phase;
    struct case_tree *parent;
    struct hit_set features;
    struct flat_case *best;
    size_t block, end; /* the size of the blocks, and where the next one ends */
    size_t ranges_left;
};

static struct case_tree *begin(struct stage *stage, struct stage_context *context)
{
    struct trimming *self = (struct trimming *)stage;
    for (int i = 0; i < PICKS; i++) {
        struct case_tree *tree =
            i % 2 ? archive_pick_newest(context->archive, context->rng)
                  : archive_pick_rare_or_fed(context->archive, SCOPE_ALL, context->rng);
        size_t count = tree ? tree->feature_count : 0;
        if (!count || case_tree_raw_bytes(tree).size < SHORTEST_INPUT)
            continue;
        hit_set_assign(&self->features, case_tree_features(tree), count);
        tree->feature_count = 0;
        self->phase = CHECK;
        return self->parent = tree;
    }
    return NULL;
}

/* Its size is 0 if there is no more to try. */
static struct byte_range next_range(struct trimming *self, struct rng *rng)
{
    struct view bytes = self->best->bytes;
    self->end = MIN(self->end, bytes.size);
    if (!self->end && self->block > bytes.size / BLOCKS) {
        self->block /= 2;
        self->end = self->block ? bytes.size : 0;
    }
    size_t size = MIN(self->block, self->end);
    self->end -= size;
    struct byte_range range = {self->end, size};
    for (; !range.size && self->ranges_left && bytes.size; self->ranges_left--)
        range = byte_ranges_near(
            bytes, rng_below(rng, (uint32_t)bytes.size),
            self->best->is_text ? GRAIN_WORDS + rng_below(rng, 2) : GRAIN_BYTES, rng);
    return range;
}

static enum step next(struct stage *stage, struct stage_context *context)
{
    struct trimming *self = (struct trimming *)stage;
    if (self->phase == FINISH)
        return STEP_DONE;
    child_start(&context->child, self->phase == CHECK ? self->parent : self->best->tree);
    struct byte_range range =
        self->phase == TRIM ? next_range(self, context->rng) : (struct byte_range){0};
    if (range.size)
        flat_case_replace(self->best, &context->child, range, view_of(""));
    else if (self->phase == TRIM)
        self->phase = KEEP;
    bool is_shorter =
        self->phase == KEEP && self->best->bytes.size < case_tree_raw_bytes(self->parent).size;
    return self->phase != KEEP || is_shorter ? STEP_EDITED : STEP_DONE;
}

static void take(struct stage *stage, struct stage_context *context, const struct observation *run)
{
    struct trimming *self = (struct trimming *)stage;
    bool has_features = run->valid == self->parent->is_valid && choices_are_raw(&run->choices) &&
                        hit_set_is_within(&self->features, run->trace);
    if (has_features)
        flat_case_load(self->best, &context->child, run);
    if (self->phase == CHECK) {
        self->end = self->best->bytes.size;
        self->block = (self->end + 1) / 2;
        self->ranges_left = RANDOM_RANGES;
        self->phase = has_features ? TRIM : FINISH;
    } else if (self->phase == KEEP) {
        if (has_features)
            context->features =
                (struct features){self->features.hits, (uint32_t)self->features.count, run->valid};
        self->phase = FINISH;
    }
}

struct stage *trimming_create(struct shared *shared, size_t max_choices)
{
    struct trimming *self = private_alloc(shared, sizeof *self);
    *self = (struct trimming){{begin, next, take}, .features = hit_set_create(shared)};
    self->best = flat_case_create(shared, max_choices);
    return &self->stage;
}
