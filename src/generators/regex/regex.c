/* Texts are written from the tree, and edited by replacing one part with another text of its node.
 * Neither heeds the anchors, and an edit may pass a group's bounds. So the matcher has the last
 * word on each result. */
#include "generators/regex/regex.h"

#include "generators/regex/parse.h"
#include "generators/regex/pattern_reader.h"

enum {
    TRIES = 8,
    TRIAL_TEXTS = 3,
    MOST_TRIAL_STEPS = 20000000, /* for all of the matching while a pattern is compiled */
    /* The search for a first text in which the anchors hold ends at either of these. */
    MOST_SEARCHED_TEXTS = 1000,
    MOST_SEARCHED_BYTES = 1 << 17,
};

static size_t longest_prefix(struct language *language, struct view text)
{
    return matcher_longest_prefix(((struct regex *)language)->matcher, text);
}

static bool has(struct language *language, struct view text)
{
    return longest_prefix(language, text) == text.size;
}

static struct view write_random(const struct regex *self, struct rng *rng)
{
    struct text *out = &editor_begin(view_of(""), 0)->result;
    tree_write_random(self->tree, rng, out);
    return text_view(out);
}

static struct view make(struct language *language, struct rng *rng)
{
    const struct regex *self = (struct regex *)language;
    for (int tries = 0; rng && tries < 4 * TRIES; tries++) {
        struct view text = write_random(self, rng);
        if (!self->has_anchors || has(language, text))
            return text;
    }
    return text_view(&self->simplest);
}

/* ---- Mutating ---- */

static void mutate_round(struct editor *editor, struct part round, struct rng *rng)
{
    enum { DELETE, REPLACE, INSERT, DUPLICATE, MUTATION_COUNT };
    unsigned mutation = rng_below(rng, MUTATION_COUNT);
    struct view old = editor_view(editor, round.stretch);
    if (mutation == DUPLICATE)
        text_append(&editor->piece, old.data, old.size);
    else if (mutation != DELETE)
        tree_write_random(round.node->children[0], rng, &editor->piece);
    if (mutation >= INSERT)
        round.stretch.from = round.stretch.to;
    editor_replace(editor, round.stretch);
}

static void mutate_part(struct editor *editor, struct part part, struct rng *rng)
{
    if (part.is_round) {
        mutate_round(editor, part, rng);
    } else if (part.node->kind == NODE_RUN && rng_below(rng, 8)) {
        run_mutate(&part.node->run, editor, part.stretch, rng);
    } else {
        tree_write_random(part.node, rng, &editor->piece);
        editor_replace(editor, part.stretch);
    }
}

static struct view mutate(struct language *language, struct view text, struct rng *rng)
{
    struct parts parts = matcher_parse(((struct regex *)language)->matcher, text);
    for (int tries = 0; parts.count && tries < TRIES; tries++) {
        struct editor *editor = editor_begin(text, 0);
        mutate_part(editor, parts.items[rng_below(rng, (uint32_t)parts.count)], rng);
        struct view result = text_view(&editor->result);
        if (!view_equals(result, text) && has(language, result))
            return result;
    }
    return make(language, rng);
}

/* ---- Simplifying ---- */

static bool offer_simplest(struct editor *editor, const struct node *node, struct stretch stretch)
{
    if (node->simplest_size > stretch.to - stretch.from)
        return false;
    tree_write_simplest(node, &editor->piece);
    return editor_offer(editor, stretch);
}

/* The offers that may shorten the text. */
static bool offer_for_part(struct editor *editor, struct part part)
{
    const struct node *node = part.node;
    if (part.is_round)
        return (node->rounds.min < node->rounds.max && editor_offer(editor, part.stretch)) ||
               offer_simplest(editor, node->children[0], part.stretch);
    if (offer_simplest(editor, node, part.stretch))
        return true;
    for (size_t i = 0; node->kind == NODE_ALTERNATION && i < node->child_count; i++)
        if (node->children[i] != node->simplest_child &&
            offer_simplest(editor, node->children[i], part.stretch))
            return true;
    return false;
}

