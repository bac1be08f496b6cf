/* Finds the least cost at which each term can be generated, by Knuth's generalisation of Dijkstra's
 * algorithm to grammars.
 *
 * A term always costs more than any part that it uses. So the cheapest term in the heap can get no
 * cheaper, and its cost is final. A sequence enters the heap once all of its parts are final. A
 * choice enters it with the first part to become final, which is the cheapest. Leaves and optional
 * loops need no part, and are there from the start. A term that never enters the heap has no finite
 * sentence. ANTLR accepts that, so it is an error only in the start rule. */
#include "base/utf8.h"
#include "generators/grammar/model.h"

enum {
    SHORTEST_MAX_HEIGHT = 1000,
    SHORTEST_MAX_STEPS = MAX_STEPS / 16,
    COST_OF_EOF = 4, /* so that EOF is not the cheapest way out of each rule that allows it */
    PENALTY_IF_IMPOSSIBLE = 100,
};

#define CEILING (INT64_C(1) << 40)

struct solver {
    struct grammar *grammar;
    bool is_lexical;
    uint32_t *waits_for; /* for each term, how many more of its parts must become final */
    uint32_t *heap;      /* a binary min-heap of terms, from index 1 */
    size_t count;
};

static int compare_costs(const struct cost *a, const struct cost *b)
{
    int64_t difference = a->choices != b->choices ? a->choices - b->choices
                         : a->steps != b->steps   ? a->steps - b->steps
                                                  : a->height - b->height;
    return COMPARE(difference, 0);
}

static bool is_cheaper(const struct solver *self, uint32_t one, uint32_t other)
{
    return compare_costs(&self->grammar->terms[one].min_cost,
                         &self->grammar->terms[other].min_cost) < 0;
}

static void push(struct solver *self, uint32_t term)
{
    size_t at = ++self->count;
    for (; at > 1 && is_cheaper(self, term, self->heap[at / 2]); at /= 2)
        self->heap[at] = self->heap[at / 2];
    self->heap[at] = term;
}

static uint32_t pop(struct solver *self)
{
    uint32_t first = self->heap[1];
    uint32_t last = self->heap[self->count--];
    size_t at = 1;
    for (size_t child = 2; child <= self->count; at = child, child *= 2) {
        child += child < self->count && is_cheaper(self, self->heap[child + 1], self->heap[child]);
        if (!is_cheaper(self, self->heap[child], last))
            break;
        self->heap[at] = self->heap[child];
    }
    self->heap[at] = last;
    return first;
}

/* Makes the cheapest text of a token plain ASCII where that is possible. No token's text can hold
 * EOF or a surrogate. */
static int64_t character_penalty(const struct term *term)
{
    const struct charset *set = &term->set;
    if (term->kind == TERM_EOF || (set->count && character_is_surrogate(set->items[0].lo) &&
                                   character_is_surrogate(set->items[set->count - 1].hi)))
        return PENALTY_IF_IMPOSSIBLE;
    if (term->kind == TERM_TEXT)
        return !utf8_is_ascii(term->text.data, term->text.size);
    return set->count && set->items[0].lo >= 0x80;
}

/* A term's cost without that of its parts. A loop draws "go on" before each iteration, and "stop"
 * at the end. */
static struct cost own_cost(const struct solver *self, const struct term *term)
{
    struct cost cost = {0, 1 + (term->kind == TERM_TEXT ? (int64_t)term->text.size : 0), 1};
    if (self->is_lexical) {
        cost.choices = character_penalty(term);
    } else if (term->kind == TERM_TOKEN) {
        const struct token_type *type = &self->grammar->types[term->target];
        cost.steps += (int64_t)type->example.size;
        cost.choices = type->is_fixed ? 0 : 1 + (int64_t)type->example.size;
    } else {
        cost.choices = term->kind == TERM_EOF    ? COST_OF_EOF
                       : term->kind == TERM_LOOP ? 2 - term->is_optional
                                                 : term->kind == TERM_CHOICE;
    }
    return cost;
}

static void add_part_cost(struct solver *self, uint32_t whole, const struct cost *part)
{
    struct cost *cost = &self->grammar->terms[whole].min_cost;
    if (!self->waits_for[whole])
        return;
    *cost =
        (struct cost){MIN(cost->choices + part->choices, CEILING),
                      MIN(cost->steps + part->steps, CEILING), MAX(cost->height, part->height + 1)};
    if (!--self->waits_for[whole])
        push(self, whole);
}

static bool is_selected(const struct solver *self, uint32_t rule)
{
    return rule && self->grammar->rules[rule].is_lexical == self->is_lexical;
}

