#include "coverage/checks/checks.h"

#include "coverage/checks/passing_graph.h"
#include "coverage/code.h"

#include <string.h>

/* The most nodes that one check, with AddressSanitizer's own within it, is followed for. */
enum { LONGEST_CHECK = 16 };

struct counter {
    uint32_t joined;  /* one more than the counter that it adds to, or 0 */
    bool may_fail;    /* it has a node that leads to a handler */
    bool may_go_on;   /* it has a node that does not */
    bool is_of_check; /* it is on a check's passing side */
};

struct analysis {
    struct passing_graph graph;
    struct counter *counters;
    size_t count;
};

/* ---- Following a check ---- */

/* The way from a node to the first counter, where only jumps and checks lie between them. */
struct path {
    uint32_t end;    /* the counter's node, or 0 if something else comes first */
    uint32_t check;  /* the first branch on the way that may go to a handler, or 0 */
    uint8_t handler; /* of that */
    uint8_t traits;
};

static struct path path_from(const struct passing_graph *graph, uint32_t index)
{
    struct path path = {0};
    for (size_t i = 0; i < LONGEST_CHECK; i++) {
        const struct node *node = &graph->nodes[index];
        path.traits |= node->traits;
        if (node->kind == NODE_COUNTER) {
            path.end = index;
            break;
        }
        size_t failing = graph->failure[node->next[0]] ? 0 : 1;
        uint8_t failure = graph->failure[node->next[failing]];
        if (node->kind == NODE_JUMP || node->kind == NODE_ENTRY) {
            index = node->next[0];
        } else if (node->kind == NODE_BRANCH && failure) {
            if (!path.check && failure >= CALLEE_HANDLER) {
                path.check = index;
                path.handler = failure;
            }
            index = node->next[!failing];
        } else {
            break;
        }
    }
    return path;
}

/* The node that follows the handler to which a failing node leads. */
static uint32_t after_handler(const struct passing_graph *graph, uint32_t index)
{
    while (!graph->nodes[index].callee)
        index = graph->nodes[index].next[0];
    return graph->nodes[index].next[0];
}

/* The offset of the first instruction after a node that is not a jump. */
static uint32_t continuation(const struct passing_graph *graph, uint32_t index)
{
    const struct node *node = &graph->nodes[index];
    uint32_t offset = node->at + node->size;
    for (size_t i = 0; i < LONGEST_CHECK; i++) {
        node = &graph->nodes[node->next[0]];
        if (node->kind != NODE_JUMP || node->at != offset || node->next[0] == NODE_OUTSIDE)
            break;
        offset = node->operand;
    }
    return offset;
}

/* ---- Finding the checks' counters ---- */

static uint32_t counter_at(const struct analysis *analysis, uint32_t node)
{
    return analysis->graph.nodes[node].operand;
}

static uint32_t sum_of(const struct analysis *analysis, uint32_t counter)
{
    while (analysis->counters[counter].joined)
        counter = analysis->counters[counter].joined - 1;
    return counter;
}

/* Has two ways through one check count as one. */
static void join(struct analysis *analysis, uint32_t other_node, uint32_t node)
{
    uint32_t other = counter_at(analysis, other_node);
    uint32_t counter = sum_of(analysis, counter_at(analysis, node));
    analysis->counters[counter].is_of_check = true;
    if (other != counter && !analysis->counters[other].joined)
        analysis->counters[other].joined = counter + 1;
}

/* A check that has no counter where it fails was added after the counters, and made none. If a
 * handler returns past the passing side's counter, that must count for both sides: the handler of
 * the check `vptr` also runs whenever its cache misses. */
static void examine_check(struct analysis *analysis, uint32_t failing, uint32_t passing)
{
    const struct passing_graph *graph = &analysis->graph;
    uint32_t failed = path_from(graph, failing).end;
    uint32_t passed = path_from(graph, passing).end;
    if (!failed || !passed || !graph->failure[failed])
        return;
    analysis->counters[counter_at(analysis, passed)].is_of_check = true;
    uint32_t resumed = path_from(graph, after_handler(graph, failed)).end;
    if (!resumed || counter_at(analysis, resumed) != counter_at(analysis, passed))
        join(analysis, failed, passed);
}

static bool has_all(unsigned traits, unsigned wanted)
{
    return (traits & wanted) == wanted;
}

/* Before a signed left shift, clang looks for bits that would be lost only if the distance is less
 * than the width. Both ways then leave a boolean for the check itself. */
static bool skips_shift_test(const struct passing_graph *graph, const struct node *branch,
                             struct path skipping, struct path testing)
{
    struct path skipped = path_from(graph, graph->nodes[skipping.end].next[0]);
    struct path tested = path_from(graph, graph->nodes[testing.end].next[0]);
    bool meet = skipped.check == tested.check ||
                (skipped.end && tested.end &&
                 graph->nodes[skipped.end].operand == graph->nodes[tested.end].operand);
    return branch->traits & (TRAIT_COMPARES_WIDTH | TRAIT_LOADS_TRUE) && !testing.handler &&
           skipped.handler == CALLEE_SHIFT_HANDLER && meet &&
           has_all(skipping.traits | skipped.traits, TRAIT_TESTS_BOOLEAN) &&
           has_all(testing.traits | tested.traits,
                   TRAIT_SHIFTS_RIGHT | TRAIT_SETS_BOOLEAN | TRAIT_TESTS_BOOLEAN);
}

/* clang checks a function's type only if it has a signature, and an object's only if its pointer is
 * not null. A test of the subject's own differs from the second in guarding something more. */
