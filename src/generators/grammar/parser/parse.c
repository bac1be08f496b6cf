/* Parses a text into the choices that generate.c would make for it, by Earley's algorithm, which
 * takes any grammar, even an ambiguous or left-recursive one.
 *
 * The parser goes through the symbols once, and follows every possible parse at the same time. An
 * item that comes to a rule waits on that rule's call (predict), and moves on each time that the
 * call ends (complete) or the next symbol is the one it needs (scan). All the items that need one
 * rule at one symbol share one call, so left recursion ends. A call never ends where it starts: if
 * its rule can be empty, the item passes over it instead, as Aycock and Horspool do.
 *
 * Each item keeps only the first way in which it was reached, which leaves one list of choices.
 * call_graph.h says what makes lists and sums take linear time. Other ambiguity can take up to the
 * cube of the text's length, so each symbol earns a fixed amount of work, and the parser gives up
 * once it is MAX_WORK in debt. */
#include "base/utf8.h"
#include "generators/grammar/parser/call_graph.h"
#include "generators/grammar/unicode.h"

enum { WORK_FOR_SYMBOL = 2000, MOST_OLD_VISITS = 1 << 12 };

/* The first call in which a node was visited at a symbol, or the call that a rule has there. */
struct visit {
    uint32_t stamp; /* 1 + that symbol */
    uint32_t call;
};

struct parser {
    struct grammar *grammar;
    const struct network *network;
    const struct lookahead *lookahead;
    struct symbols symbols;
    struct call_graph graph;
    uint32_t at;        /* the current symbol */
    const bool *starts; /* which nodes can start with it */
    uint32_t furthest;  /* the symbol up to which some text has matched, for an error */

    LIST_OF(struct item) pending; /* at nodes that can */
    LIST_OF(struct item) endings; /* at the ends of their rules */
    struct visit *node_visits, *rule_visits;
    struct table other_visits; /* the stamps for a node in calls after the first */
};

static bool is_out_of_work(const struct parser *self)
{
    return self->grammar->work > MAX_WORK;
}

static uint32_t join(struct parser *self, uint32_t first, uint32_t second)
{
    return trail_join(&self->graph.trails, first, second);
}

/* ---- One symbol ---- */

static bool is_first_visit(struct parser *self, uint32_t node, uint32_t call)
{
    struct visit *first = &self->node_visits[node];
    if (first->stamp != self->at + 1) {
        *first = (struct visit){self->at + 1, call};
        return true;
    }
    if (first->call == call)
        return false;
    uint32_t *stamp = table_at(&self->other_visits, (uint64_t)node << 32 | call);
    bool is_first = *stamp != self->at + 1;
    *stamp = self->at + 1;
    self->grammar->work += 4;
    return is_first;
}

/* Adds an item, if it is new and can take the symbol. Its trail is the two joined. */
static inline void follow(struct parser *self, uint32_t node, uint32_t call, uint32_t trail,
                          uint32_t more)
{
    if (self->starts[node] && is_first_visit(self, node, call))
        LIST_PUSH(self->pending, (struct item){node, call, join(self, trail, more)});
}

static bool has_ended(const struct parser *self, uint32_t call)
{
    return self->graph.calls.items[call].ended == self->at + 1;
}

static void end_call(struct parser *self, uint32_t call, uint32_t trail, uint32_t more)
{
    self->graph.calls.items[call].ended = self->at + 1;
    LIST_PUSH(self->endings, (struct item){0, call, join(self, trail, more)});
}

static bool can_end(const struct parser *self, uint32_t node, uint32_t call)
{
    return self->lookahead->empty_edges[node] && !has_ended(self, call);
}

static void resume(struct parser *self, struct item item, bool ends)
{
    follow(self, item.node, item.call, item.trail, 0);
    if (ends)
        end_call(self, item.call, item.trail, call_graph_empty_trail(&self->graph, item.node));
}

static void complete(struct parser *self, struct item ending)
{
    FOR_EACH_WAITER(&self->graph, ending.call, waiter) {
        struct item item = {self->network->nodes[waiter->item.node].next, waiter->item.call};
        bool ends = !waiter->is_bypassed && can_end(self, item.node, item.call);
        self->grammar->work++;
        if (!ends && !self->starts[item.node])
            continue;
        item.trail = call_graph_trail_after(&self->graph, waiter, ending.trail);
        resume(self, item, ends);
    }
}