/* An empty choice or set waits for ever. */
static uint32_t count_needed_parts(const struct term *term)
{
    if (term->kind == TERM_SEQUENCE)
        return term->count;
    if (term->kind == TERM_SET)
        return !term->set.count;
    return term->kind == TERM_CHOICE || (model_count_parts(term) && !term->is_optional);
}

static void mark_endless(const struct solver *self)
{
    for (uint32_t i = 1; i < self->grammar->term_count; i++) {
        if (self->waits_for[i]) {
            self->grammar->terms[i].is_endless = true;
            self->grammar->terms[i].min_cost = (struct cost){CEILING + 1, CEILING};
        }
    }
}

static void solve(struct solver *self)
{
    struct grammar *grammar = self->grammar;
    for (uint32_t i = 1; i < grammar->term_count; i++) {
        struct term *term = &grammar->terms[i];
        if (!is_selected(self, term->rule))
            continue;
        term->min_cost = own_cost(self, term);
        self->waits_for[i] = count_needed_parts(term);
        if (!self->waits_for[i])
            push(self, i);
    }
    while (self->count) {
        const struct term *term = &grammar->terms[pop(self)];
        FOR_EACH_USER(grammar, term, user)
            add_part_cost(self, user, &term->min_cost);
    }
}

/* A term that never ends has a part that never ends. Following those leads into a cycle of rules,
 * or to a term that allows nothing, and a message should name the rule there. */
uint32_t min_cost_find_endless_rule(const struct grammar *grammar, uint32_t rule)
{
    AUTO_FREE bool *is_seen = memory_zeroed(grammar->rule_count, sizeof *is_seen);
    while (!is_seen[rule]) {
        is_seen[rule] = true;
        const struct term *term = &grammar->terms[grammar->rules[rule].body];
        while (term->count) {
            const uint32_t *part = term->parts;
            while (!grammar->terms[*part].is_endless)
                part++;
            term = &grammar->terms[*part];
        }
        rule = term->kind == TERM_RULE ? term->target : rule;
    }
    return rule;
}

static bool check_rule(const struct grammar *grammar, uint32_t rule, struct error *error)
{
    const struct term *body = &grammar->terms[grammar->rules[rule].body];
    const struct cost *cost = &body->min_cost;
    if (body->is_endless && rule != grammar->start)
        return true;
    if (body->is_endless) {
        rule = min_cost_find_endless_rule(grammar, rule);
        return model_error(grammar, rule, 0, error,
                           "the rule '%s' never ends; give it an alternative that does not lead "
                           "back to it",
                           grammar->rules[rule].name);
    }
    if (cost->height > SHORTEST_MAX_HEIGHT)
        return model_error(grammar, rule, 0, error,
                           "even the shortest text of the rule '%s' is nested more than %d deep",
                           grammar->rules[rule].name, SHORTEST_MAX_HEIGHT);
    return cost->steps <= SHORTEST_MAX_STEPS ||
           model_error(grammar, rule, 0, error,
                       "even the shortest text of the rule '%s' has more than %d parts and bytes",
                       grammar->rules[rule].name, SHORTEST_MAX_STEPS);
}

static int by_cost(const void *left, const void *right, void *terms)
{
    const struct term *a = (const struct term *)terms + *(const uint32_t *)left;
    const struct term *b = (const struct term *)terms + *(const uint32_t *)right;
    int order = compare_costs(&a->min_cost, &b->min_cost);
    return order ? order : COMPARE(a->position, b->position);
}

/* Shrinking moves each choice towards its first alternative, so that must be the cheapest. */
static void sort_parts(struct grammar *grammar, struct term *term)
{
    if (term->count)
        qsort_r(term->parts, term->count, sizeof *term->parts, by_cost, grammar->terms);
    for (uint32_t i = 0; i < term->count; i++)
        grammar->terms[term->parts[i]].position = i;
}

bool min_cost_compute(struct grammar *grammar, bool lexical, struct error *error)
{
    struct solver self = {grammar, lexical, memory_zeroed(grammar->term_count, sizeof(uint32_t)),
                          memory_zeroed(grammar->term_count + 1, sizeof(uint32_t))};
    bool done = true;
    solve(&self);
    mark_endless(&self);
    for (uint32_t rule = 1; done && rule < grammar->rule_count; rule++)
        done = !is_selected(&self, rule) || check_rule(grammar, rule, error);
    for (uint32_t i = 1; done && i < grammar->term_count; i++)
        if (grammar->terms[i].kind == TERM_CHOICE && is_selected(&self, grammar->terms[i].rule))
            sort_parts(grammar, &grammar->terms[i]);
    free(self.waits_for);
    free(self.heap);
    return done;
}