static bool make_offers(struct editor *editor, struct parts parts)
{
    for (size_t i = 0; i < parts.count; i++)
        if (offer_for_part(editor, parts.items[i]))
            return true;
    for (size_t i = 0; i < parts.count; i++) {
        struct part part = parts.items[i];
        if (part.node->kind == NODE_RUN && run_simplify(&part.node->run, editor, part.stretch))
            return true;
    }
    return false;
}

/* An offer that does not match keeps its number, as it would be slow to test all before it. */
static struct view simplify(struct language *language, struct view text, size_t number)
{
    const struct regex *self = (struct regex *)language;
    struct editor *editor = editor_begin(text, number);
    if (!make_offers(editor, matcher_parse(self->matcher, text)))
        return (struct view){0};
    return text_view(has(language, text_view(&editor->result)) ? &editor->result : &self->simplest);
}

/* ---- Compiling ---- */

/* Takes the simplest of many random texts in which the anchors hold. */
static bool search_simplest(struct regex *self, struct rng *rng)
{
    bool found = false;
    for (size_t texts = 0, bytes = 0; texts < MOST_SEARCHED_TEXTS && bytes < MOST_SEARCHED_BYTES;
         texts++) {
        struct view text = write_random(self, rng);
        bytes += text.size;
        if ((found && language_compare(text, text_view(&self->simplest)) >= 0) ||
            !has(&self->language, text))
            continue;
        self->simplest.size = 0;
        text_append(&self->simplest, text.data, text.size);
        found = true;
    }
    return found;
}

static bool refuse_anchor(const struct pattern_reader *reader, const struct node *node)
{
    return pattern_reader_refuse(reader, reader->pattern + node->offset,
                                 node->anchor == ANCHOR_START || node->anchor == ANCHOR_END
                                     ? "no text was found in which this anchor holds"
                                     : "no text was found in which this anchor holds; it never "
                                       "does next to what is not ASCII");
}

/* Finds the simplest text, and tries a few others. A pattern that keeps thousands of states active
 * at once would make the draw so slow that it is taken for a hang of the subject. */
static bool try_out(struct regex *self, const struct pattern_reader *reader)
{
    struct rng rng = rng_seeded(0);
    matcher_allow(self->matcher, MOST_TRIAL_STEPS);
    tree_write_simplest(self->tree, &self->simplest);
    bool has_text = has(&self->language, text_view(&self->simplest));
    const struct node *anchor = matcher_failed_anchor(self->matcher);
    for (int i = 0; i < TRIAL_TEXTS; i++)
        has(&self->language, write_random(self, &rng));
    has_text = has_text || search_simplest(self, &rng);
    if (matcher_is_exhausted(self->matcher))
        return pattern_reader_refuse(reader, reader->pattern,
                                     "the pattern matches in so many ways that it is too slow; "
                                     "lower its bounds, or separate its repeated parts");
    matcher_allow(self->matcher, INT64_MAX);
    return has_text || refuse_anchor(reader, anchor);
}

static bool prepare(struct regex *self, const struct pattern_reader *reader)
{
    struct automaton automaton = automaton_build(self->tree);
    if (automaton.too_large) {
        free(automaton.states);
        return pattern_reader_refuse(reader, reader->pattern + automaton.too_large->offset,
                                     "the pattern passes the limits of " AUTOMATON_LIMITS
                                     "; repeat a smaller one with BD_REPEAT");
    }
    self->has_anchors = automaton.has_anchors;
    self->matcher = matcher_create(automaton);
    self->size = tree_measure(self->tree) + matcher_size(self->matcher);
    self->size += 2 * self->tree->simplest_size;
    return try_out(self, reader);
}

struct regex *regex_compile(const char *pattern, struct error *error)
{
    struct regex *self = memory_zeroed(1, sizeof *self);
    self->language = (struct language){has, make, longest_prefix, mutate, simplify, "bd_regex"};
    self->tree = parse_pattern(pattern, error);
    if (self->tree && prepare(self, &(struct pattern_reader){pattern, pattern, error}))
        return self;
    regex_free(self);
    return NULL;
}

void regex_free(struct regex *regex)
{
    if (!regex)
        return;
    matcher_free(regex->matcher);
    tree_free(regex->tree);
    text_free(&regex->simplest);
    free(regex);
}
