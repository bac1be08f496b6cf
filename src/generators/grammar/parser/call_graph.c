#include "generators/grammar/parser/call_graph.h"

#include "base/hash.h"

enum {
    FUEL_FOR_PROOF = 4000, /* waiters looked at, to show that one call covers another */
    FUEL_TO_WASTE = 8 * FUEL_FOR_PROOF, /* on proofs that fail; each symbol forgives half */
    FUEL_FOR_CROWD = 100,               /* wasted on a candidate with more than MOST_RIVALS */
    MAX_PROOF_DEPTH = 200,
    MOST_RIVALS = 8, /* at one node, that a candidate is compared with */
    MOST_OLD_OFFERS = 1 << 12,
    LEAST_GARBAGE = 1 << 16,
    MAX_SIZE = 1 << 26, /* in calls, waiters and joined trails */
};

/* An item is held as a waiter too. */
struct candidate {
    struct waiter waiter;
    uint32_t rival; /* 1 + the one before it at the same node */
    bool is_dropped;
};

void call_graph_init(struct call_graph *self, struct grammar *grammar, bool wants_trails)
{
    *self = (struct call_graph){
        grammar, {.are_unwanted = !wants_trails}, .size_to_collect = LEAST_GARBAGE};
    self->latest_candidates = memory_zeroed(grammar->network->node_count, sizeof(uint32_t));
    LIST_PUSH(self->calls, (struct call){0});
    LIST_PUSH(self->waiters, (struct waiter){0});
}

void call_graph_free(struct call_graph *self)
{
    free(self->trails.joints.items);
    free(self->calls.items);
    free(self->waiters.items);
    free(self->items.items);
    free(self->candidates.items);
    free(self->bypassed.items);
    free(self->latest_candidates);
    table_free(&self->offers);
}

uint32_t call_graph_add_call(struct call_graph *self, uint32_t from)
{
    return LIST_PUSH(self->calls, (struct call){.from = from, .ended = from + 1});
}

static void link_waiter(struct call_graph *self, uint32_t call, struct waiter waiter)
{
    waiter.next = self->calls.items[call].first_waiter & INT32_MAX;
    self->calls.items[call].first_waiter = LIST_PUSH(self->waiters, waiter);
}

void call_graph_add_waiter(struct call_graph *self, uint32_t call, struct item item)
{
    link_waiter(self, call, (struct waiter){item});
}

static uint32_t node_after(const struct call_graph *self, const struct waiter *waiter)
{
    return self->grammar->network->nodes[waiter->item.node].next;
}

static bool can_end_at_once(const struct call_graph *self, const struct waiter *waiter)
{
    return self->grammar->lookahead->empty_edges[node_after(self, waiter)];
}

/* It adds nothing to its call's future, and is kept only to show what that call covers. */
static bool is_spent(const struct call_graph *self, const struct waiter *waiter)
{
    return waiter->is_bypassed && !self->grammar->lookahead->can_take[node_after(self, waiter)];
}

/* ---- Covering ---- */

/* Whether the end of one call can also be that of the other. */
static bool ends_too(struct call_graph *self, uint32_t call, uint32_t other, unsigned depth)
{
    if (self->calls.items[call].reached_in == self->search_count || depth > MAX_PROOF_DEPTH ||
        self->calls.items[call].from < self->calls.items[other].from)
        return false;
    self->calls.items[call].reached_in = self->search_count;
    FOR_EACH_WAITER(self, call, waiter)
        if (--self->fuel > 0 && can_end_at_once(self, waiter) &&
            (waiter->item.call == other ||
             (!waiter->is_bypassed && ends_too(self, waiter->item.call, other, depth + 1))))
            return true;
    return false;
}

static bool prove_cover(struct call_graph *self, uint32_t call, uint32_t other, unsigned depth);

static bool has_match(struct call_graph *self, uint32_t call, const struct waiter *wanted,
                      unsigned depth)
{
    FOR_EACH_WAITER(self, call, waiter)
        if (--self->fuel > 0 && waiter->item.node == wanted->item.node &&
            prove_cover(self, waiter->item.call, wanted->item.call, depth + 1))
            return true;
    return false;
}

/* Whether each of the other's waiters is matched by one at the same node, whose call covers its
 * own. That is a simulation, so a pair that comes up again in its own proof may be assumed. Once a
 * pair fails, the assumptions so far are forgotten. */
static bool simulates(struct call_graph *self, uint32_t call, uint32_t other, unsigned depth)
{
    if (!other || depth >= MAX_PROOF_DEPTH)
        return false;
    self->calls.items[other].assumed_in = self->proof;
    self->calls.items[other].assumed_cover = call;
    FOR_EACH_WAITER(self, other, wanted) {
        if (!is_spent(self, wanted) && !has_match(self, call, wanted, depth)) {
            self->proof = ++self->search_count;
            return false;
        }
    }
    return true;
}

