/* Recursive descent. Each function adds what it reads to a parent at once, so that freeing the root
 * frees all of it after an error. */
#include "generators/regex/parse.h"

#include "generators/regex/pattern_reader.h"

enum { LONGEST_PATTERN = 50000, DEEPEST_GROUP = 100 };

static bool read_alternation(struct pattern_reader *self, struct node *parent, int depth);

static struct node *add_node(const struct pattern_reader *self, struct node *parent,
                             enum node_kind kind)
{
    struct node *node = tree_new(kind, (size_t)(self->at - self->pattern));
    tree_adopt(parent, node);
    return node;
}

static struct node **last_child(const struct node *parent)
{
    return &parent->children[parent->child_count - 1];
}

/* A sequence or an alternation of one is that one. */
static void unwrap(struct node **place)
{
    struct node *wrapper = *place;
    if (wrapper->child_count == 1) {
        *place = wrapper->children[--wrapper->child_count];
        tree_free(wrapper);
    }
}

/* ---- Quantifiers ---- */

/* Any other brace is itself, as in a pattern for JSON. */
static bool is_at_quantifier(const struct pattern_reader *self)
{
    if (*self->at == '{')
        return self->at[1] == ',' || digit_value(self->at[1]) < 10;
    return *self->at == '*' || *self->at == '+' || *self->at == '?';
}

/* It stops growing once it is past the limit. */
static size_t read_number(struct pattern_reader *self, size_t if_none)
{
    size_t number = digit_value(*self->at) < 10 ? 0 : if_none;
    for (; digit_value(*self->at) < 10; self->at++)
        number = MIN(10 * number + digit_value(*self->at), CHOICE_LIMIT + 1);
    return number;
}

static bool read_quantifier(struct pattern_reader *self, struct counts *counts)
{
    const char *start = self->at++;
    *counts = (struct counts){*start == '+', *start == '?' ? 1 : UNBOUNDED};
    if (*start != '{')
        return true;
    counts->min = read_number(self, 0);
    counts->max = pattern_reader_take(self, ",") ? read_number(self, UNBOUNDED) : counts->min;
    if (!pattern_reader_take(self, "}"))
        return pattern_reader_refuse(self, start,
                                     "a bound is {m}, {m,} or {m,n}; write \\{ for a brace");
    if (counts->min > CHOICE_LIMIT || counts->max == CHOICE_LIMIT + 1)
        return pattern_reader_refuse(self, start, "a bound is at most 10,000,000");
    return counts->min <= counts->max ||
           pattern_reader_refuse(self, start, "the bounds run backwards");
}

static void repeat(struct node **place, struct counts counts, size_t offset)
{
    struct node *node = *place;
    if (counts.max == 0) {
        *place = tree_new(NODE_SEQUENCE, offset);
        tree_free(node);
    } else if (node->kind == NODE_RUN && node->run.length.min == 1 && node->run.length.max == 1) {
        node->run.length = counts;
    } else {
        *place = tree_new(NODE_REPEAT, offset);
        (*place)->rounds = counts;
        tree_adopt(*place, node);
    }
}

/* A lazy quantifier matches the same whole texts as a greedy one. A possessive one matches fewer.
 */
static bool read_repeat(struct pattern_reader *self, struct node **repeated, size_t offset)
{
    struct counts counts;
    if (!read_quantifier(self, &counts))
        return false;
    repeat(repeated, counts, offset);
    if (*self->at == '+')
        return pattern_reader_refuse(self, self->at, "possessive quantifiers are not supported");
    pattern_reader_take(self, "?");
    return !is_at_quantifier(self) ||
           pattern_reader_refuse(self, self->at,
                                 "a second quantifier needs a group, as in (a{2}){3}");
}

/* ---- Groups ---- */

