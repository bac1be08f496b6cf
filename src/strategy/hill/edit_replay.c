#include "strategy/hill/edit_replay.h"

#include "case/dictionary.h"
#include "case/draw.h"

/* How many choices and spans of the parent may be passed over in search of a match. */
enum { LOOKAHEAD = 8, NODES_SEARCHED = 512 };

enum { FEWEST_CHOICES_TO_COPY = 3, NODE_BITS = 24 };

/* A place among one node's own choices and its children. */
struct cursor {
    uint32_t choice, child;
};

/* An open span of the child, and the node that it is replayed from. */
struct span_frame {
    uint32_t span, origin;
    const struct case_tree *from; /* NULL if it is fresh */
    uint32_t node;
    struct cursor at;
    bool takes_edits, is_simplest;
    bool is_pending; /* an element that has had its "go on", but whose origin is not yet known */
    bool wants_donor;
};

/* ---- Frames ---- */

static void replay_node(struct span_frame *frame, const struct case_tree *from, uint32_t node,
                        bool takes_edits)
{
    frame->from = from;
    frame->node = node;
    frame->at = (struct cursor){
        case_tree_nodes(from)[node].first + (node && case_tree_is_element(from, node)), node + 1};
    frame->takes_edits = takes_edits;
}

static inline bool is_at_child(const struct span_frame *frame, struct cursor at)
{
    const struct node *nodes = case_tree_nodes(frame->from);
    return at.child < nodes[frame->node].after && nodes[at.child].first <= at.choice;
}

static inline bool has_more(const struct span_frame *frame, struct cursor at)
{
    return frame->from && at.choice < case_tree_nodes(frame->from)[frame->node].end;
}

static inline struct cursor past(const struct span_frame *frame, struct cursor at)
{
    const struct node *child = case_tree_nodes(frame->from) + at.child;
    return is_at_child(frame, at) ? (struct cursor){child->end, child->after}
                                  : (struct cursor){at.choice + 1, at.child};
}

/* Uses up an edit. By reservoir sampling, each edit is equally likely to end up as the focus. */
static const struct edit *take_edit(struct edit_replay *self, uint8_t *number)
{
    const struct edit *edit = &self->edits[*number - 1];
    *number = 0;
    if (!rng_below(self->values.stream.rng, ++self->edits_made))
        self->focus = self->record->state->choice_count;
    return edit;
}

/* Returns a donor's node of that origin, or 0. Whatever the donor was archived for is likeliest to
 * be near its focus, so half of the searches start there. */
static uint32_t find_donor_node(const struct case_tree *donor, uint32_t origin, struct rng *rng)
{
    const struct node *nodes = case_tree_nodes(donor);
    if (rng_below(rng, 2))
        for (uint32_t at = case_tree_node_at(donor, donor->focus); at; at = nodes[at].parent)
            if (nodes[at].origin == origin)
                return at;
    uint32_t at = rng_below(rng, donor->node_count);
    for (uint32_t left = MIN(donor->node_count, NODES_SEARCHED); left--;
         at = at + 1 < donor->node_count ? at + 1 : 0)
        if (nodes[at].origin == origin)
            return at;
    return 0;
}

static void replay_donor(struct edit_replay *self, struct span_frame *frame)
{
    const struct case_tree *donor = self->donor_count ? self->donors[--self->donor_count] : NULL;
    uint32_t node = donor ? find_donor_node(donor, frame->origin, self->values.stream.rng) : 0;
    frame->from = NULL;
    if (node)
        replay_node(frame, donor, node, false);
}

static void edit_frame(struct edit_replay *self, struct span_frame *frame)
{
    if (!frame->takes_edits || !self->edit_of_node[frame->node])
        return;
    const struct edit *edit = take_edit(self, &self->edit_of_node[frame->node]);
    frame->is_simplest = edit->kind == EDIT_SIMPLIFY;
    frame->from = NULL;
    frame->takes_edits = false;
    if (edit->kind == EDIT_SPLICE)
        replay_donor(self, frame);
}

static void enter_span(struct edit_replay *self, struct span_frame *outer, struct span_frame *frame,
                       uint32_t origin)
{
    *frame = (struct span_frame){frame->span, origin, .is_simplest = outer->is_simplest};
    struct cursor at = outer->at;
    for (int steps = 0; steps < LOOKAHEAD && has_more(outer, at); steps++, at = past(outer, at)) {
        if (is_at_child(outer, at) && case_tree_nodes(outer->from)[at.child].origin == origin) {
            replay_node(frame, outer->from, at.child, outer->takes_edits);
            outer->at = past(outer, at);
            edit_frame(self, frame);
            return;
        }
    }
}

