#include "generators/grammar/tokens.h"

#include "generators/grammar/lexer.h"

enum { MOST_EMPTY_LEXEMES = 8, TRIES_FOR_EXAMPLE = 32 };

/* ---- Reading ---- */

bool modes_follow(struct modes *modes, const struct lexeme *lexeme)
{
    for (size_t i = 0; i < lexeme->command_count; i++) {
        const struct mode_command *command = &lexeme->commands[i];
        if (command->kind == MODE_PUSH && modes->top + 1 == MODES_DEPTH)
            return false;
        modes->top = (uint8_t)(modes->top + (command->kind == MODE_PUSH));
        modes->stack[modes->top] = (uint8_t)command->mode;
        modes->top = (uint8_t)(modes->top - (command->kind == MODE_POP && modes->top));
    }
    return true;
}

static bool are_same(const struct modes *one, const struct modes *other)
{
    return one->top == other->top && memcmp(one->stack, other->stack, one->top + 1U) == 0;
}

bool tokens_read(struct grammar *grammar, struct modes *modes, struct view text, bool is_all,
                 struct reading *reading)
{
    const struct modes first = *modes;
    bool is_inside = false;
    *reading = (struct reading){0, reading->end, reading->end};
    for (size_t empty = 0; empty < MOST_EMPTY_LEXEMES;) {
        if (is_all && reading->end == text.size)
            return !is_inside;
        uint32_t start = lexer_start(grammar->lexer, modes_current(modes));
        struct match match =
            lexer_match(grammar->lexer, start, view_skip(text, reading->end), is_all);
        const struct lexeme *lexeme = &grammar->lexemes[match.lexeme];
        if (!match.lexeme || (!match.size && !lexeme->command_count) ||
            !modes_follow(modes, lexeme))
            return false;
        empty = match.size ? 0 : empty + 1;
        reading->end += match.size;
        is_inside = lexeme->is_partial;
        if (!lexeme->is_partial && !lexeme->is_skipped) {
            reading->type = lexeme->type;
            reading->state = match.state;
            reading->is_loose |= !match.size;
            return true;
        }
        reading->is_loose |= match.state != 0;
        if (!lexeme->is_partial && are_same(modes, &first))
            reading->start = reading->end;
    }
    return false;
}

/* ---- Preparing ---- */

static bool find_example(struct speller *speller, struct type *type)
{
    const struct lexeme *lexemes = speller->grammar->lexemes;
    struct rng rng = rng_seeded(type->origin);
    bool is_found = false;
    for (int tries = 0; !is_found && tries < TRIES_FOR_EXAMPLE; tries++) {
        for (uint32_t at = type->first_lexeme; at && speller->grammar->work <= MAX_WORK;
             at = lexemes[at].next_of_type) {
            speller->modes = (struct modes){1, {0, (uint8_t)lexemes[at].mode}};
            struct view text = speller_try(speller, at, &rng, !tries);
            if (speller->is_spoilt || (is_found && text.size >= type->example.size) ||
                !speller_reads(speller, text, &(struct modes){0}, &(struct reading){0}))
                continue;
            type->example.size = 0;
            text_append(&type->example, text.data, text.size);
            is_found = true;
        }
    }
    return is_found;
}

static void prepare_type(struct speller *speller, struct type *type)
{
    const struct grammar *grammar = speller->grammar;
    const struct lexeme *first = &grammar->lexemes[type->first_lexeme];
    const struct term *term = &grammar->terms[first->term];
    type->is_fixed = !type->first_lexeme ||
                     (!first->next_of_type && term->kind == TERM_TEXT && !grammar->has_detours);
    if (type->first_lexeme && !find_example(speller, type)) {
        type->is_shadowed = true;
        find_example(speller, type);
    }
    if (type->is_fixed) {
        type->example.size = 0;
        text_append(&type->example, term->text.data ? term->text.data : "", term->text.size);
    }
}

static void offer_separator(struct grammar *grammar, uint32_t number, struct view text)
{
    struct mode *mode = &grammar->modes[number];
    struct match match =
        lexer_match(grammar->lexer, lexer_start(grammar->lexer, number), text, false);
    const struct lexeme *lexeme = &grammar->lexemes[match.lexeme];
    bool is_new = text.size && mode->separator_count < MAX_SEPARATORS;
    for (size_t i = 0; i < mode->separator_count; i++)
        is_new &= !view_equals(text_view(&mode->separators[i]), text);
    if (is_new && match.size == text.size && lexeme->is_skipped && !lexeme->command_count)
        text_append(&mode->separators[mode->separator_count++], text.data, text.size);
}

static void find_separators(struct speller *speller, uint32_t number)
{
    static const char *const blanks[] = {" ", "\n", "\t"};
    struct grammar *grammar = speller->grammar;
    const struct mode *mode = &grammar->modes[number];
    for (size_t i = 0; i < LENGTH(blanks); i++)
        offer_separator(grammar, number, view_of(blanks[i]));
    for (size_t i = 0; i < mode->lexeme_count && grammar->work <= MAX_WORK; i++)
        if (grammar->lexemes[mode->lexemes[i]].is_skipped)
            offer_separator(grammar, number,
                            speller_try(speller, mode->lexemes[i], &(struct rng){0}, true));
}

bool tokens_prepare(struct grammar *grammar, struct error *error)
{
    struct speller speller;
    speller_init(&speller, grammar, NULL);
    for (speller.type = 1; speller.type < grammar->type_count; speller.type++) {
        struct type *type = &grammar->types[speller.type];
        lexer_trim(grammar->lexer);
        prepare_type(&speller, type);
        if (grammar->work > MAX_WORK && type->first_lexeme)
            return model_is_too_intricate(grammar, grammar->lexemes[type->first_lexeme].rule,
                                          error);
    }
    for (uint32_t mode = 0; mode < grammar->mode_count; mode++)
        find_separators(&speller, mode);
    return true;
}
