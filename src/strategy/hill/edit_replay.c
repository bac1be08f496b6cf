#include "strategy/hill/edit_replay.h"

#include "case/dictionary.h"
#include "strategy/hill/ablation.h"

/* How many choices and spans of the parent may be passed over in search of a match. */
enum { LOOKAHEAD = 8, NODES_SEARCHED = 512 };

/* A place among one node's own choices and its children. */
struct cursor {
    uint32_t choice, child;
};

/* An open span of the case, and what it is played from. */
struct frame {
    uint32_t span, origin;
    const struct specimen *from; /* NULL if it is fresh */
    uint32_t node;
    struct cursor at;
    uint32_t graft; /* a node of the parent, for the first span inside that has its origin */
    bool takes_edits, is_simplest;
    bool is_pending; /* an element that has had its "go on", and whose origin is yet to be seen */
    bool wants_gift;
};

/* ---- Frames ---- */

static void play_node(struct frame *frame, const struct specimen *from, uint32_t node,
                      bool takes_edits)
{
    frame->from = from;
    frame->node = node;
    frame->at = (struct cursor){
        specimen_nodes(from)[node].first + (node && specimen_is_element(from, node)), node + 1};
    frame->takes_edits = takes_edits;
}

static inline bool is_at_child(const struct frame *frame, struct cursor at)
{
    const struct node *nodes = specimen_nodes(frame->from);
    return at.child < nodes[frame->node].after && nodes[at.child].first <= at.choice;
}

static inline bool has_more(const struct frame *frame, struct cursor at)
{
    return frame->from && at.choice < specimen_nodes(frame->from)[frame->node].end;
}

static inline struct cursor past(const struct frame *frame, struct cursor at)
{
    const struct node *child = specimen_nodes(frame->from) + at.child;
    return is_at_child(frame, at) ? (struct cursor){child->end, child->after}
                                  : (struct cursor){at.choice + 1, at.child};
}

static void note_reshaping(struct player *player)
{
    if (player->changed_point >= 0)
        points_note_reshaping(player->names, (uint16_t)player->changed_point);
    player->changed_point = -1;
}

/* Each edit is as likely as any other to end up as the focus. */
static const struct edit *take_edit(struct player *player, uint8_t *number)
{
    const struct edit *edit = &player->edits[*number - 1];
    *number = 0;
    player->changed_point = -1;
    if (!rng_below(player->dice.stream.rng, ++player->edits_made))
        player->focus = player->record->state->choice_count;
    return edit;
}

/* What the mate was kept for is likeliest to be around its focus. */
static uint32_t find_gift(const struct specimen *mate, uint32_t origin, struct rng *rng)
{
    const struct node *nodes = specimen_nodes(mate);
    if (rng_below(rng, 2))
        for (uint32_t at = specimen_node_at(mate, mate->focus); at; at = nodes[at].parent)
            if (nodes[at].origin == origin)
                return at;
    uint32_t at = rng_below(rng, mate->node_count);
    for (uint32_t left = MIN(mate->node_count, NODES_SEARCHED); left--;
         at = at + 1 < mate->node_count ? at + 1 : 0)
        if (nodes[at].origin == origin)
            return at;
    return 0;
}

static void play_gift(struct player *player, struct frame *frame)
{
    const struct specimen *mate = player->mate_count ? player->mates[--player->mate_count] : NULL;
    uint32_t node = mate ? find_gift(mate, frame->origin, player->dice.stream.rng) : 0;
    frame->from = NULL;
    if (node)
        play_node(frame, mate, node, false);
}

static void edit_frame(struct player *player, struct frame *frame)
{
    if (!frame->takes_edits || !player->edit_of_node[frame->node])
        return;
    const struct edit *edit = take_edit(player, &player->edit_of_node[frame->node]);
    frame->graft = edit->kind == EDIT_WRAP ? frame->node : 0;
    frame->is_simplest = edit->kind == EDIT_SIMPLIFY;
    frame->from = NULL;
    frame->takes_edits = false;
    if (edit->kind == EDIT_GIFT)
        play_gift(player, frame);
    else if (edit->kind == EDIT_COPY)
        play_node(frame, player->parent, edit->node, false);
}

static void enter_span(struct player *player, struct frame *outer, struct frame *frame,
                       uint32_t origin)
{
    *frame = (struct frame){frame->span, origin, .graft = outer->graft,
                            .is_simplest = outer->is_simplest};
    if (outer->graft && specimen_nodes(player->parent)[outer->graft].origin == origin) {
        play_node(frame, player->parent, outer->graft, false);
        for (struct frame *each = frame; each->graft; each--)
            each->graft = 0;
        return;
    }
    struct cursor at = outer->at;
    for (int steps = 0; steps < LOOKAHEAD && has_more(outer, at); steps++, at = past(outer, at)) {
        if (is_at_child(outer, at) && specimen_nodes(outer->from)[at.child].origin == origin) {
            play_node(frame, outer->from, at.child, outer->takes_edits);
            outer->at = past(outer, at);
            edit_frame(player, frame);
            return;
        }
    }
    note_reshaping(player);
}