static void resolve_element(struct edit_replay *self, struct span_frame *frame, uint32_t origin)
{
    frame->is_pending = false;
    frame->origin = origin;
    if (frame->wants_donor)
        replay_donor(self, frame);
    else if (frame->from && case_tree_nodes(frame->from)[frame->node].origin != origin)
        frame->from = NULL;
    else if (frame->from)
        edit_frame(self, frame);
}

/* Pops and pushes frames until they match the child's open spans. An inner span has a higher number
 * than the spans around it. */
__attribute__((noinline)) static void follow_spans(struct edit_replay *self, const bd_case *c)
{
    const struct span *spans = c->record.spans;
    struct span_frame *top = self->top;
    size_t entered = 0;
    for (uint32_t open = c->open_span; open != top->span;) {
        if (open > top->span) {
            open = spans[open].parent;
            entered++;
            continue;
        }
        top--;
    }
    if (top->is_pending)
        resolve_element(self, top, points_number_origin(self->origins, spans[top->span].origin));
    self->top = top + entered;
    for (uint32_t open = c->open_span; entered; open = spans[open].parent)
        top[entered--].span = open;
    for (; top < self->top; top++)
        enter_span(self, top, top + 1,
                   points_number_origin(self->origins, spans[top[1].span].origin));
}

/* ---- Answers ---- */

static uint64_t answer_fresh(struct edit_replay *self, const struct domain *domain, uint16_t point)
{
    struct choices so_far = record_choices(self->record);
    self->copier.fresh_answers++;
    return self->top->is_simplest
               ? domain_simplest(domain)
               : value_mutator_draw(&self->values, domain, point, &so_far, self->choice_points);
}

static bool is_word_of(const struct dictionary *words, struct view text)
{
    struct view word = words->words[dictionary_find(words, text)];
    return word.size == text.size && memcmp(word.data, text.data, text.size) == 0;
}

static uint64_t answer_edited(struct edit_replay *self, const struct domain *domain, uint16_t point,
                              uint32_t index, uint64_t old)
{
    const struct edit *edit = take_edit(self, &self->edit_of_choice[index]);
    struct choices choices = case_tree_choices(self->parent);
    uint64_t answer = 0;
    if (edit->kind == EDIT_SET && choice_form(domain->kind) != FORM_TEXT)
        return domain_has_value(domain, edit->value) ? edit->value : old;
    if (edit->kind == EDIT_SET)
        return (domain->kind == CHOICE_WORD ? is_word_of(domain->words, edit->text)
                                            : domain_has_text(domain, edit->text))
                   ? domain_put_text(domain, edit->text)
                   : old;
    if (edit->kind == EDIT_ECHO && value_mutator_echo(&self->values, domain, point, &choices,
                                                      case_tree_points(self->parent), &answer))
        return answer;
    return (edit->kind == EDIT_NUDGE ? value_mutator_nudge : value_mutator_redraw)(
        &self->values, domain, &choices, index);
}

/* A draw takes the next choice that has the same point. Failing that, it takes the choice at the
 * cursor if that is of its kind, because a point includes bounds, and those often depend on earlier
 * values. */
static bool find_choice(struct span_frame *frame, const struct domain *domain, uint16_t point,
                        uint32_t *index)
{
    struct cursor at = frame->at;
    int steps = 0;
    for (; steps < LOOKAHEAD && has_more(frame, at); steps++, at = past(frame, at))
        if (case_tree_points(frame->from)[at.choice] == point && !is_at_child(frame, at))
            break;
    if (steps == LOOKAHEAD || !has_more(frame, at)) {
        at = frame->at;
        if (!has_more(frame, at) || is_at_child(frame, at) ||
            frame->from->choices[at.choice].kind != domain->kind)
            return false;
    }
    *index = at.choice;
    frame->at = (struct cursor){at.choice + 1, at.child};
    return true;
}

/* Most draws of a child are its parent's next number, which has no edit. Otherwise this is NULL. */
static inline const struct choice *take_unchanged(struct edit_replay *self,
                                                  const struct domain *domain, uint16_t point)
{
    struct span_frame *frame = self->top;
    uint32_t index = frame->at.choice;
    if (!has_more(frame, frame->at))
        return NULL;
    const struct choice *next = &frame->from->choices[index];
    if (case_tree_points(frame->from)[index] != point || is_at_child(frame, frame->at) ||
        next->kind != domain->kind || choice_form(domain->kind) > FORM_SIGNED || domain->is_fresh ||
        (frame->takes_edits && self->edit_of_choice[index]) ||
        !domain_has_value(domain, next->value))
        return NULL;
    frame->at.choice++;
    return next;
}

