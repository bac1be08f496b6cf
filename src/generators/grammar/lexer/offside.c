#include "generators/grammar/lexer/offside.h"

#include "generators/grammar/lexer/lexer.h"

static bool is_from_lexer(const struct grammar *grammar, uint32_t type)
{
    uint32_t lexeme = grammar->types[type].first_lexeme;
    return lexeme && model_is_visible(&grammar->lexemes[lexeme]);
}

/* A short word must be all of the name, as it is part of many others. */
static bool has_any(const char *name, const char *words)
{
    for (struct view rest = view_of(words); rest.size;) {
        struct view word = view_take_word(&rest);
        if (word.size <= strlen("eol") && word.size != strlen(name))
            continue;
        for (const char *at = name; *at; at++)
            if (strncasecmp(at, word.data, word.size) == 0)
                return true;
    }
    return false;
}

/* A token that the parser uses and the lexer does not give, whose name has one of the words. */
static uint32_t find_made_by_code(const struct grammar *grammar, const char *words, uint32_t other)
{
    for (uint32_t i = 1; i < grammar->type_count; i++)
        if (i != other && grammar->types[i].is_used && !is_from_lexer(grammar, i) &&
            has_any(grammar->types[i].name, words))
            return i;
    return 0;
}

static uint32_t find_line_break(struct grammar *grammar)
{
    struct match match =
        lexer_match(grammar->lexer, lexer_start(grammar->lexer, 0), view_of("\n"), false);
    const struct lexeme *lexeme = &grammar->lexemes[match.lexeme];
    return match.size && model_is_visible(lexeme) ? lexeme->type : 0;
}

void offside_find(struct grammar *grammar)
{
    struct offside found = {find_made_by_code(grammar, "dedent undent unindent outdent", 0)};
    found.indent = find_made_by_code(grammar, "indent", found.dedent);
    if (!found.indent || !found.dedent)
        return;
    found.line_break = find_line_break(grammar);
    found.newline = grammar->types[found.line_break].is_used
                        ? found.line_break
                        : find_made_by_code(grammar, "newline line_break linebreak eol nl", 0);
    grammar->types[found.indent].is_layout = grammar->types[found.dedent].is_layout = true;
    grammar->types[found.newline].is_layout = found.newline != 0;
    grammar->offside = found;
}
