/* The stage that converts a generated case with new coverage into a fed case with the same input,
 * from which the search of bytes then goes on by itself.
 *
 * It runs the case for its input, and then feeds that after the simplest choices, so that the
 * generator does next to no work which the subject never sees. If the trace is not the same, the
 * earlier choices matter too, and it feeds the input after the case's own. */
#include "case/replay.h"
#include "strategy/hill/stages/stage.h"

struct conversion {
    struct stage stage;
    enum { GENERATE, FEED_ALONE, FEED_IN_PLACE, FINISH } phase;
    struct choices choices;
    struct replaceable replaceable;
    char *room;
    size_t room_size;
    struct view input;
    uint64_t trace_hash;
    struct replay generating;
    struct fed_replay feeding;
};

static struct case_tree *begin(struct stage *stage, struct stage_context *context)
{
    struct conversion *self = (struct conversion *)stage;
    struct case_tree *parent = archive_pick_to_convert(context->archive, context->rng);
    if (parent)
        self->choices = case_tree_choices(parent);
    self->phase = GENERATE;
    return parent;
}

static enum step next(struct stage *stage, struct stage_context *context)
{
    struct conversion *self = (struct conversion *)stage;
    if (self->phase == FINISH)
        return STEP_DONE;
    child_start(&context->child, NULL);
    self->generating = replay_of(self->choices);
    self->feeding = fed_replay_of(self->choices, self->replaceable, self->input);
    if (self->phase == FEED_ALONE)
        self->feeding.before.choices.count = 0;
    context->child.replay->saved =
        self->phase == GENERATE ? &self->generating.source : &self->feeding.source;
    return STEP_EDITED;
}

static void take(struct stage *stage, struct stage_context *context, const struct observation *run)
{
    (void)context;
    struct conversion *self = (struct conversion *)stage;
    uint64_t trace_hash = run->trace ? run->trace->hash : 0;
    if (self->phase != GENERATE) {
        self->phase = trace_hash == self->trace_hash ? FINISH : self->phase + 1;
        return;
    }
    bool fits = run->replaceable.end && run->input.size <= self->room_size;
    self->phase = fits ? FEED_ALONE : FINISH;
    self->replaceable = run->replaceable;
    self->trace_hash = trace_hash;
    if (fits)
        self->input =
            (struct view){memcpy(self->room, run->input.data, run->input.size), run->input.size};
}

struct stage *conversion_create(struct shared *shared, size_t max_choices)
{
    struct conversion *self = private_alloc(shared, sizeof *self);
    self->stage = (struct stage){begin, next, take};
    self->room = private_alloc(shared, max_choices);
    self->room_size = max_choices;
    return &self->stage;
}