static bool skips_type_check(const struct passing_graph *graph, const struct node *branch,
                             struct path skipping, struct path checking)
{
    if (checking.handler == CALLEE_VPTR_HANDLER)
        return continuation(graph, skipping.end) == continuation(graph, checking.end);
    return checking.handler && branch->traits & TRAIT_COMPARES_SIGNATURE;
}

/* Some checks have a branch that does not fail, but goes round a part of the check. */
static void examine_guard(struct analysis *analysis, const struct node *branch, size_t side)
{
    const struct passing_graph *graph = &analysis->graph;
    struct path skipping = path_from(graph, branch->next[side]);
    struct path other = path_from(graph, branch->next[!side]);
    if (skipping.end && other.end && !skipping.handler &&
        (skips_type_check(graph, branch, skipping, other) ||
         skips_shift_test(graph, branch, skipping, other)))
        join(analysis, skipping.end, other.end);
}

static void examine_node(struct analysis *analysis, uint32_t index)
{
    const uint8_t *failure = analysis->graph.failure;
    const struct node *node = &analysis->graph.nodes[index];
    if (node->kind == NODE_COUNTER && failure[index] >= CALLEE_HANDLER)
        analysis->counters[node->operand].may_fail = true;
    else if (node->kind == NODE_COUNTER)
        analysis->counters[node->operand].may_go_on = true;
    for (size_t side = 0; node->kind == NODE_BRANCH && !failure[index] && side < 2; side++) {
        if (failure[node->next[side]] >= CALLEE_HANDLER)
            examine_check(analysis, node->next[side], node->next[!side]);
        else if (!failure[node->next[0]] && !failure[node->next[1]])
            examine_guard(analysis, node, side);
    }
}

/* ---- Dropping them ---- */

static void drop_unreached(struct analysis *analysis)
{
    for (uint32_t i = 0; i < analysis->count; i++) {
        const struct counter *counter = &analysis->counters[i];
        analysis->graph.is_dropped[i] = counter->joined ||
                                        (counter->may_fail && !counter->may_go_on) ||
                                        (counter->is_of_check && !analysis->graph.first_site[i]);
    }
}

/* It starts at the far end of a row of checks, so that each one's neighbour is still near. */
static bool drop_implied(struct analysis *analysis, enum direction direction)
{
    bool has_dropped = false;
    for (size_t i = 0; i < analysis->count; i++) {
        uint32_t counter = (uint32_t)(direction == FORWARD ? i : analysis->count - 1 - i);
        if (analysis->counters[counter].is_of_check && !analysis->graph.is_dropped[counter] &&
            passing_graph_is_implied(&analysis->graph, counter, direction))
            has_dropped = analysis->graph.is_dropped[counter] = true;
    }
    return has_dropped;
}

/* Earlier counters are kept in preference, as they lie nearer to the start of a real block. One is
 * dropped for its successors only where the compiler would do the same, since a call between them
 * may not return. */
static void drop_checks(struct analysis *analysis, bool is_pruned)
{
    struct passing_graph *graph = &analysis->graph;
    for (uint32_t i = 0; i < graph->count; i++)
        examine_node(analysis, i);
    for (struct node *node = graph->nodes; node < graph->nodes + graph->count; node++)
        if (node->kind == NODE_COUNTER)
            node->operand = sum_of(analysis, node->operand);
    passing_graph_list_sites(graph);
    drop_unreached(analysis);
    do
        drop_implied(analysis, BACKWARD);
    while (is_pruned && drop_implied(analysis, FORWARD));
}

static struct branch_numbers number(struct shared *memory, const struct analysis *analysis)
{
    const bool *is_dropped = analysis->graph.is_dropped;
    struct branch_numbers numbers = {0};
    numbers.of_counter = private_alloc(memory, analysis->count * sizeof(uint32_t));
    numbers.counter_of = private_alloc(memory, analysis->count * sizeof(uint32_t));
    for (uint32_t i = 0; i < analysis->count; i++) {
        if (!is_dropped[i]) {
            numbers.of_counter[i] = (uint32_t)numbers.count;
            numbers.counter_of[numbers.count++] = i;
        }
    }
    for (uint32_t i = 0; i < analysis->count; i++) {
        uint32_t sum = sum_of(analysis, i);
        numbers.of_counter[i] = is_dropped[sum] ? (uint32_t)numbers.count : numbers.of_counter[sum];
    }
    return numbers;
}

/* In trap mode a check ends in UD1, with a prefix. A string of those bytes would find itself. */
static bool may_have_traps(const struct object *code)
{
    const uint8_t *end = (const uint8_t *)code->end;
    for (const uint8_t *at = (const uint8_t *)code->start + 2; (at = code_find(at, end, 0xb9));
         at++)
        if (code_byte(at - 2) == 0x67 && code_byte(at - 1) == 0x0f)
            return true;
    return false;
}

bool checks_number_branches(struct shared *memory, const struct counted_code *counted,
                            struct branch_numbers *numbers)
{
#if !defined(__x86_64__) || defined(__ILP32__)
    return false;
#endif
    CLEANUP(callees_free) struct callees callees = callees_of(&counted->code);
    if (!callees_may_call_handlers(&callees) && !may_have_traps(&counted->code))
        return false;
    CLEANUP(shared_free) struct shared scratch = {0};
    struct flow_graph flow = flow_graph_build(&scratch, counted, &callees);
    struct analysis analysis = {passing_graph_of(&scratch, flow, counted->count)};
    analysis.counters = private_alloc(&scratch, counted->count * sizeof *analysis.counters);
    analysis.count = counted->count;
    drop_checks(&analysis, counted->is_pruned);
    if (!memchr(analysis.graph.is_dropped, true, analysis.count))
        return false;
    *numbers = number(memory, &analysis);
    return true;
}