static void settle_element(struct player *player, struct frame *frame, uint32_t origin)
{
    frame->is_pending = false;
    frame->origin = origin;
    if (frame->wants_gift)
        play_gift(player, frame);
    else if (frame->from && specimen_nodes(frame->from)[frame->node].origin != origin)
        frame->from = NULL;
    else if (frame->from)
        edit_frame(player, frame);
}

/* Brings the frames into line with the case's open spans, whose numbers rise inwards. */
static void follow_spans(struct player *player, const bd_case *c)
{
    const struct span *spans = c->record.spans;
    struct frame *top = player->top;
    size_t entered = 0;
    for (uint32_t open = c->open_span; open != top->span;) {
        if (open > top->span) {
            open = spans[open].parent;
            entered++;
            continue;
        }
        if (has_more(top, top->at))
            note_reshaping(player);
        top--;
    }
    if (top->is_pending)
        settle_element(player, top, points_number_origin(player->names, spans[top->span].origin));
    player->top = top + entered;
    for (uint32_t open = c->open_span; entered; open = spans[open].parent)
        top[entered--].span = open;
    for (; top < player->top; top++)
        enter_span(player, top, top + 1,
                   points_number_origin(player->names, spans[top[1].span].origin));
}

/* ---- Answers ---- */

static uint64_t answer_afresh(struct player *player, const struct domain *domain, uint16_t point)
{
    struct choices so_far = record_choices(player->record);
    note_reshaping(player);
    return player->top->is_simplest
               ? domain_simplest(domain)
               : dice_roll(&player->dice, domain, point, &so_far, player->points);
}

static bool is_word_of(const struct dictionary *words, struct view text)
{
    struct view word = words->words[dictionary_find(words, text)];
    return word.size == text.size && memcmp(word.data, text.data, text.size) == 0;
}

static uint64_t answer_edited(struct player *player, const struct domain *domain, uint16_t point,
                              uint32_t index, uint64_t old)
{
    const struct edit *edit = take_edit(player, &player->edit_of_choice[index]);
    struct choices choices = specimen_choices(player->parent);
    uint64_t answer = 0;
    if (!choice_is_structural(domain->kind) && !WITHOUT(learning)) {
        points_note_change(player->names, point);
        player->changed_point = point;
    }
    if (edit->kind == EDIT_SET && choice_form(domain->kind) != FORM_TEXT)
        return domain_has_value(domain, edit->value) ? edit->value : old;
    if (edit->kind == EDIT_SET)
        return (domain->kind == CHOICE_WORD ? is_word_of(domain->words, edit->text)
                                            : domain_has_text(domain, edit->text))
                   ? domain_put_text(domain, edit->text)
                   : old;
    if (edit->kind == EDIT_ECHO &&
        dice_echo(&player->dice, domain, point, &choices, specimen_points(player->parent), &answer))
        return answer;
    return (edit->kind == EDIT_NUDGE ? dice_nudge : dice_redraw)(&player->dice, domain, &choices,
                                                                 index);
}

/* A draw takes the next choice of its own point. Failing that it takes one of its kind that is
 * right at the cursor, as bounds often depend on what came before. */