static void predict(struct parser *self, struct item item, const struct network_node *node)
{
    uint32_t entry = self->network->entries[node->target];
    struct visit *visit = &self->rule_visits[node->target];
    if (self->lookahead->empty_edges[entry])
        follow(self, node->next, item.call, item.trail,
               call_graph_empty_trail(&self->graph, entry));
    if (!self->starts[entry])
        return;
    if (visit->stamp != self->at + 1) {
        *visit = (struct visit){self->at + 1, call_graph_add_call(&self->graph, self->at)};
        follow(self, entry, visit->call, 0, 0);
    }
    call_graph_add_waiter(&self->graph, visit->call, item);
}

static void scan_token(struct parser *self, struct item item, const struct network_node *node)
{
    const struct token_type *type = &self->grammar->types[node->target];
    if (model_is_left_out(type)) {
        follow(self, node->next, item.call, item.trail, 0);
        return;
    }
    uint32_t trail = join(self, item.trail, type->is_fixed ? 0 : trail_leaf(TRAIL_TOKEN, self->at));
    LIST_PUSH(self->graph.items, (struct item){node->next, item.call, trail, self->at + 1});
}

/* A text is taken whole, and its item then sleeps until the parser has passed it. */
static void scan_text(struct parser *self, struct item item, const struct network_node *node)
{
    struct view wanted = self->grammar->terms[node->term].text;
    struct view rest = view_skip(self->symbols.text, self->at);
    size_t same = 0;
    while (same < MIN(wanted.size, rest.size) && wanted.data[same] == rest.data[same])
        same++;
    self->grammar->work += same / 8;
    self->furthest = MAX(self->furthest, self->at + (uint32_t)same);
    if (same == wanted.size)
        LIST_PUSH(self->graph.items,
                  (struct item){node->next, item.call, item.trail, self->at + (uint32_t)same});
}

static void process(struct parser *self, struct item item)
{
    const struct network_node *node = &self->network->nodes[item.node];
    const uint32_t *edges = network_edges(self->network, node);
    self->grammar->work += 2 + node->edge_count / 16;
    if (node->kind == NODE_CALL)
        predict(self, item, node);
    else if (node->kind == NODE_TOKEN)
        scan_token(self, item, node);
    else if (node->kind == NODE_TEXT)
        scan_text(self, item, node);
    else
        for (uint32_t i = 0; i < node->edge_count; i++)
            follow(self, edges[i], item.call, item.trail,
                   trail_leaf(node->kind == NODE_LOOP ? TRAIL_LOOP : TRAIL_CHOICE, i));
}

/* Resumes the items whose turn it is. If the symbol is optional, they wait for the next as well. */
static void wake_items(struct parser *self, bool is_optional)
{
    struct item *items = self->graph.items.items;
    uint32_t count = 0;
    for (uint32_t i = 0; i < self->graph.items.count; i++) {
        struct item item = items[i];
        if (item.from == self->at) {
            resume(self, item, can_end(self, item.node, item.call));
            item.from += is_optional;
        }
        if (item.from > self->at)
            items[count++] = item;
    }
    self->grammar->work += self->graph.items.count;
    self->graph.items.count = count;
}

static void take_symbol(struct parser *self, struct symbol symbol)
{
    uint32_t first_call = self->graph.calls.count;
    self->starts = lookahead_starts(self->grammar, symbol.kind);
    if (self->other_visits.count > MOST_OLD_VISITS)
        table_free(&self->other_visits);
    wake_items(self, symbol.is_optional);
    while (self->endings.count && !is_out_of_work(self))
        complete(self, LIST_POP(self->endings));
    for (uint32_t i = 0; i < self->pending.count && !is_out_of_work(self); i++)
        process(self, self->pending.items[i]);
    self->pending.count = 0;
    call_graph_simplify(&self->graph, first_call);
}

/* ---- The whole text ---- */

static bool fail_at_symbol(const struct parser *self, uint32_t index, struct error *error)
{
    const struct symbols *symbols = &self->symbols;
    if (index == symbols_count(symbols))
        return symbols_fail_at(symbols, symbols->text.size, 0, "the file ends too soon", error);
    struct symbol symbol = symbols_at(symbols, index);
    AUTO_FREE char *message =
        text_format("the grammar does not allow %s",
                    symbol.start < symbol.end ? "" : self->grammar->types[symbol.kind].name);
    return symbols_fail_at(symbols, symbol.start, symbol.end - symbol.start, message, error);
}

