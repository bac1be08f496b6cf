/* A grammar in memory. A reader (antlr.c or jsonform.c) builds it, and load.c runs the stages that
 * complete it.
 *
 *     term     a node in the tree of a rule's body: a sequence, a choice, a loop or a leaf
 *     part     a child of a term
 *     lexeme   one top-level alternative of a lexer rule, with its commands, such as `-> skip`
 *     silent   of a lexeme: it gives the parser no token, yet matters to the next one, as it is
 *              marked `more`, or is skipped and changes the mode
 *     mode     one of ANTLR's lexer modes: the lexemes that can match while it is active
 *
 * These refer to each other by their indexes in the grammar's arrays. Index 0 stands for none,
 * except among the modes, where it is the default mode. */
#ifndef BEDIV_GENERATORS_GRAMMAR_MODEL_H
#define BEDIV_GENERATORS_GRAMMAR_MODEL_H

#include "base/file.h"
#include "generators/charset.h"
#include "generators/grammar/grammar.h"
#include "generators/grammar/table.h"

enum {
    MAX_NESTING = 100,   /* of a rule's brackets */
    MAX_TERMS = 1 << 20, /* in a grammar */
    MAX_MODES = 250,     /* of its lexer */
    MAX_COMMANDS = 16,   /* that change the mode, after one alternative */
    MAX_WORK = 30000000, /* steps for a stage of loading, or beyond what a text earns */
    MAX_STEPS = 1 << 24, /* the terms and bytes of a sentence */
    MAX_RECALLED = 34,   /* bytes of a token */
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
    /* link.c replaces these with the kinds above. */
    TERM_NAME,
    TERM_OTHER_TOKEN, /* `.` or `~` in a parser rule: any token but those in its part */
};

/* What generating a term takes. `choices` counts against the case's budget, `steps` against
 * MAX_STEPS and `height` is that of its tree. A lexer rule makes no choices, so there `choices`
 * holds a penalty for characters that are not ASCII. */
struct cost {
    int64_t choices, steps, height;
};

struct term {
    enum term_kind kind;
    uint32_t rule, line;
    uint32_t *parts, count;
    uint32_t parent, position;
    uint32_t target;         /* the rule, or the type of token */
    uint32_t next_reference; /* the next term that refers to the same rule */
    struct view text;
    struct charset set;
    bool is_optional, is_repeated, is_lazy; /* a loop's */
    bool ignores_case;                      /* of its text */

    struct cost min_cost;
    bool is_endless;   /* it has no finite text */
    bool is_recursive; /* it can lead back to its own rule */
    float damping;     /* its weight, from 0 to 1, inside a recursion (balance.c) */
};

struct rule {
    char *name;
    uint32_t file, line;
    uint32_t body, first_reference;
    bool is_lexical, is_fragment;
    uint64_t origin;
};

enum command_kind { MODE_SET, MODE_PUSH, MODE_POP };

/* One top-level alternative of a lexer rule. */
struct lexeme {
    uint32_t rule, term, type, mode;
    uint32_t next_of_type;
    bool is_skipped;  /* or sent to a hidden channel */
    bool is_partial;  /* `more`: it is the start of the next token */
    bool is_implicit; /* a literal in a parser rule; these take priority over other lexemes */
    struct mode_command {
        enum command_kind kind;
        uint32_t mode;
    } commands[MAX_COMMANDS];
    uint32_t command_count;
};

/* How the lexer reads a text as a token of some type. */
struct reading {
    uint32_t state; /* the lexer's, after it */
    bool is_token;
    bool may_change; /* as in struct lexed_token */
    bool is_word;    /* it should be kept apart from another such token */
};

struct token_type {
    char *name;
    uint32_t first_lexeme; /* 0 if only the grammar's embedded code makes this token */
    struct text example;   /* a short text of this type */
    bool is_fixed;         /* the example is the only text, so nothing is drawn */
    bool is_shadowed;      /* the lexer reads each text that was tried as something else */
    bool is_used;          /* by a parser rule */
    bool is_layout;        /* the off-side rule makes it */
    bool ends_input;       /* it is EOF, which a lexeme may give as its type */
    uint64_t origin;

    /* The last text that was read as this type, if it was short and changed no mode. */
    struct {
        struct reading reading;
        uint32_t lexer_resets;
        uint8_t mode, size;
        char text[MAX_RECALLED];
    } last;
};

struct mode {
    char *name;
    uint32_t rank; /* among the definitions, from 1; or 0 if it has none */
    uint32_t *lexemes, lexeme_count;
    uint32_t *silent, silent_count; /* its silent lexemes */
    struct text separators[MAX_SEPARATORS];
    size_t separator_count;
};

/* The types of the off-side rule's tokens (lexer/offside.h). Any may be 0. */
struct offside {
    uint32_t dedent, indent;
    uint32_t newline;    /* that the parser takes at the end of a line */
    uint32_t line_break; /* that the lexer gives there */
};