/* Either way of proof will do. A simulation is the quicker if there is one waiter to match. */
static bool prove_cover(struct call_graph *self, uint32_t call, uint32_t other, unsigned depth)
{
    const struct call *covered = &self->calls.items[other];
    if (call == other || (covered->assumed_in == self->proof && covered->assumed_cover == call) ||
        (call == self->simplified_call && covered->taken_over_in == self->pruning))
        return true;
    bool has_one_waiter = !self->waiters.items[covered->first_waiter].next;
    if (has_one_waiter && simulates(self, call, other, depth))
        return true;
    self->search_count++;
    return ends_too(self, call, other, 0) ||
           (!has_one_waiter && simulates(self, call, other, depth));
}

/* Where proofs keep failing, the graph is left alone for a while. What remains is Earley's own
 * algorithm. */
static bool is_hopeless(const struct call_graph *self)
{
    return self->wasted_fuel > FUEL_TO_WASTE || self->grammar->work > MAX_WORK;
}

/* It may fail to see that one does. */
static bool covers(struct call_graph *self, uint32_t call, uint32_t other)
{
    if (call == other || is_hopeless(self))
        return call == other;
    self->fuel = FUEL_FOR_PROOF;
    self->proof = ++self->search_count;
    bool is_proved = prove_cover(self, call, other, 0);
    size_t used = (size_t)(FUEL_FOR_PROOF - self->fuel) + 1;
    self->grammar->work += used / 4;
    self->wasted_fuel += is_proved ? 0 : used;
    return is_proved;
}

/* ---- Pruning ---- */

static uint32_t latest_at(const struct call_graph *self, uint32_t node)
{
    uint32_t latest = self->latest_candidates[node];
    bool is_current = latest && latest <= self->candidates.count &&
                      self->candidates.items[latest - 1].waiter.item.node == node;
    return is_current ? latest : 0;
}

static void start_pruning(struct call_graph *self)
{
    self->candidates.count = 0;
    self->pruning = ++self->search_count;
    if (self->offers.count > MOST_OLD_OFFERS)
        table_free(&self->offers);
}

static bool is_offered_again(struct call_graph *self, struct item item)
{
    item.trail = 0;
    uint32_t *latest = table_at(&self->offers, hash_bytes(&item, sizeof item, 0));
    bool is_again = *latest == self->pruning;
    *latest = self->pruning;
    return is_again;
}

/* Adds a candidate unless a rival covers it, and drops the rivals that it covers. Returns it, or
 * NULL. Beyond the latest rivals, it looks only for its equal. */
static struct waiter *offer(struct call_graph *self, struct waiter waiter)
{
    uint32_t latest = latest_at(self, waiter.item.node);
    uint32_t at = latest;
    self->grammar->work++;
    for (uint32_t count = 0; at && count < MOST_RIVALS; count++) {
        struct candidate *rival = &self->candidates.items[at - 1];
        at = rival->rival;
        if (rival->is_dropped || rival->waiter.item.from != waiter.item.from)
            continue;
        if (covers(self, rival->waiter.item.call, waiter.item.call))
            return NULL;
        rival->is_dropped = covers(self, waiter.item.call, rival->waiter.item.call);
    }
    self->wasted_fuel += at ? FUEL_FOR_CROWD : 0;
    if (at && is_offered_again(self, waiter.item))
        return NULL;
    uint32_t index = LIST_PUSH(self->candidates, (struct candidate){waiter, latest});
    self->latest_candidates[waiter.item.node] = index + 1;
    return &self->candidates.items[index].waiter;
}

static void prune_items(struct call_graph *self)
{
    if (self->items.count < 2)
        return;
    start_pruning(self);
    for (uint32_t i = 0; i < self->items.count; i++)
        offer(self, (struct waiter){self->items.items[i]});
    self->items.count = 0;
    for (uint32_t i = 0; i < self->candidates.count; i++)
        if (!self->candidates.items[i].is_dropped)
            LIST_PUSH(self->items, self->candidates.items[i].waiter.item);
}

/* ---- Taking over ---- */

static bool should_bypass(const struct call_graph *self, const struct waiter *waiter, uint32_t from)
{
    return self->grammar->network->nodes[waiter->item.node].is_recursive &&
           self->calls.items[waiter->item.call].from < from && can_end_at_once(self, waiter);
}

/* Offers the waiters of a bypassed waiter's call in its place. Bypassing goes on up through those
 * that started at the same symbol; the others have been simplified already. */
static void take_over(struct call_graph *self, struct waiter bypassed, uint32_t from)
{
    struct trails *trails = &self->trails;
    uint32_t outer = bypassed.item.call;
    if (self->calls.items[outer].taken_over_in == self->pruning)
        return;
    self->calls.items[outer].taken_over_in = self->pruning;
    uint32_t after = trail_join(trails, bypassed.after,
                                call_graph_empty_trail(self, node_after(self, &bypassed)));
    FOR_EACH_WAITER(self, outer, inherited) {
        struct waiter waiter = *inherited;
        bool bypasses = !waiter.is_bypassed && should_bypass(self, &waiter, from);
        waiter.is_bypassed |= bypasses;
        struct waiter *kept = is_spent(self, &waiter) ? NULL : offer(self, waiter);
        if (!kept && !bypasses)
            continue;
        waiter.item.trail = trail_join(trails, waiter.item.trail, bypassed.item.trail);
        waiter.after = trail_join(trails, after, waiter.after);
        if (kept)
            *kept = waiter;
        if (bypasses)
            LIST_PUSH(self->bypassed, waiter);
    }
}