static bool recognise(struct parser *self, struct error *error)
{
    LIST_PUSH(self->graph.items, (struct item){self->network->start});
    for (; self->at < symbols_count(&self->symbols); self->at++) {
        struct symbol symbol = symbols_at(&self->symbols, self->at);
        take_symbol(self, symbol);
        if (is_out_of_work(self) || !call_graph_collect(&self->graph))
            return symbols_fail_at(&self->symbols, symbol.start, 0,
                                   "the file is too long, or the grammar too ambiguous, to go on",
                                   error);
        if (!self->graph.items.count)
            return fail_at_symbol(self, MAX(self->at, self->furthest), error);
        model_allow_work(self->grammar, WORK_FOR_SYMBOL);
    }
    return true;
}

static void end_finally(struct parser *self, uint32_t node, uint32_t call, uint32_t trail)
{
    if (self->lookahead->final_edges[node] && !has_ended(self, call))
        end_call(self, call, trail, trail_leaf(TRAIL_FINAL, node));
}

/* Looks for an item whose whole stack can end with no more symbols, and gives its trail. */
static bool finish(struct parser *self, uint32_t *trail, struct error *error)
{
    struct call_graph *graph = &self->graph;
    for (const struct item *item = graph->items.items;
         item < graph->items.items + graph->items.count; item++)
        end_finally(self, item->node, item->call, item->trail);
    for (uint32_t i = 0; i < self->endings.count; i++) {
        struct item ending = self->endings.items[i];
        *trail = ending.trail;
        if (!ending.call)
            return true;
        FOR_EACH_WAITER(graph, ending.call, waiter)
            end_finally(self, self->network->nodes[waiter->item.node].next, waiter->item.call,
                        call_graph_trail_after(graph, waiter, ending.trail));
    }
    return fail_at_symbol(self, self->at, error);
}

static bool write_choices(struct parser *self, uint32_t trail, struct choices *choices,
                          struct error *error)
{
    choices_add(choices, CHOICE_VERSION,
                choice_version("grammar", strlen("grammar"), self->grammar->version));
    return trails_write(&self->graph.trails, trail, self->grammar, &self->symbols, choices) ||
           error_set(error, "its tree is too large");
}

/* If `choices` is NULL, it only checks that the text parses. */
static bool parse(struct grammar *grammar, struct view text, struct choices *choices,
                  struct error *error)
{
    struct parser self = {grammar, grammar->network, lookahead_of(grammar)};
    uint32_t trail = 0;
    self.node_visits = memory_zeroed(grammar->network->node_count, sizeof *self.node_visits);
    self.rule_visits = memory_zeroed(grammar->rule_count, sizeof *self.rule_visits);
    call_graph_init(&self.graph, grammar, choices);
    bool done = symbols_read(&self.symbols, grammar, text, error) && recognise(&self, error) &&
                finish(&self, &trail, error) &&
                (!choices || write_choices(&self, trail, choices, error));
    call_graph_free(&self.graph);
    table_free(&self.other_visits);
    free(self.symbols.tokens.items);
    free(self.pending.items);
    free(self.endings.items);
    free(self.node_visits);
    free(self.rule_visits);
    return done;
}

bool parse_is_sentence(struct grammar *grammar, struct view text)
{
    struct error ignored;
    return parse(grammar, text, NULL, &ignored);
}

/* A lexer reads characters, so a byte that is not UTF-8 is made into one. */
static struct view mend_stray_bytes(struct view text, struct text *mended)
{
    size_t copied = 0;
    for (size_t at = 0; at < text.size;) {
        uint32_t character = (uint8_t)text.data[at];
        size_t size =
            character < 0x80 ? 1 : unicode_decode_leniently(view_skip(text, at), &character);
        if (size == 1 && character >= 0x80) {
            char bytes[4];
            text_append(mended, text.data + copied, at - copied);
            text_append(mended, bytes, utf8_encode(bytes, character));
            copied = at + 1;
        }
        at += size;
    }
    if (copied)
        text_append(mended, text.data + copied, text.size - copied);
    return copied ? text_view(mended) : text;
}

bool grammar_parse(struct grammar *grammar, struct view text, struct choices *choices,
                   struct error *error)
{
    if (text.size > GRAMMAR_MAX_FILE)
        return error_set(error, "it is larger than %d MiB", GRAMMAR_MAX_FILE >> 20);
    CLEANUP(text_free) struct text mended = {0};
    text = grammar->has_lexer ? mend_stray_bytes(text, &mended) : text;
    grammar->work = 0;
    /* A byte-order mark is dropped only if the grammar has no place for one. */
    if (grammar->has_lexer && view_starts_with(text, UTF8_BYTE_ORDER_MARK) &&
        !parse_is_sentence(grammar, text))
        text = view_skip(text, strlen(UTF8_BYTE_ORDER_MARK));
    grammar->work = 0;
    return parse(grammar, text, choices, error);
}
