#include "generators/grammar/lexer/token_examples.h"

#include "generators/grammar/lexer/lexer.h"
#include "generators/grammar/lexer/offside.h"
#include "generators/grammar/lexer/token_text.h"

enum { TRIES_FOR_EXAMPLE = 32, WORK_FOR_EXAMPLE = MAX_WORK / 8 };

static bool find_example(struct token_text *token_text, struct token_type *type)
{
    const struct lexeme *lexemes = token_text->grammar->lexemes;
    struct rng rng = rng_seeded(type->origin);
    size_t most_work = token_text->grammar->work + WORK_FOR_EXAMPLE;
    bool is_found = false;
    for (int tries = 0; !is_found && tries < TRIES_FOR_EXAMPLE; tries++) {
        for (uint32_t at = type->first_lexeme; at && token_text->grammar->work <= most_work;
             at = lexemes[at].next_of_type) {
            token_text->modes = (struct modes){1, {0, (uint8_t)lexemes[at].mode}};
            struct view text = token_text_attempt(token_text, at, &rng, !tries);
            if (token_text->has_failed || (is_found && text.size >= type->example.size) ||
                !token_text_read(token_text, text, &(struct modes){0}).is_token)
                continue;
            type->example.size = 0;
            text_append(&type->example, text.data, text.size);
            is_found = true;
        }
    }
    return is_found;
}

static void prepare_type(struct token_text *token_text, struct token_type *type)
{
    const struct grammar *grammar = token_text->grammar;
    const struct lexeme *first = &grammar->lexemes[type->first_lexeme];
    const struct term *term = &grammar->terms[first->term];
    if (type->is_layout || !type->is_used) {
        type->is_fixed = true;
        return;
    }
    type->is_fixed = !type->first_lexeme || (!first->next_of_type && term->kind == TERM_TEXT &&
                                             !grammar->has_silent_lexemes);
    if (type->first_lexeme && !find_example(token_text, type)) {
        type->is_shadowed = true;
        find_example(token_text, type);
    }
    if (type->is_fixed) {
        type->example.size = 0;
        text_append(&type->example, term->text.data ? term->text.data : "", term->text.size);
    }
}

/* A text is a separator if the lexer skips all of it in one match, and stays in its mode. Under
 * the off-side rule, it must stay in its line too. */
static void consider_separator(struct grammar *grammar, uint32_t number, struct view text)
{
    struct mode *mode = &grammar->modes[number];
    struct match match =
        lexer_match(grammar->lexer, lexer_start(grammar->lexer, number), text, false);
    const struct lexeme *lexeme = &grammar->lexemes[match.lexeme];
    bool is_new = text.size && mode->separator_count < MAX_SEPARATORS;
    for (size_t i = 0; i < mode->separator_count; i++)
        is_new &= !view_equals(text_view(&mode->separators[i]), text);
    if (is_new && match.size == text.size && !lexeme->command_count &&
        (lexeme->is_skipped || offside_is_blank(grammar, lexeme, text)) &&
        !(grammar->offside.indent && offside_has_line_break(text)))
        text_append(&mode->separators[mode->separator_count++], text.data, text.size);
}

static void find_separators(struct token_text *token_text, uint32_t number)
{
    static const char *const blanks[] = {" ", "\n", "\t"};
    struct grammar *grammar = token_text->grammar;
    const struct mode *mode = &grammar->modes[number];
    for (size_t i = 0; i < LENGTH(blanks); i++)
        consider_separator(grammar, number, view_of(blanks[i]));
    for (size_t i = 0; i < mode->lexeme_count && grammar->work <= MAX_WORK; i++)
        if (grammar->lexemes[mode->lexemes[i]].is_skipped)
            consider_separator(
                grammar, number,
                token_text_attempt(token_text, mode->lexemes[i], &(struct rng){0}, true));
}

bool token_examples_find(struct grammar *grammar, struct error *error)
{
    struct token_text token_text;
    token_text_init(&token_text, grammar, NULL);
    for (token_text.type = 1; token_text.type < grammar->type_count; token_text.type++) {
        struct token_type *type = &grammar->types[token_text.type];
        lexer_trim(grammar->lexer);
        prepare_type(&token_text, type);
        if (grammar->work > MAX_WORK && type->first_lexeme)
            return model_error_too_complex(grammar, grammar->lexemes[type->first_lexeme].rule,
                                           error);
    }
    for (uint32_t mode = 0; mode < grammar->mode_count; mode++)
        find_separators(&token_text, mode);
    return true;
}
