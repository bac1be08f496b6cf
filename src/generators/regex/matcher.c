/* A run must remember when it was entered, to know when it may be left. Of the entries that have
 * had their minimum of characters only the latest matters, as it can go on the longest. The others
 * wait in a ring with a slot for each character of the minimum. So a run takes constant time for a
 * character, whatever its bounds. */
#include "generators/regex/matcher.h"

#include "base/utf8.h"

enum { MOST_EVENTS = 1 << 20 };

/* A history is the index of the last event on a path through the automaton. */
enum { NO_HISTORY, EMPTY_HISTORY };

/* A path has passed an OPEN or a CLOSE. */
struct event {
    uint32_t state, offset, before;
};

/* Only one text is parsed at a time, so all matchers share this memory. */
static struct {
    struct event *events;
    size_t event_count, event_capacity;
    struct part *parts;
    size_t part_capacity;
} trail;

struct thread {
    uint32_t state, history;
};

/* What is known of one state. Times count characters. */
struct activity {
    uint64_t visited_in; /* the last search that visited it or a twin, */
    uint32_t visited;    /* and the earliest of those */
    bool is_active;
    uint32_t slot;          /* of its ring, for an entry at this time */
    uint32_t ready_history; /* of the latest entry that has had its minimum */
    size_t first_entry, last_entry, ready_entry;
};

enum side { SIDE_EDGE, SIDE_WORD, SIDE_OTHER, SIDE_UNCERTAIN };

struct matcher {
    struct automaton automaton;
    struct activity *activities;
    uint32_t *slots;
    uint32_t *active; /* the runs that a path is in */
    size_t active_count;
    struct thread *exits; /* the paths that have just left a run */
    size_t exit_count;
    struct thread *stack;
    uint64_t search;
    int64_t steps_left;

    bool keeps_history;
    size_t time, offset;
    enum side before, after;
    uint32_t accepted; /* the history of the longest match */
    const struct node *failed_anchor;
};

struct matcher *matcher_create(struct automaton automaton)
{
    size_t count = automaton.state_count;
    struct matcher *self = memory_zeroed(1, sizeof *self);
    self->automaton = automaton;
    self->steps_left = INT64_MAX;
    self->activities = memory_zeroed(count, sizeof *self->activities);
    self->slots = memory_zeroed(automaton.slot_count + 1, sizeof *self->slots);
    self->active = memory_zeroed(count, sizeof *self->active);
    self->exits = memory_zeroed(count, sizeof *self->exits);
    self->stack = memory_zeroed(count, sizeof *self->stack);
    return self;
}

void matcher_free(struct matcher *matcher)
{
    if (!matcher)
        return;
    free(matcher->automaton.states);
    free(matcher->activities);
    free(matcher->slots);
    free(matcher->active);
    free(matcher->exits);
    free(matcher->stack);
    free(matcher);
}

size_t matcher_size(const struct matcher *matcher)
{
    size_t each = sizeof(struct state) + sizeof(struct activity) + 3 * sizeof(struct thread);
    return matcher->automaton.state_count * each + matcher->automaton.slot_count * sizeof(uint32_t);
}

void matcher_allow(struct matcher *matcher, int64_t steps)
{
    matcher->steps_left = steps;
}

bool matcher_is_exhausted(const struct matcher *matcher)
{
    return matcher->steps_left < 0;
}

const struct node *matcher_failed_anchor(const struct matcher *matcher)
{
    return matcher->failed_anchor;
}

/* ---- Anchors ---- */

/* Engines disagree on which characters beyond ASCII belong to words. */
static enum side side_of(uint32_t character)
{
    if (character > LAST_ASCII)
        return SIDE_UNCERTAIN;
    bool is_word = (character | ' ') - 'a' < 26 || character - '0' < 10 || character == '_';
    return is_word ? SIDE_WORD : SIDE_OTHER;
}

