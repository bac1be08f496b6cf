/* A grammar in memory. A reader builds it, and the stages in load.c complete it. All its lists but
 * that of the modes count from 1, and 0 stands for none. */
#ifndef BEDIV_GENERATORS_GRAMMAR_MODEL_H
#define BEDIV_GENERATORS_GRAMMAR_MODEL_H

#include "base/file.h"
#include "generators/grammar/charset.h"
#include "generators/grammar/grammar.h"
#include "generators/grammar/table.h"

enum {
    MAX_NESTING = 100,   /* of a rule's brackets */
    MAX_TERMS = 1 << 20, /* in a grammar */
    MAX_MODES = 250,     /* of its lexer */
    MAX_COMMANDS = 4,    /* that change the mode, after one alternative */
    MAX_WORK = 30000000, /* steps to load it, or to parse one text */
    MAX_HEIGHT = 4000,   /* of the tree of terms behind a sentence */
    MAX_STEPS = 1 << 24, /* its terms and bytes */
    MAX_SEPARATORS = 6,  /* for one mode */
};

enum term_kind {
    TERM_SEQUENCE,
    TERM_CHOICE,
    TERM_LOOP,
    TERM_RULE,
    TERM_TOKEN,
    TERM_TEXT,
    TERM_SET,
    TERM_EOF,
    /* Linking replaces these. */
    TERM_NAME,
    TERM_OTHER_TOKEN, /* any but its parts */
};

/* What the cheapest way through a term takes. A lexer's rules make no choices, so there the first
 * figure counts awkward characters. */
struct cost {
    int64_t choices, steps, height;
};

struct term {
    enum term_kind kind;
    uint32_t rule, line;
    uint32_t *parts, count;
    uint32_t parent, position;
    uint32_t target;         /* the rule, or the type of token */
    uint32_t next_reference; /* to the same rule */
    struct view text;
    struct charset set;
    bool is_optional, is_repeated, is_lazy; /* a loop's */
    bool ignores_case;                      /* its text matches in either case */

    struct cost min_cost;
    bool is_recursive; /* it can lead back to its own rule */
    float damping;     /* from 0 to 1: how it is disfavoured while it recurs */
};

struct rule {
    char *name;
    uint32_t file, line;
    uint32_t body, first_reference;
    bool is_lexical, is_fragment;
    uint64_t origin;
};

enum command_kind { MODE_SET, MODE_PUSH, MODE_POP };

/* One outer alternative of a lexer's rule. */
struct lexeme {
    uint32_t rule, term, type, mode;
    uint32_t next_of_type;
    bool is_skipped;  /* or hidden */
    bool is_partial;  /* `more` */
    bool is_implicit; /* a literal in a parser's rule, which comes before the others */
    struct mode_command {
        enum command_kind kind;
        uint32_t mode;
    } commands[MAX_COMMANDS];
    uint32_t command_count;
};

struct token_type {
    char *name;
    uint32_t first_lexeme; /* without one, only the grammar's code makes it */
    struct text example;   /* a short one */
    bool is_fixed;         /* that is the only one */
    bool is_shadowed;      /* the lexer never gives it, unless the ignored code has a say */
    uint64_t origin;
};

struct mode {
    char *name;
    uint32_t first_use; /* a rule */
    bool is_defined;
    uint32_t *lexemes, lexeme_count;
    uint32_t *silent, silent_count; /* those that are partial, or are skipped and change the mode */
    struct text separators[MAX_SEPARATORS];
    size_t separator_count;
};

struct grammar {
    struct strings files;
    struct term *terms;
    struct rule *rules;
    struct lexeme *lexemes;
    struct token_type *types;
    struct mode *modes;
    uint32_t term_count, rule_count, lexeme_count, type_count, mode_count;
    struct table names;
    uint32_t start;

    bool has_lexer;          /* otherwise texts stand directly in its rules */
    bool has_lexer_code;     /* so the real lexer may differ */
    bool has_silent_lexemes; /* some mode has silent lexemes */
    size_t code_count;
    char *first_code; /* its file and line */
    struct text warning;

    size_t work; /* past MAX_WORK, the lexer and the parser give up */
    struct lexer *lexer;
    struct first_sets *first_sets; /* derive.c's, once it is needed */
    unsigned *weights;             /* room for the widest choice */
};

struct grammar *model_create(void);
void model_free(struct grammar *grammar);

/* Takes over the term's parts, text and set, which are on the heap. */
uint32_t model_add_term(struct grammar *grammar, struct term term);
void model_add_part(struct grammar *grammar, uint32_t whole, uint32_t part);
void model_drop_terms(struct grammar *grammar, uint32_t from);

/* A sequence or a choice, or else its only part. It frees the list. */
uint32_t model_join(struct grammar *grammar, struct term whole, uint32_t *parts, uint32_t count);

uint32_t model_add_rule(struct grammar *grammar, struct view name, struct rule rule);
void model_add_lexeme(struct grammar *grammar, struct lexeme lexeme);

/* Each kind of name has its own space. */
enum name_kind { NAME_RULE, NAME_TYPE, NAME_MODE, NAME_LITERAL };
uint32_t *model_name(struct grammar *grammar, enum name_kind kind, struct view name);

/* These two add what they do not find. */
uint32_t model_type(struct grammar *grammar, struct view name);
uint32_t model_mode(struct grammar *grammar, struct view name);

/* Both return false. The message gets the file of the rule, and that line or else the rule's. */
PRINTF(5, 6)
bool model_error(const struct grammar *grammar, uint32_t rule, uint32_t line, struct error *error,
                 const char *format, ...);
bool model_error_too_complex(const struct grammar *grammar, uint32_t rule, struct error *error);

/* The terms that a term stands in: its parent, or else the references to its rule. */
#define FOR_EACH_USER(grammar, term, user)                                                \
    for (uint32_t user = (term)->parent ? (term)->parent                                  \
                                        : (grammar)->rules[(term)->rule].first_reference; \
         user; (user) = (term)->parent ? 0 : (grammar)->terms[user].next_reference)

/* A reference has its rule's body as its one part. */
static inline uint32_t model_count_parts(const struct term *term)
{
    return term->kind == TERM_RULE ? 1 : term->count;
}

static inline uint32_t model_part(const struct grammar *grammar, const struct term *term,
                                  uint32_t position)
{
    return term->kind == TERM_RULE ? grammar->rules[term->target].body : term->parts[position];
}

/* ---- The stages of loading, in order ---- */

bool antlr_read(struct grammar *grammar, struct view text, const char *path, struct error *error);
bool jsonform_read(struct grammar *grammar, struct view text, const char *path,
                   struct error *error);
bool link_names(struct grammar *grammar, struct error *error);
bool link_start(struct grammar *grammar, const char *name, struct error *error);

/* Prices the lexer's rules or the others, and sorts each choice's parts by price. */
bool min_cost_compute(struct grammar *grammar, bool lexical, struct error *error);

/* Works out `recurs` and `damping`. */
void balance_rules(struct grammar *grammar);

/* False too if that takes more work than is left. */
bool parse_is_sentence(struct grammar *grammar, struct view text);

void first_sets_free(struct first_sets *first_sets);

#endif