struct grammar {
    struct strings files;
    uint64_t hash; /* of their text and the start rule's name */
    struct term *terms;
    struct rule *rules;
    struct lexeme *lexemes;
    struct token_type *types;
    struct mode *modes;
    uint32_t term_count, rule_count, lexeme_count, type_count, mode_count;
    uint32_t defined_mode_count;
    struct table names;
    uint32_t start;
    bool is_start_guessed;
    struct offside offside;

    /* Version 1 guessed the start in another way, and had no off-side rule. Where that matters, its
     * stored cases have a grammar of their own. */
    unsigned version;
    struct grammar *version_1;

    bool has_lexer;          /* false for the JSON form, whose rules hold text directly */
    bool has_lexer_code;     /* a lexer rule has ignored code, so the real lexer may differ */
    bool has_base_class;     /* its code may make tokens */
    bool has_silent_lexemes; /* in any mode */
    bool has_recursive_tokens;
    size_t code_count;
    char *first_code; /* the file and line of the first ignored action or predicate */
    struct text warning;

    size_t work; /* steps taken; past MAX_WORK, the lexer and the parser give up */
    struct lexer *lexer;
    uint32_t lexer_resets; /* each makes its state numbers invalid */
    struct network *network;
    struct odds *odds;
    struct steering *steering;
    struct generator *generator;
    struct lookahead *lookahead; /* NULL until the parser needs it */
};

struct grammar *model_create(void);
void model_free(struct grammar *grammar);

/* Takes over the term's parts, text and set, which are on the heap. */
uint32_t model_add_term(struct grammar *grammar, struct term term);
void model_add_part(struct grammar *grammar, uint32_t whole, uint32_t part);
void model_drop_terms(struct grammar *grammar, uint32_t from);

/* Adds `whole`, a sequence or a choice, with these parts and returns it. A single part is returned
 * by itself instead. Frees `parts`. */
uint32_t model_join(struct grammar *grammar, struct term whole, uint32_t *parts, uint32_t count);

uint32_t model_add_rule(struct grammar *grammar, struct view name, struct rule rule);
void model_add_lexeme(struct grammar *grammar, struct lexeme lexeme);

/* The number that is stored for a name, or 0. Each kind has its own names. The pointer lasts until
 * the next look-up. */
enum name_kind { NAME_RULE, NAME_TYPE, NAME_MODE, NAME_LITERAL };
uint32_t *model_name(struct grammar *grammar, enum name_kind kind, struct view name);

/* These return the index for a name, and add it if it is new. */
uint32_t model_type(struct grammar *grammar, struct view name);
uint32_t model_mode(struct grammar *grammar, struct view name);

/* For a message about a name that is not defined. */
const char *model_nearest_rule(const struct grammar *grammar, struct view name);

/* Both return false. The message starts with the rule's file and `line`, or the rule's own line if
 * that is 0. */
PRINTF(5, 6)
bool model_error(const struct grammar *grammar, uint32_t rule, uint32_t line, struct error *error,
                 const char *format, ...);
bool model_error_too_complex(const struct grammar *grammar, uint32_t rule, struct error *error);

/* Loops over the terms that use a term: its parent or, for a rule's body, each reference to the
 * rule. */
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

/* Whether the parser gets a token from it. */
static inline bool model_is_visible(const struct lexeme *lexeme)
{
    return !lexeme->is_skipped && !lexeme->is_partial;
}

/* Whether nothing makes such a token, so that it stands for no text. */
static inline bool model_is_left_out(const struct token_type *type)
{
    return !type->first_lexeme && !type->is_layout;
}

/* Takes steps off `work`, so that a longer text may take more. Once it is over the limit, results
 * may be incomplete, and it stays so. */
static inline void model_allow_work(struct grammar *grammar, size_t steps)
{
    if (grammar->work <= MAX_WORK)
        grammar->work -= MIN(grammar->work, steps);
}

/* ---- The stages of loading, in order ---- */

bool antlr_read(struct grammar *grammar, struct view text, const char *path, struct error *error);
bool antlr_is_token_name(struct view name);
bool jsonform_read(struct grammar *grammar, struct view text, const char *path,
                   struct error *error);
bool link_names(struct grammar *grammar, struct error *error);
bool start_find(struct grammar *grammar, const char *name, struct error *error);

/* The start that a version takes if none is named. */
uint32_t start_guess(struct grammar *grammar, unsigned version);

/* Sets `min_cost` and `is_endless` in the lexer or the parser rules, and sorts each choice's parts
 * by their costs. */
bool min_cost_compute(struct grammar *grammar, bool lexical, struct error *error);

/* The rule that is to blame if this one never ends. */
uint32_t min_cost_find_endless_rule(const struct grammar *grammar, uint32_t rule);

/* The first sets each term's `is_recursive`, and the second its `damping`. */
void balance_mark_recursion(struct grammar *grammar);
void balance_rules(struct grammar *grammar);

/* Sets the grammar's `generator`, which is the state of generate.c. */
void generator_create(struct grammar *grammar);
void generator_free(struct generator *generator);

/* Whether the text parses. It is false too if finding out would take `work` past MAX_WORK. */
bool parse_is_sentence(struct grammar *grammar, struct view text);

#endif
