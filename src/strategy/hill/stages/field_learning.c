/* The stage that looks for the fields of an archived input (inference/field_search.h), and writes
 * them into the archive. Its descendants inherit them. A probe's harm is how much of the input's
 * coverage it loses, where a branch that is hit less often is partly lost. */
#include "inference/field_search.h"
#include "strategy/hill/stages/hit_set.h"
#include "strategy/hill/stages/stage.h"

#define REWARD_FOR_FIELD 0.03F /* as against a new branch */

enum { MOST_RUNS = 256, PARTS_OF_LEAST_HARM = 32, COST_OF_BYTE = 20 };

struct field_learning {
    struct stage stage;
    struct case_tree *parent;
    struct hit_set branches;
    size_t whole; /* their overlap with themselves */
    struct fields fields;
    struct field_search search;
    size_t runs;
};

static struct case_tree *begin(struct stage *stage, struct stage_context *context)
{
    struct field_learning *self = (struct field_learning *)stage;
    struct rng *rng = context->rng;
    self->parent = archive_pick_for_fields(context->archive, rng);
    struct view input = case_tree_raw_bytes(self->parent);
    if (!input.size)
        return NULL;
    self->parent->field_searches = (uint8_t)MIN(self->parent->field_searches + 1, UINT8_MAX);
    case_tree_get_fields(self->parent, &self->fields);
    self->search = (struct field_search){input, &self->fields, self->search.refuted, rng};
    self->runs = 0;
    return self->parent;
}

static enum step next(struct stage *stage, struct stage_context *context)
{
    struct field_learning *self = (struct field_learning *)stage;
    struct havoc *havoc = context->child.havoc;
    size_t before = self->search.at;
    child_start(&context->child, self->parent);
    bool has_probe = field_search_next(&self->search, &havoc->fields, havoc->planned);
    context->cost += (float)(COST_OF_BYTE * (self->search.at - before));
    havoc->planned_count = self->runs > 0;
    if (!self->runs)
        havoc->fields = self->fields;
    return has_probe && (self->runs < MOST_RUNS || self->search.probe != PROBE_RAISED) ? STEP_EDITED
                                                                                       : STEP_DONE;
}

static void take(struct stage *stage, struct stage_context *context, const struct observation *run)
{
    struct field_learning *self = (struct field_learning *)stage;
    /* A probe that is kept must not pass its guess on. */
    if (self->runs)
        context->child.havoc->fields.count = 0;
    if (!self->runs++) {
        hit_set_assign(&self->branches, run->trace ? run->trace->hits : NULL,
                       run->trace ? run->trace->stable : 0);
        self->whole = hit_set_overlap(&self->branches, run->trace);
        self->search.least_harm = 1 + self->whole / PARTS_OF_LEAST_HARM;
    } else if (field_search_take(&self->search,
                                 self->whole - hit_set_overlap(&self->branches, run->trace))) {
        case_tree_set_fields(self->parent, &self->fields);
        context->reward += REWARD_FOR_FIELD;
    }
}

struct stage *field_learning_create(struct shared *shared)
{
    struct field_learning *self = private_alloc(shared, sizeof *self);
    *self = (struct field_learning){{begin, next, take}, .branches = hit_set_create(shared)};
    self->search.refuted = shared_alloc(shared, FIELD_SEARCH_MEMORY);
    return &self->stage;
}
