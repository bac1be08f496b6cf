#include "generators/grammar/lexer/tokens.h"

#include "generators/grammar/lexer/lexer.h"
#include "generators/grammar/lexer/offside.h"

enum { MAX_EMPTY_LEXEMES = 8 };

bool modes_apply(struct modes *modes, const struct lexeme *lexeme)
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

bool tokens_read(struct grammar *grammar, struct modes *modes, struct view text, bool ends_input,
                 struct lexed_token *lexed)
{
    const struct modes first = *modes;
    bool is_inside = false;
    *lexed = (struct lexed_token){0, lexed->end, lexed->end};
    for (size_t empty = 0; empty < MAX_EMPTY_LEXEMES;) {
        if (ends_input && lexed->end == text.size)
            return !is_inside;
        uint32_t start = lexer_start(grammar->lexer, modes_current(modes));
        struct match match =
            lexer_match(grammar->lexer, start, view_skip(text, lexed->end), ends_input);
        const struct lexeme *lexeme = &grammar->lexemes[match.lexeme];
        if (!match.lexeme || (!match.size && !lexeme->command_count) || !modes_apply(modes, lexeme))
            return false;
        empty = match.size ? 0 : empty + 1;
        struct view matched = {text.data + lexed->end, match.size};
        lexed->end += match.size;
        lexed->has_commands |= lexeme->command_count > 0;
        is_inside = lexeme->is_partial;
        if (model_is_visible(lexeme) && !offside_is_blank(grammar, lexeme, matched)) {
            lexed->type = lexeme->type;
            lexed->state = match.state;
            lexed->may_change |= !match.size;
            return true;
        }
        lexed->may_change |= match.state != 0;
        if (!lexeme->is_partial && are_same(modes, &first))
            lexed->start = lexed->end;
    }
    return false;
}