__attribute__((noinline)) static uint64_t answer_choice(struct edit_replay *self,
                                                        const struct domain *domain, uint16_t point)
{
    struct span_frame *frame = self->top;
    uint32_t index = 0;
    uint64_t answer = 0;
    bool is_found = find_choice(frame, domain, point, &index);
    if (UNLIKELY(domain->is_fresh))
        return is_found && choice_feeds_bytes(&frame->from->choices[index])
                   ? FEED_BYTES
                   : value_mutator_draw_unbiased(&self->values, domain);
    if (!is_found)
        return answer_fresh(self, domain, point);
    struct choices choices = case_tree_choices(frame->from);
    if (!value_mutator_copy(domain, &choices, index, &answer))
        return answer_fresh(self, domain, point);
    bool is_edited = frame->takes_edits && self->edit_of_choice[index];
    return is_edited ? answer_edited(self, domain, point, index, answer) : answer;
}

/* ---- Loops ---- */

/* Moves the cursor to the next element, or to the loop's "stop". */
static bool find_flag(struct span_frame *frame)
{
    struct cursor at = frame->at;
    for (int steps = 0; steps < LOOKAHEAD && has_more(frame, at); steps++, at = past(frame, at)) {
        if (is_at_child(frame, at) ? case_tree_is_element(frame->from, at.child)
                                   : frame->from->choices[at.choice].kind == CHOICE_REPEAT) {
            frame->at = at;
            return true;
        }
    }
    return false;
}

/* Pushes the frame of an element early, as its span opens only after the "go on" is answered. */
static struct span_frame *add_element(struct edit_replay *self)
{
    const struct span_frame *outer = self->top++;
    *self->top = (struct span_frame){self->record->state->span_count + 1,
                                     .is_simplest = outer->is_simplest, .is_pending = true};
    return self->top;
}

__attribute__((noinline)) static uint64_t answer_loop(struct edit_replay *self,
                                                      const struct domain *domain, uint16_t point)
{
    struct span_frame *frame = self->top;
    while (find_flag(frame)) {
        struct cursor at = frame->at;
        bool is_element = is_at_child(frame, at);
        const struct edit *edit =
            domain->hi && frame->takes_edits && self->edit_of_choice[at.choice]
                ? take_edit(self, &self->edit_of_choice[at.choice])
                : NULL;
        if (edit && edit->kind != EDIT_DELETE) {
            add_element(self)->wants_donor = edit->kind == EDIT_INSERT_SPLICE;
            return true;
        }
        if (!is_element && domain->lo)
            break;
        frame->at = past(frame, at);
        if (!is_element)
            return false;
        if (!edit && domain->hi) {
            replay_node(add_element(self), frame->from, at.child, frame->takes_edits);
            return true;
        }
    }
    bool goes_on = answer_fresh(self, domain, point);
    if (goes_on)
        add_element(self);
    return goes_on;
}

__attribute__((noinline)) static uint64_t answer_allocation(struct edit_replay *self,
                                                            const struct domain *domain)
{
    struct span_frame *frame = self->top;
    uint64_t answer = self->saved     ? source_ask(self->saved, domain)
                      : !self->parent ? value_mutator_draw_unbiased(&self->values, domain)
                      : domain->odds  ? (uint64_t)self->failing_allocation
                                      : 0;
    if (has_more(frame, frame->at) &&
        frame->from->choices[frame->at.choice].kind == CHOICE_ALLOCATION &&
        !is_at_child(frame, frame->at))
        frame->at.choice++;
    self->may_fail_allocations |= domain->odds != 0;
    self->failing_allocation = (int32_t)answer;
    return answer;
}

uint64_t edit_replay_answer(struct edit_replay *self, bd_case *c, const struct domain *domain)
{
    self->record = &c->record;
    if (c->open_span != self->top->span || self->top->is_pending)
        follow_spans(self, c);
    uint16_t point = points_id(self->top->origin, domain);
    uint32_t index = c->record.state->choice_count;
    self->choice_points[index] = point;
    if (UNLIKELY(self->wants_limits))
        self->limits[index] = (struct limits){domain->lo, domain->hi};
    if (UNLIKELY(domain->kind == CHOICE_ALLOCATION))
        return answer_allocation(self, domain);
    if (UNLIKELY(self->saved))
        return source_ask(self->saved, domain);
    if (domain->kind == CHOICE_REPEAT)
        return answer_loop(self, domain, point);
    const struct choice *next = take_unchanged(self, domain, point);
    return next ? next->value : answer_choice(self, domain, point);
}

/* ---- Whole spans ---- */