/* They also disagree on \B in an empty text. */
static bool holds(enum anchor anchor, enum side before, enum side after)
{
    if (anchor == ANCHOR_START || anchor == ANCHOR_END)
        return (anchor == ANCHOR_START ? before : after) == SIDE_EDGE;
    if (before == SIDE_UNCERTAIN || after == SIDE_UNCERTAIN ||
        (before == SIDE_EDGE && after == SIDE_EDGE))
        return false;
    return ((before == SIDE_WORD) != (after == SIDE_WORD)) == (anchor == ANCHOR_BOUNDARY);
}

/* ---- Between two characters ---- */

static uint32_t add_event(struct matcher *self, struct thread thread)
{
    self->keeps_history &= trail.event_count < MOST_EVENTS;
    if (!self->keeps_history)
        return EMPTY_HISTORY;
    if (trail.event_count >= trail.event_capacity) {
        trail.event_capacity = 2 * trail.event_count;
        trail.events = memory_resize(trail.events, trail.event_capacity, sizeof *trail.events);
    }
    trail.events[trail.event_count] =
        (struct event){thread.state, (uint32_t)self->offset, thread.history};
    return (uint32_t)trail.event_count++;
}

static void enter_run(struct matcher *self, struct thread thread)
{
    const struct state *state = &self->automaton.states[thread.state];
    struct activity *run = &self->activities[thread.state];
    if (!run->is_active) {
        self->active[self->active_count++] = thread.state;
        run->is_active = true;
        run->first_entry = self->time;
        run->ready_history = NO_HISTORY;
    }
    run->last_entry = self->time;
    if (state->node->run.length.min) {
        self->slots[state->ring + run->slot] = thread.history;
    } else {
        run->ready_entry = self->time;
        run->ready_history = thread.history;
    }
}

/* Whether the state adds anything to those that this search has visited. */
static bool visit(struct matcher *self, uint32_t index)
{
    struct activity *twins = &self->activities[self->automaton.states[index].twin];
    self->steps_left--;
    if (twins->visited_in == self->search && twins->visited <= index)
        return false;
    twins->visited_in = self->search;
    twins->visited = index;
    return true;
}

/* Moves a thread on by one state, without a character. Returns false if it ends there. */
static bool step(struct matcher *self, struct thread *thread, size_t *depth, uint32_t *accepted)
{
    const struct state *state = &self->automaton.states[thread->state];
    bool goes_on = true;
    switch (state->kind) {
    case STATE_RUN:
        if (self->after != SIDE_EDGE)
            enter_run(self, *thread);
        goes_on = state->node->run.length.min == 0;
        break;
    case STATE_ANCHOR:
        goes_on = holds(state->node->anchor, self->before, self->after);
        self->failed_anchor = goes_on ? self->failed_anchor : state->node;
        break;
    case STATE_SPLIT:
        self->stack[(*depth)++] = (struct thread){state->target, thread->history};
        break;
    case STATE_JUMP:
        thread->state = state->target;
        return true;
    case STATE_ACCEPT:
        *accepted = thread->history;
        return false;
    default:
        thread->history = add_event(self, *thread);
    }
    thread->state++;
    return goes_on;
}

/* Follows the exits to the runs that they can enter. Returns the history of a path that accepts. */
static uint32_t search(struct matcher *self, enum side after)
{
    uint32_t accepted = NO_HISTORY;
    self->after = after;
    self->search++;
    for (size_t i = 0; i < self->exit_count; i++) {
        self->stack[0] = self->exits[i];
        for (size_t depth = 1; depth;) {
            struct thread thread = self->stack[--depth];
            while (visit(self, thread.state) && step(self, &thread, &depth, &accepted))
                continue;
        }
    }
    return accepted;
}

/* ---- A character ---- */

