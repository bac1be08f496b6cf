#include "generators/grammar/lexer/program.h"

#include "base/hash.h"
#include "base/utf8.h"
#include "generators/grammar/unicode.h"

enum {
    RETURN = 0, /* the instruction that all rules end in */
    NO_CHARACTER = END_OF_INPUT + 1,
    MAX_SET_DEPTH = 200,
    MAX_MERGED_INTERVALS = 1 << 22, /* in all; past that, alternatives stay apart */
};

#define NO_SET UINT32_MAX

struct compiler {
    const struct grammar *grammar;
    struct program program;
    struct table emitted; /* for each instruction, its place */
    uint32_t *term_sets;  /* for each term: its set, NO_SET, or 0 if that is not known yet */
    size_t merged_intervals;
};

static uint32_t emit_new(struct compiler *self, struct instruction instruction)
{
    return APPEND(self->program.code, self->program.size, instruction);
}

static uint32_t emit(struct compiler *self, struct instruction instruction)
{
    uint32_t *place = table_at(&self->emitted, hash_bytes(&instruction, sizeof instruction, 0));
    return *place = *place ? *place : emit_new(self, instruction);
}

/* ---- Terms that match one character ---- */

static uint32_t add_set(struct compiler *self, struct charset set)
{
    charset_normalise(&set, false);
    return APPEND(self->program.sets, self->program.set_count, set);
}

static uint32_t set_of_leaf(struct compiler *self, const struct term *term)
{
    struct charset set = {0};
    uint32_t character = 0;
    if (term->kind == TERM_SET) {
        charset_add_all(&set, &term->set);
    } else if (term->kind == TERM_TEXT && term->text.size &&
               utf8_decode(term->text.data, term->text.size, &character) == term->text.size) {
        charset_add(&set, character, character);
        if (term->ignores_case)
            unicode_add_other_case(&set);
    } else {
        return NO_SET;
    }
    return add_set(self, set);
}

static uint32_t set_of(struct compiler *self, uint32_t number, unsigned depth);

/* How many of the terms, from the first on, match one character each. */
static uint32_t count_sets(struct compiler *self, const uint32_t *terms, uint32_t count,
                           unsigned depth)
{
    uint32_t found = 0;
    for (; found < count && self->merged_intervals <= MAX_MERGED_INTERVALS; found++) {
        uint32_t set = set_of(self, terms[found], depth + 1);
        if (set == NO_SET)
            break;
        self->merged_intervals += self->program.sets[set].count;
    }
    return found;
}

static uint32_t merge_sets(struct compiler *self, const uint32_t *terms, uint32_t count)
{
    struct charset merged = {0};
    for (uint32_t i = 0; i < count; i++)
        charset_add_all(&merged, &self->program.sets[self->term_sets[terms[i]]]);
    return add_set(self, merged);
}

/* A term is taken to have no set while that is being found, which ends a recursion. */
static uint32_t set_of(struct compiler *self, uint32_t number, unsigned depth)
{
    const struct term *term = &self->grammar->terms[number];
    uint32_t *set = &self->term_sets[number];
    if (*set || depth > MAX_SET_DEPTH)
        return *set ? *set : NO_SET;
    *set = NO_SET;
    if (term->kind == TERM_RULE)
        *set = set_of(self, self->grammar->rules[term->target].body, depth + 1);
    else if (term->kind != TERM_CHOICE)
        *set = set_of_leaf(self, term);
    else if (count_sets(self, term->parts, term->count, depth) == term->count)
        *set = merge_sets(self, term->parts, term->count);
    return *set;
}

/* ---- Terms ---- */

static uint32_t compile_text(struct compiler *self, const struct term *term, uint32_t next)
{
    for (size_t end = term->text.size, start = end; end; end = start) {
        uint32_t character = 0;
        while (--start && (term->text.data[start] & 0xc0) == 0x80)
            continue;
        if (!utf8_decode(term->text.data + start, end - start, &character))
            character = NO_CHARACTER;
        uint32_t other = term->ignores_case ? unicode_other_case(character) : character;
        next = emit(self, (struct instruction){OP_CHARACTER, next, character, other});
    }
    return next;
}

static uint32_t compile(struct compiler *self, uint32_t number, uint32_t next);

static uint32_t compile_loop(struct compiler *self, const struct term *term, uint32_t next)
{
    uint32_t fork = emit_new(self, (struct instruction){0});
    uint32_t body = compile(self, term->parts[0], term->is_repeated ? fork : next);
    self->program.code[fork] = term->is_lazy ? (struct instruction){OP_LAZY_FORK, next, body}
                                             : (struct instruction){OP_FORK, body, next};
    return term->is_optional ? fork : body;
}