static bool find_choice(struct frame *frame, const struct domain *domain, uint16_t point,
                        uint32_t *index)
{
    struct cursor at = frame->at;
    int steps = 0;
    for (; steps < LOOKAHEAD && has_more(frame, at); steps++, at = past(frame, at))
        if (specimen_points(frame->from)[at.choice] == point && !is_at_child(frame, at))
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

static uint64_t answer_choice(struct player *player, const struct domain *domain, uint16_t point)
{
    struct frame *frame = player->top;
    uint32_t index = 0;
    uint64_t answer = 0;
    bool is_found = find_choice(frame, domain, point, &index);
    if (UNLIKELY(domain->is_fresh)) {
        player->changed_point = -1;
        return dice_roll_fairly(&player->dice, domain);
    }
    if (!is_found)
        return answer_afresh(player, domain, point);
    struct choices choices = specimen_choices(frame->from);
    if (!dice_copy(domain, &choices, index, &answer))
        return answer_afresh(player, domain, point);
    bool is_edited = frame->takes_edits && player->edit_of_choice[index];
    return is_edited ? answer_edited(player, domain, point, index, answer) : answer;
}

/* ---- Loops ---- */

/* Moves the cursor to the next element, or to the loop's "stop". */
static bool find_flag(struct frame *frame)
{
    struct cursor at = frame->at;
    for (int steps = 0; steps < LOOKAHEAD && has_more(frame, at); steps++, at = past(frame, at)) {
        if (is_at_child(frame, at) ? specimen_is_element(frame->from, at.child)
                                   : frame->from->choices[at.choice].kind == CHOICE_REPEAT) {
            frame->at = at;
            return true;
        }
    }
    return false;
}

/* The element's span opens after the answer. */
static struct frame *add_element(struct player *player)
{
    const struct frame *outer = player->top++;
    *player->top = (struct frame){player->record->state->span_count + 1, .graft = outer->graft,
                                  .is_simplest = outer->is_simplest, .is_pending = true};
    return player->top;
}

static void insert_element(struct player *player, const struct edit *edit)
{
    struct frame *element = add_element(player);
    element->wants_gift = edit->kind == EDIT_INSERT_GIFT;
    if (edit->kind == EDIT_INSERT_COPY)
        play_node(element, player->parent, edit->node, false);
}

static bool answer_loop(struct player *player, const struct domain *domain, uint16_t point)
{
    struct frame *frame = player->top;
    while (find_flag(frame)) {
        struct cursor at = frame->at;
        bool is_element = is_at_child(frame, at);
        const struct edit *edit =
            domain->hi && frame->takes_edits && player->edit_of_choice[at.choice]
                ? take_edit(player, &player->edit_of_choice[at.choice])
                : NULL;
        if (edit && edit->kind != EDIT_DELETE) {
            insert_element(player, edit);
            return true;
        }
        if (!is_element && domain->lo)
            break;
        frame->at = past(frame, at);
        if (!is_element)
            return false;
        if (!edit && domain->hi) {
            play_node(add_element(player), frame->from, at.child, frame->takes_edits);
            return true;
        }
    }
    bool goes_on = answer_afresh(player, domain, point);
    if (goes_on)
        add_element(player);
    return goes_on;
}

uint64_t player_answer(struct player *player, bd_case *c, const struct domain *domain)
{
    player->record = &c->record;
    if (!WITHOUT(learning))
        inference_step(&player->inference, c, domain);
    if (c->open_span != player->top->span || player->top->is_pending)
        follow_spans(player, c);
    uint16_t point = points_name(player->top->origin, domain);
    uint32_t index = c->record.state->choice_count;
    player->points[index] = point;
    if (UNLIKELY(player->wants_limits))
        player->limits[index] = (struct limits){domain->lo, domain->hi};
    if (UNLIKELY(player->saved))
        return source_ask(player->saved, domain);
    return domain->kind == CHOICE_REPEAT ? answer_loop(player, domain, point)
                                         : answer_choice(player, domain, point);
}

/* ---- Cases ---- */

struct player *player_create(struct shared *shared, size_t max_choices, struct rng *rng,
                             struct points *names)
{
    size_t spans = RECORD_SPANS_PER_CHOICE * max_choices + 2;
    struct player *player = private_alloc(shared, sizeof *player);
    *player = (struct player){{stream_create(shared, max_choices, rng)}, names};
    player->edit_of_choice = private_alloc(shared, max_choices);
    player->edit_of_node = private_alloc(shared, spans);
    player->points = private_alloc(shared, max_choices * sizeof *player->points);
    player->limits = private_alloc(shared, max_choices * sizeof *player->limits);
    player->frames = private_alloc(shared, spans * sizeof *player->frames);
    return player;
}

static uint8_t *slot_of(const struct player *player, const struct edit *edit)
{
    return (edit->kind >= EDIT_REGENERATE ? player->edit_of_node : player->edit_of_choice) +
           edit->target;
}

void player_start(struct player *player, const struct specimen *parent)
{
    while (player->edit_count)
        *slot_of(player, &player->edits[--player->edit_count]) = 0;
    player->saved = NULL;
    player->parent = parent;
    player->mate_count = 0;
    player->dice.leaning = (struct leaning){0};
    player->wants_limits = false;
    player->focus = player->edits_made = 0;
    player->changed_point = -1;
    player->top = player->frames;
    *player->top = (struct frame){0};
    inference_reset(&player->inference);
    if (parent)
        play_node(player->top, parent, 0, true);
}

bool player_add_edit(struct player *player, struct edit edit)
{
    if (player->edit_count == PLAYER_MAX_EDITS || *slot_of(player, &edit))
        return false;
    player->edits[player->edit_count++] = edit;
    *slot_of(player, &edit) = (uint8_t)player->edit_count;
    return true;
}
