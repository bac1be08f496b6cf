/* Finds the start rule. A grammar does not say which that is, so unless one is named, the rules are
 * scored by how much of the grammar they reach, and by the signs that authors leave on a start. */
#include "generators/grammar/model.h"

enum { DEPTH_TO_SEEK_EOF = 4 }; /* in rules */

/* What each sign multiplies a score by. */
#define SURELY_ENDS_IN_EOF 4.0
#define MAY_END_IN_EOF 2.0
#define NAMED_AS_START 2.0
#define IS_LIST 1.3
#define COMES_EARLIER 1.25

struct scorer {
    struct grammar *grammar;
    uint32_t *marks; /* for each term, the latest rule that has reached it */
    uint32_t *queue;
};

static bool is_used_by_others(const struct grammar *grammar, uint32_t rule)
{
    uint32_t at = grammar->rules[rule].first_reference;
    while (at && grammar->terms[at].rule == rule)
        at = grammar->terms[at].next_reference;
    return at;
}

/* Counts the terms that a rule reaches, and says whether EOF is among them. */
static size_t count_reached(struct scorer *self, uint32_t rule, bool *reaches_eof)
{
    const struct grammar *grammar = self->grammar;
    size_t count = 0;
    self->marks[self->queue[count++] = grammar->rules[rule].body] = rule;
    for (size_t at = 0; at < count; at++) {
        const struct term *term = &grammar->terms[self->queue[at]];
        *reaches_eof |= term->kind == TERM_EOF;
        for (uint32_t i = 0; i < model_count_parts(term); i++)
            if (self->marks[model_part(grammar, term, i)] != rule)
                self->marks[self->queue[count++] = model_part(grammar, term, i)] = rule;
    }
    self->grammar->work += count;
    return count;
}

/* ---- Signs of a start ---- */

/* Whether each of a term's alternatives ends in EOF or, unless `is_sure`, one does. Only the former
 * is sought in other rules, as one like `end : ';' | EOF` ends anything. */
static bool ends_in_eof(struct grammar *grammar, uint32_t number, bool is_sure, unsigned depth)
{
    const struct term *term = &grammar->terms[number];
    grammar->work++;
    switch (term->kind) {
    case TERM_RULE:
        return depth < DEPTH_TO_SEEK_EOF && grammar->work < MAX_WORK / 4 &&
               ends_in_eof(grammar, grammar->rules[term->target].body, true, depth + 1);
    case TERM_SEQUENCE:
        return term->count && ends_in_eof(grammar, term->parts[term->count - 1], is_sure, depth);
    case TERM_LOOP:
        return !is_sure && ends_in_eof(grammar, term->parts[0], is_sure, depth);
    case TERM_CHOICE:
        for (uint32_t i = 0; i < term->count; i++)
            if (ends_in_eof(grammar, term->parts[i], is_sure, depth) != is_sure)
                return !is_sure;
        return is_sure && term->count;
    default:
        return term->kind == TERM_EOF;
    }
}

static bool is_named_as_start(const char *name)
{
    static const char *const beginnings[] = {"start", "prog",     "root",   "main",
                                             "parse", "document", "script", "toplevel",
                                             "entry", "top_level"};
    static const char *const endings[] = {"file", "file_", "file_input", "unit", "program"};
    name += *name == '<';
    size_t size = strcspn(name, ">");
    for (size_t i = 0; i < LENGTH(beginnings); i++) {
        size_t length = strlen(beginnings[i]);
        if (strncasecmp(name, beginnings[i], length) == 0 && size <= length + strlen("_rule"))
            return true;
    }
    for (size_t i = 0; i < LENGTH(endings); i++) {
        size_t length = strlen(endings[i]);
        if (size >= length && strncasecmp(name + size - length, endings[i], length) == 0)
            return true;
    }
    return false;
}

static bool is_list(const struct grammar *grammar, const struct term *body)
{
    return body->is_repeated || (body->kind == TERM_SEQUENCE && body->count &&
                                 grammar->terms[body->parts[0]].is_repeated);
}