/* Returns whether any entry of the run is left. */
static bool advance_run(struct matcher *self, uint32_t index, uint32_t character)
{
    const struct state *state = &self->automaton.states[index];
    struct activity *run = &self->activities[index];
    struct counts length = state->node->run.length;
    if (self->time - run->last_entry > length.max ||
        !code_set_has(&state->node->run.set, character))
        return false;
    if (length.min) {
        run->slot = run->slot + 1 == length.min ? 0 : run->slot + 1;
        uint32_t *slot = &self->slots[state->ring + run->slot];
        if (self->time - run->first_entry >= length.min && *slot != NO_HISTORY) {
            run->ready_entry = self->time - length.min;
            run->ready_history = *slot;
        }
        *slot = NO_HISTORY;
    }
    if (run->ready_history != NO_HISTORY && self->time - run->ready_entry <= length.max)
        self->exits[self->exit_count++] = (struct thread){index + 1, run->ready_history};
    return true;
}

static void advance(struct matcher *self, uint32_t character, size_t size)
{
    size_t count = self->active_count;
    self->steps_left -= (int64_t)count;
    self->time++;
    self->offset += size;
    self->before = side_of(character);
    self->active_count = self->exit_count = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t index = self->active[i];
        self->activities[index].is_active = advance_run(self, index, character);
        if (self->activities[index].is_active)
            self->active[self->active_count++] = index;
    }
}

/* ---- A text ---- */

static void start(struct matcher *self, bool keeps_history)
{
    while (self->active_count)
        self->activities[self->active[--self->active_count]].is_active = false;
    self->exits[0] = (struct thread){0, EMPTY_HISTORY};
    self->exit_count = 1;
    self->keeps_history = keeps_history;
    self->time = self->offset = 0;
    self->before = SIDE_EDGE;
}

/* To an anchor, a prefix ends where the text goes on. So that takes a search of its own. */
static size_t match(struct matcher *self, struct view text, bool keeps_history)
{
    size_t longest = SIZE_MAX;
    start(self, keeps_history);
    while (!matcher_is_exhausted(self)) {
        struct view rest = view_skip(text, self->offset);
        uint32_t character = 0;
        size_t size = rest.size ? utf8_decode(rest.data, rest.size, &character) : 0;
        bool searches_twice = size && self->automaton.has_anchors;
        uint32_t accepted = search(self, size && !searches_twice ? SIDE_OTHER : SIDE_EDGE);
        if (searches_twice)
            search(self, side_of(character));
        if (accepted != NO_HISTORY) {
            longest = self->offset;
            self->accepted = accepted;
        }
        if (!size || !self->active_count)
            return longest;
        advance(self, character, size);
    }
    return SIZE_MAX;
}

size_t matcher_longest_prefix(struct matcher *matcher, struct view text)
{
    return match(matcher, text, false);
}

/* ---- Parts ---- */

static size_t count_parts(const struct matcher *self)
{
    size_t events = 0;
    for (uint32_t at = self->accepted; at != EMPTY_HISTORY; at = trail.events[at].before)
        events++;
    return events / 2;
}

/* A history runs backwards, so the parts are filled in from the last. Until a part's OPEN comes,
 * its end waits in a stack at the front of the same array, as its own place is still free. */
static void list_parts(const struct matcher *self, struct parts parts)
{
    size_t waiting = 0;
    for (uint32_t at = self->accepted; at != EMPTY_HISTORY; at = trail.events[at].before) {
        const struct event *event = &trail.events[at];
        const struct state *state = &self->automaton.states[event->state];
        if (state->kind == STATE_CLOSE) {
            parts.items[waiting++].stretch.to = event->offset;
        } else {
            struct stretch stretch = {event->offset, parts.items[--waiting].stretch.to};
            parts.items[--parts.count] = (struct part){state->node, state->is_round, stretch};
        }
    }
}

struct parts matcher_parse(struct matcher *matcher, struct view text)
{
    trail.event_count = EMPTY_HISTORY + 1;
    if (match(matcher, text, true) != text.size || !matcher->keeps_history)
        return (struct parts){0};
    size_t count = count_parts(matcher);
    if (count > trail.part_capacity) {
        trail.part_capacity = 2 * count;
        trail.parts = memory_resize(trail.parts, trail.part_capacity, sizeof *trail.parts);
    }
    struct parts parts = {trail.parts, count};
    list_parts(matcher, parts);
    return parts;
}