/* The waiters that started with the call are all at different nodes, and none can be bypassed. */
static bool is_simple(const struct call_graph *self, uint32_t call)
{
    uint32_t from = self->calls.items[call].from;
    size_t count = 0;
    bool has_older = false;
    FOR_EACH_WAITER(self, call, waiter) {
        if (should_bypass(self, waiter, from))
            return false;
        has_older |= self->calls.items[waiter->item.call].from < from;
        count++;
    }
    return !has_older || count == 1;
}

/* The call keeps its old waiters until the new ones are complete, as proofs may look at them. */
static void simplify_call(struct call_graph *self, uint32_t call)
{
    uint32_t from = self->calls.items[call].from;
    self->simplified_call = call;
    start_pruning(self);
    FOR_EACH_WAITER(self, call, own) {
        struct waiter waiter = *own;
        waiter.is_bypassed = should_bypass(self, own, from);
        offer(self, waiter);
        if (waiter.is_bypassed)
            LIST_PUSH(self->bypassed, waiter);
    }
    while (self->bypassed.count)
        take_over(self, LIST_POP(self->bypassed), from);
    self->calls.items[call].first_waiter = 0;
    for (uint32_t i = self->candidates.count; i--;)
        if (!self->candidates.items[i].is_dropped)
            link_waiter(self, call, self->candidates.items[i].waiter);
}

void call_graph_simplify(struct call_graph *self, uint32_t first_call)
{
    self->wasted_fuel -= MIN(self->wasted_fuel, FUEL_TO_WASTE / 2);
    for (uint32_t call = first_call; call < self->calls.count && !is_hopeless(self); call++)
        if (!is_simple(self, call))
            simplify_call(self, call);
    if (!is_hopeless(self))
        prune_items(self);
}

/* ---- Collecting ---- */

struct collector {
    uint32_t *numbers; /* for each call: its new one, or 0 */
    LIST_OF(uint32_t) kept;
};

static uint32_t keep_call(struct collector *collector, uint32_t call)
{
    if (call && !collector->numbers[call])
        collector->numbers[call] = LIST_PUSH(collector->kept, call);
    return collector->numbers[call];
}

/* A spent waiter does not keep its call, or a list would keep one for each of its elements. */
static void find_kept_calls(struct call_graph *self, struct collector *collector)
{
    LIST_PUSH(collector->kept, 0);
    for (uint32_t i = 0; i < self->items.count; i++)
        self->items.items[i].call = keep_call(collector, self->items.items[i].call);
    for (uint32_t i = 0; i < collector->kept.count; i++)
        FOR_EACH_WAITER(self, collector->kept.items[i], waiter)
            if (!is_spent(self, waiter))
                keep_call(collector, waiter->item.call);
}

/* The copies have met no search, so the count of those can start again. */
static void collect_calls(struct call_graph *self)
{
    struct collector collector = {memory_zeroed(self->calls.count, sizeof(uint32_t))};
    find_kept_calls(self, &collector);
    struct call_graph copy = {0};
    LIST_PUSH(copy.waiters, (struct waiter){0});
    for (uint32_t i = 0; i < collector.kept.count; i++) {
        const struct call *call = &self->calls.items[collector.kept.items[i]];
        LIST_PUSH(copy.calls, (struct call){.from = call->from, .ended = call->ended});
        FOR_EACH_WAITER(self, collector.kept.items[i], old) {
            struct waiter waiter = *old;
            waiter.item.call = collector.numbers[old->item.call];
            if (waiter.item.call || !old->item.call)
                link_waiter(&copy, i, waiter);
        }
    }
    free(self->calls.items);
    free(self->waiters.items);
    free(collector.numbers);
    free(collector.kept.items);
    self->calls = copy.calls;
    self->waiters = copy.waiters;
    self->search_count = 0;
    table_free(&self->offers);
}

static void visit_trails(struct call_graph *self, void (*visit)(struct trails *, uint32_t *))
{
    for (uint32_t i = 0; i < self->items.count; i++)
        visit(&self->trails, &self->items.items[i].trail);
    for (uint32_t i = 1; i < self->waiters.count; i++) {
        visit(&self->trails, &self->waiters.items[i].item.trail);
        visit(&self->trails, &self->waiters.items[i].after);
    }
}

static size_t size_of(const struct call_graph *self)
{
    return (size_t)self->calls.count + self->waiters.count + self->trails.joints.count;
}

bool call_graph_collect(struct call_graph *self)
{
    if (size_of(self) < self->size_to_collect)
        return true;
    collect_calls(self);
    trails_begin_collection(&self->trails);
    visit_trails(self, trails_keep);
    trails_compact(&self->trails);
    visit_trails(self, trails_update);
    trails_end_collection(&self->trails);
    self->size_to_collect = size_of(self) + size_of(self) / 2 + LEAST_GARBAGE;
    return size_of(self) <= MAX_SIZE;
}
