#include "feedback/feedback.h"

#include "base/atomic.h"
#include "base/rng.h"
#include "feedback/distance.h"

#include <stdatomic.h>

enum {
    BOTH_OUTCOMES = 3,
    SHALLOWEST_RECURSION = 6,
    DEPTH_BITS = 3, /* the rest of a depth is rounded off, to keep its records few */
};

struct judge {
    const struct feedback *feedback;
    uint32_t *features;
    uint32_t count;
    struct novelty novelty;
};

struct feedback feedback_create(struct shared *shared)
{
    struct feedback self = {seen_create(shared)};
    self.objectives = shared_alloc(shared, sizeof *self.objectives);
    self.labels = shared_alloc(shared, sizeof *self.labels);
    self.operands = shared_alloc(shared, OBJECTIVE_LIMIT * sizeof *self.operands);
    return self;
}

static bool offer(struct judge *self, struct objective *objective, uint64_t score)
{
    if (!objective || !atomic_raise(&objective->best, score))
        return false;
    if (self->count < FEATURES_PER_RUN)
        self->features[self->count++] = objectives_feature(self->feedback->objectives, objective);
    return true;
}

/* ---- Events ---- */

static struct objective *objective_of_event(const struct feedback *feedback,
                                            const struct logged_event *event, bool is_valid)
{
    struct signal signal = {event->is_maximum ? OBJECTIVE_MAXIMUM : OBJECTIVE_EVENT,
                            .key = event->key + is_valid};
    struct objective *objective = objectives_find(feedback->objectives, signal.key);
    struct user_label *label = objective ? NULL : labels_add(feedback->labels, event);
    if (!label)
        return objective;
    signal.source = (uint32_t)(label - feedback->labels->items);
    bool is_known = objectives_find(feedback->objectives, event->key + !is_valid);
    if (is_known || label->objectives < VALUES_PER_LABEL)
        objective = objectives_add(feedback->objectives, &signal);
    if (!objective) {
        label->is_full = true;
        return NULL;
    }
    label->objectives += !is_known;
    objective->is_valid = is_valid;
    feedback->labels->of_objective[objective - feedback->objectives->items].value =
        (int64_t)event->value;
    return objective;
}

static void judge_events(struct judge *self, const struct evidence *run)
{
    const struct feedback *feedback = self->feedback;
    size_t count = run->events->count;
    if (count > EVENT_LOG_ITEMS)
        feedback->labels->has_full_run = true;
    for (size_t i = 0; i < MIN(count, EVENT_LOG_ITEMS); i++) {
        const struct logged_event *event = &run->events->items[i];
        struct objective *objective = objective_of_event(feedback, event, run->is_valid);
        if (event->is_maximum) {
            self->novelty.maximum |= offer(self, objective, event->value);
        } else if (objective) {
            self->novelty.event |= offer(self, objective, 1);
            feedback->labels->of_objective[objective - feedback->objectives->items].runs +=
                run->is_run;
        }
    }
}

/* ---- Comparisons ---- */

/* A comparison is solved once it has had both outcomes. Until then, this returns the place for its
 * operands. */
static struct last_operands *judge_distance(struct judge *self, uint32_t site, uint64_t key,
                                            struct distance distance, bool is_climbed)
{
    struct objective *objective =
        objectives_add(self->feedback->objectives, &(struct signal){OBJECTIVE_DISTANCE, site, key});
    if (!objective || objective->best == SCORE_DONE)
        return NULL;
    objective->outcomes |= (uint8_t)(1 << distance.outcome);
    if (objective->outcomes == BOTH_OUTCOMES)
        objective->best = SCORE_DONE;
    else if (is_climbed && distance.steps)
        offer(self, objective, SCORE_DONE - distance.steps);
    return &self->feedback->operands[objective - self->feedback->objectives->items];
}

static void judge_numbers(struct judge *self, const struct number_pair *pair)
{
    uint64_t key = distance_key_of_numbers(pair);
    struct distance distance = distance_of_numbers(pair);
    /* A long loop ends after its site has used up its room in the log. */
    if (pair->is_last && pair->relation > RELATION_EQUAL)
        judge_distance(self, pair->site, key, (struct distance){!distance.outcome}, false);
    struct last_operands *last =
        judge_distance(self, pair->site, key, distance, !pair->is_among_many);
    if (!last)
        return;
    last->have_varied |= last->is_set && (last->numbers.a != pair->a || last->numbers.b != pair->b);
    last->is_set = true;
    last->numbers = *pair;
}

static void judge_texts(struct judge *self, const struct text_pair *pair)
{
    struct last_operands *last = judge_distance(self, pair->site, distance_key_of_texts(pair),
                                                distance_of_texts(pair), true);
    if (!last)
        return;
    last->have_varied |=
        last->is_set && memcmp(last->texts.bytes, pair->bytes, sizeof pair->bytes) != 0;
    last->is_set = last->are_texts = true;
    last->texts = *pair;
}

static void judge_comparisons(struct judge *self, const struct cmp_log *log)
{
    for (size_t i = 0, count = cmp_log_number_count(log); i < count; i++)
        judge_numbers(self, &log->numbers[i]);
    for (size_t i = 0, count = cmp_log_text_count(log); i < count; i++)
        judge_texts(self, &log->texts[i]);
    struct recursion deepest = log->deepest;
    if (deepest.depth < SHALLOWEST_RECURSION)
        return;
    int dropped = MAX(32 - __builtin_clz(deepest.depth) - DEPTH_BITS, 0);
    struct signal signal = {OBJECTIVE_DEPTH, deepest.site, distance_key_of_depth(deepest.site),
                            deepest.depth >> dropped << dropped};
    offer(self, objectives_add(self->feedback->objectives, &signal), signal.score);
}

struct novelty feedback_judge(const struct feedback *self, const struct evidence *run,
                              uint32_t *room)
{
    struct judge judge = {self, room};
    if (run->trace)
        judge.novelty.coverage = seen_add(self->seen_coverage, run->trace, run->is_valid, room);
    judge.count = judge.novelty.coverage.features;
    if (run->events)
        judge_events(&judge, run);
    judge.novelty.features = (struct features){room, judge.count, run->is_valid};
    if (run->comparisons)
        judge_comparisons(&judge, run->comparisons);
    judge.novelty.comparisons = judge.count - judge.novelty.features.count;
    return judge.novelty;
}