static const char *objection_to_group(struct pattern_reader *self)
{
    if (pattern_reader_take(self, "=") || pattern_reader_take(self, "!") ||
        pattern_reader_take(self, "<=") || pattern_reader_take(self, "<!"))
        return "lookahead and lookbehind are not supported; test the result with BD_ASSUME";
    if (pattern_reader_take(self, "P="))
        return "back-references are not supported; draw that part once, and write it twice";
    if (pattern_reader_take(self, "P<") || pattern_reader_take(self, "<")) {
        size_t size = strcspn(self->at, ">()");
        self->at += size;
        return size && pattern_reader_take(self, ">") ? NULL
                                                      : "a named group starts as in (?<name>";
    }
    if (*self->at && strchr("aimsuxLU-", *self->at))
        return "flags are not supported; write [aA] for either case, or (.|\\n) for any character";
    return pattern_reader_take(self, ":") ? NULL : "this kind of group is not supported";
}

static bool read_group(struct pattern_reader *self, struct node *parent, int depth)
{
    const char *start = self->at++;
    const char *objection = pattern_reader_take(self, "?") ? objection_to_group(self) : NULL;
    if (objection || depth == DEEPEST_GROUP)
        return pattern_reader_refuse(self, start,
                                     objection ? objection : "groups nest at most 100 deep");
    return read_alternation(self, parent, depth + 1) &&
           (pattern_reader_take(self, ")") ||
            pattern_reader_refuse(self, start, "this group is never closed"));
}

/* ---- Sequences and alternations ---- */

static bool take_anchor(struct pattern_reader *self, struct node *parent)
{
    static const struct {
        const char *text;
        enum anchor anchor;
    } anchors[] = {{"^", ANCHOR_START},        {"\\A", ANCHOR_START}, {"$", ANCHOR_END},
                   {"\\z", ANCHOR_END},        {"\\Z", ANCHOR_END},   {"\\b", ANCHOR_BOUNDARY},
                   {"\\B", ANCHOR_NO_BOUNDARY}};
    for (size_t i = 0; i < LENGTH(anchors); i++) {
        if (strncmp(self->at, anchors[i].text, strlen(anchors[i].text)) == 0) {
            add_node(self, parent, NODE_ANCHOR)->anchor = anchors[i].anchor;
            return pattern_reader_take(self, anchors[i].text);
        }
    }
    return false;
}

static bool read_run(struct pattern_reader *self, struct node *parent)
{
    struct run *run = &add_node(self, parent, NODE_RUN)->run;
    run->length = (struct counts){1, 1};
    return pattern_reader_read_set(self, &run->set);
}

static bool read_piece(struct pattern_reader *self, struct node *parent, int depth)
{
    size_t offset = (size_t)(self->at - self->pattern);
    if (is_at_quantifier(self))
        return pattern_reader_refuse(self, self->at, "there is nothing to repeat");
    if (take_anchor(self, parent))
        return true;
    return (*self->at == '(' ? read_group(self, parent, depth) : read_run(self, parent)) &&
           (!is_at_quantifier(self) || read_repeat(self, last_child(parent), offset));
}

static bool read_sequence(struct pattern_reader *self, struct node *parent, int depth)
{
    struct node *sequence = add_node(self, parent, NODE_SEQUENCE);
    while (*self->at && *self->at != '|' && *self->at != ')')
        if (!read_piece(self, sequence, depth))
            return false;
    unwrap(last_child(parent));
    return true;
}

static bool read_alternation(struct pattern_reader *self, struct node *parent, int depth)
{
    struct node *alternation = add_node(self, parent, NODE_ALTERNATION);
    do
        if (!read_sequence(self, alternation, depth))
            return false;
    while (pattern_reader_take(self, "|"));
    unwrap(last_child(parent));
    return true;
}

struct node *parse_pattern(const char *pattern, struct error *error)
{
    struct pattern_reader reader = {pattern, pattern, error};
    if (strnlen(pattern, LONGEST_PATTERN + 1) > LONGEST_PATTERN) {
        error_set(error, "a pattern has at most 50,000 bytes");
        return NULL;
    }
    struct node *root = tree_new(NODE_SEQUENCE, 0);
    if (read_alternation(&reader, root, 0) &&
        (!*reader.at || pattern_reader_refuse(&reader, reader.at, "this closes no group"))) {
        unwrap(&root);
        return root;
    }
    tree_free(root);
    return NULL;
}