static bool has_edit_in(const struct edit_replay *self, uint32_t number)
{
    const struct node *node = case_tree_nodes(self->parent) + number;
    for (const struct edit *edit = self->edits; edit < self->edits + self->edit_count; edit++)
        if (edit->kind >= EDIT_REGENERATE ? edit->target - number < node->after - number
                                          : edit->target - node->first < node->end - node->first)
            return true;
    return false;
}

static struct unchanged_span find_unchanged_span(struct span_copier *copier, bd_case *c)
{
    struct edit_replay *self = (struct edit_replay *)copier;
    /* Past its capacity, the record opens no span, so the open one may be an outer one. */
    if (!self->parent || !self->parent_id || self->wants_limits ||
        c->record.state->span_count == c->record.span_capacity)
        return (struct unchanged_span){0};
    self->record = &c->record;
    follow_spans(self, c);
    const struct span_frame *frame = self->top;
    if (frame->from != self->parent)
        return (struct unchanged_span){0};
    const struct node *node = case_tree_nodes(self->parent) + frame->node;
    size_t count = node->end - node->first;
    if (count < FEWEST_CHOICES_TO_COPY || (frame->takes_edits && has_edit_in(self, frame->node)))
        return (struct unchanged_span){0};
    return (struct unchanged_span){self->parent_id + frame->node, count};
}

/* Writes the spans inside the open one, but does not yet count them. An origin whose number is a
 * hash cannot be told from that. */
static bool copy_inner_spans(const struct edit_replay *self, bd_case *c, uint32_t number)
{
    const struct node *nodes = case_tree_nodes(self->parent);
    uint32_t span_shift = c->open_span - number;
    uint32_t shift = c->record.state->choice_count - nodes[number].first;
    if (nodes[number].after + span_shift > c->record.span_capacity)
        return false;
    for (uint32_t i = number + 1; i < nodes[number].after; i++) {
        if (nodes[i].origin >= ORIGIN_SLOTS)
            return false;
        c->record.spans[i + span_shift] =
            (struct span){self->origins->by_number[nodes[i].origin], nodes[i].first + shift,
                          nodes[i].end + shift, nodes[i].parent + span_shift};
    }
    return true;
}

static bool copy_span(struct span_copier *copier, bd_case *c)
{
    struct edit_replay *self = (struct edit_replay *)copier;
    struct span_frame *frame = self->top;
    const struct node *node = case_tree_nodes(self->parent) + frame->node;
    struct choices all = case_tree_choices(self->parent);
    size_t count = node->end - node->first;
    uint32_t first = c->record.state->choice_count;
    if (!copy_inner_spans(self, c, frame->node) || !draw_copy(c, &all, node->first, count))
        return false;
    c->record.state->span_count += node->after - frame->node - 1;
    memcpy(self->choice_points + first, case_tree_points(self->parent) + node->first,
           count * sizeof *self->choice_points);
    frame->at = (struct cursor){node->end, node->after};
    return true;
}

/* A generator may outlive a campaign, so the IDs are counted for the whole process. */
void edit_replay_change_parent(struct edit_replay *self)
{
    static uint64_t last_id;
    self->parent_id = last_id += UINT64_C(1) << NODE_BITS;
}

/* ---- Cases ---- */

struct edit_replay *edit_replay_create(struct shared *shared, size_t max_choices, struct rng *rng,
                                       struct origins *origins)
{
    size_t spans = record_most_spans(max_choices) + 2;
    struct edit_replay *self = private_alloc(shared, sizeof *self);
    *self = (struct edit_replay){
        {find_unchanged_span, copy_span}, {stream_create(shared, max_choices, rng)}, origins};
    self->edit_of_choice = private_alloc(shared, max_choices);
    self->edit_of_node = private_alloc(shared, spans);
    self->choice_points = private_alloc(shared, max_choices * sizeof *self->choice_points);
    self->limits = private_alloc(shared, max_choices * sizeof *self->limits);
    self->frames = private_alloc(shared, spans * sizeof *self->frames);
    return self;
}

void edit_replay_start(struct edit_replay *self, const struct case_tree *parent)
{
    for (const struct edit *edit = self->edits; edit < self->edits + self->edit_count; edit++)
        *edit_replay_slot(self, edit->kind, edit->target) = 0;
    self->edit_count = 0;
    self->saved = NULL;
    self->parent = parent;
    self->failing_allocation = parent ? parent->failing_allocation : 0;
    self->donor_count = 0;
    self->values.bias = (struct bias){0};
    self->wants_limits = false;
    self->focus = self->edits_made = 0;
    self->top = self->frames;
    *self->top = (struct span_frame){0};
    if (parent)
        replay_node(self->top, parent, 0, true);
}