/* Of the rule that was scored last. */
static bool reaches_its_users(const struct scorer *self, uint32_t rule)
{
    const struct grammar *grammar = self->grammar;
    uint32_t at = grammar->rules[rule].first_reference;
    while (at && self->marks[at] == rule)
        at = grammar->terms[at].next_reference;
    return !at;
}

/* It is 0 for a rule that others use, unless it is the first, surely ends in EOF, or has a start's
 * name and is used only inside itself. */
static double score(struct scorer *self, uint32_t rule, bool is_first)
{
    struct grammar *grammar = self->grammar;
    uint32_t body = grammar->rules[rule].body;
    bool is_used = is_used_by_others(grammar, rule);
    bool is_sure = ends_in_eof(grammar, body, true, 0);
    bool is_named = is_named_as_start(grammar->rules[rule].name);
    if (is_used && !is_first && !is_sure && !is_named)
        return 0;
    double points = (double)count_reached(self, rule, &(bool){false});
    if (is_sure)
        return points * SURELY_ENDS_IN_EOF;
    if (!is_first && !reaches_its_users(self, rule))
        return 0;
    points *= is_named ? NAMED_AS_START : 1;
    if (is_used)
        return points;
    return points * (ends_in_eof(grammar, body, false, 0)      ? MAY_END_IN_EOF
                     : is_list(grammar, &grammar->terms[body]) ? IS_LIST
                                                               : 1);
}

/* Stored cases of that version need the same start. */
static double score_in_version_1(struct scorer *self, uint32_t rule, bool is_first)
{
    bool reaches_eof = false;
    if (!is_first && is_used_by_others(self->grammar, rule))
        return 0;
    size_t count = count_reached(self, rule, &reaches_eof);
    return (double)count * (reaches_eof ? 2 : 1);
}

/* ---- Choosing ---- */

/* The start mostly comes first, so a later rule must do clearly better, unless it uses the best
 * so far. */
uint32_t start_guess(struct grammar *grammar, unsigned version)
{
    AUTO_FREE uint32_t *marks = memory_zeroed(grammar->term_count, sizeof *marks);
    AUTO_FREE uint32_t *queue = memory_zeroed(grammar->term_count, sizeof *queue);
    struct scorer scorer = {grammar, marks, queue};
    uint32_t best = 0;
    double highest = 0;
    grammar->work = 0;
    for (uint32_t rule = 1; rule < grammar->rule_count && grammar->work < MAX_WORK / 4; rule++) {
        if (grammar->rules[rule].is_lexical)
            continue;
        double points = (version == 1 ? score_in_version_1 : score)(&scorer, rule, !best);
        bool is_above_best = best && marks[grammar->rules[best].body] == rule;
        if (points > highest * (is_above_best ? 1 : COMES_EARLIER)) {
            highest = points;
            best = rule;
        }
    }
    return best;
}

static uint32_t find_bracketed(struct grammar *grammar, const char *name)
{
    AUTO_FREE char *bracketed = text_format("<%s>", name);
    return *model_name(grammar, NAME_RULE, view_of(bracketed));
}

bool start_find(struct grammar *grammar, const char *name, struct error *error)
{
    const char *path = grammar->files.items[0];
    uint32_t rule = name ? *model_name(grammar, NAME_RULE, view_of(name)) : 0;
    rule = rule ? rule : find_bracketed(grammar, name ? name : "start");
    rule = rule || name ? rule : find_bracketed(grammar, "START");
    grammar->is_start_guessed = !rule && !name;
    grammar->start = grammar->is_start_guessed ? start_guess(grammar, grammar->version) : rule;
    if (name && !rule && grammar->rule_count > 1)
        return error_set(error, "%s has no rule '%s' to start from; the nearest is '%s'", path,
                         name, model_nearest_rule(grammar, view_of(name)));
    if (!grammar->start)
        return error_set(
            error, "%s has no parser's rule. Of a split grammar, name the parser's file.", path);
    return !grammar->rules[rule].is_lexical ||
           model_error(grammar, rule, 0, error, "'%s' is a lexer's rule; start from a parser's",
                       name);
}

const char *grammar_start_name(const struct grammar *grammar)
{
    return grammar->rules[grammar->start].name;
}