/* Compiles the first of some alternatives, with as many of the others as one set can hold. Only
 * neighbours are merged, which keeps the priorities. */
static uint32_t compile_run(struct compiler *self, const uint32_t *terms, uint32_t *count,
                            uint32_t next)
{
    *count = MAX(count_sets(self, terms, *count, 0), 1);
    return *count == 1
               ? compile(self, terms[0], next)
               : emit(self, (struct instruction){OP_SET, next, merge_sets(self, terms, *count)});
}

static uint32_t compile_choice(struct compiler *self, const struct term *term, uint32_t next)
{
    AUTO_FREE uint32_t *entries = memory_zeroed(term->count, sizeof *entries);
    uint32_t entry_count = 0;
    for (uint32_t i = 0, count = 0; i < term->count; i += count) {
        count = term->count - i;
        entries[entry_count++] = compile_run(self, term->parts + i, &count, next);
    }
    uint32_t entry = entries[--entry_count];
    while (entry_count--)
        entry = emit(self, (struct instruction){OP_FORK, entries[entry_count], entry});
    return entry;
}

/* Emits the code for a term, which goes on at `next`, and returns its first instruction. */
static uint32_t compile(struct compiler *self, uint32_t number, uint32_t next)
{
    const struct term *term = &self->grammar->terms[number];
    if (term->kind == TERM_TEXT)
        return compile_text(self, term, next);
    if (set_of(self, number, 0) != NO_SET)
        return emit(self, (struct instruction){OP_SET, next, self->term_sets[number]});
    switch (term->kind) {
    case TERM_EOF:
        return emit(self, (struct instruction){OP_CHARACTER, next, END_OF_INPUT, END_OF_INPUT});
    case TERM_RULE:
        return emit(self,
                    (struct instruction){next == RETURN ? OP_JUMP : OP_CALL, next, term->target});
    case TERM_LOOP:
        return compile_loop(self, term, next);
    case TERM_CHOICE:
        return compile_choice(self, term, next);
    default:
        for (uint32_t i = term->count; i--;)
            next = compile(self, term->parts[i], next);
        return next;
    }
}

/* ---- Lexemes ---- */

static bool are_alike(const struct lexeme *one, const struct lexeme *other)
{
    return one->rule == other->rule && one->type == other->type && !one->command_count &&
           !other->command_count && one->is_skipped == other->is_skipped &&
           one->is_partial == other->is_partial;
}

/* Compiles the lexemes that are alike from `first` on, and returns the one after them. */
static uint32_t compile_lexemes(struct compiler *self, uint32_t first)
{
    const struct lexeme *lexemes = self->grammar->lexemes;
    AUTO_FREE uint32_t *terms = NULL;
    uint32_t size = 0;
    do
        APPEND(terms, size, lexemes[first + size].term);
    while (first + size < self->grammar->lexeme_count &&
           are_alike(&lexemes[first], &lexemes[first + size]));
    for (uint32_t i = 0, count = 0; i < size; i += count) {
        uint32_t accept = emit(self, (struct instruction){OP_ACCEPT, 0, first + i});
        count = size - i;
        self->program.lexeme_entries[first + i] = compile_run(self, terms + i, &count, accept);
    }
    return first + size;
}

struct program program_compile(const struct grammar *grammar)
{
    struct compiler self = {grammar,
                            .term_sets = memory_zeroed(grammar->term_count, sizeof(uint32_t))};
    struct program *program = &self.program;
    program->rule_entries = memory_zeroed(grammar->rule_count, sizeof *program->rule_entries);
    program->lexeme_entries = memory_zeroed(grammar->lexeme_count, sizeof *program->lexeme_entries);
    add_set(&self, (struct charset){0});
    emit_new(&self, (struct instruction){OP_RETURN});
    for (uint32_t i = 1; i < grammar->rule_count; i++)
        if (grammar->rules[i].is_lexical)
            program->rule_entries[i] = compile(&self, grammar->rules[i].body, RETURN);
    for (uint32_t i = 1; i < grammar->lexeme_count;)
        i = compile_lexemes(&self, i);
    table_free(&self.emitted);
    free(self.term_sets);
    return self.program;
}

void program_free(struct program *program)
{
    for (uint32_t i = 0; i < program->set_count; i++)
        charset_free(&program->sets[i]);
    free(program->sets);
    free(program->code);
    free(program->rule_entries);
    free(program->lexeme_entries);
}
