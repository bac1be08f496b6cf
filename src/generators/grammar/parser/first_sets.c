#include "generators/grammar/parser/first_sets.h"

/* Marks each term whose count in `waits_for` is 0, which lowers the counts of its users, and so on.
 * With `passes`, only the terms that are set there lower any counts. Frees `waits_for`. */
static bool *propagate(struct grammar *grammar, uint32_t *waits_for, const bool *passes)
{
    bool *marks = memory_zeroed(grammar->term_count, sizeof *marks);
    AUTO_FREE uint32_t *queue = memory_zeroed(grammar->term_count, sizeof *queue);
    size_t count = 0;
    for (uint32_t i = 1; i < grammar->term_count; i++)
        if (!waits_for[i])
            queue[count++] = i;
    while (count) {
        uint32_t number = queue[--count];
        const struct term *term = &grammar->terms[number];
        marks[number] = true;
        FOR_EACH_USER(grammar, term, user)
            if ((!passes || passes[number]) && waits_for[user] && !--waits_for[user])
                queue[count++] = user;
    }
    grammar->work += grammar->term_count;
    free(waits_for);
    return marks;
}

static uint32_t parts_to_be_empty(const struct grammar *grammar, const struct term *term)
{
    switch (term->kind) {
    case TERM_SEQUENCE:
        return term->count;
    case TERM_TOKEN:
        return grammar->types[term->target].first_lexeme != 0;
    case TERM_TEXT:
        return term->text.size > 0;
    default:
        return term->kind != TERM_EOF && !term->is_optional;
    }
}

const struct first_sets *first_sets_of(struct grammar *grammar)
{
    if (grammar->first_sets)
        return grammar->first_sets;
    struct first_sets *sets = grammar->first_sets = memory_zeroed(1, sizeof *sets);
    uint32_t *waits_for = memory_zeroed(grammar->term_count, sizeof *waits_for);
    for (uint32_t i = 1; i < grammar->term_count; i++)
        waits_for[i] = parts_to_be_empty(grammar, &grammar->terms[i]);
    sets->is_nullable = propagate(grammar, waits_for, NULL);
    sets->can_be_first =
        memset(memory_zeroed(grammar->term_count, sizeof(bool)), true, grammar->term_count);
    for (const struct term *term = grammar->terms; term < grammar->terms + grammar->term_count;
         term++)
        for (size_t i = 1; term->kind == TERM_SEQUENCE && i < term->count; i++)
            sets->can_be_first[term->parts[i]] =
                sets->can_be_first[term->parts[i - 1]] && sets->is_nullable[term->parts[i - 1]];
    sets->symbol_count = grammar->has_lexer ? grammar->type_count : UINT8_MAX + 1;
    sets->rows = memory_zeroed(sets->symbol_count, sizeof *sets->rows);
    return sets;
}

const bool *first_sets_starting_with(struct grammar *grammar, uint32_t symbol)
{
    const struct first_sets *sets = first_sets_of(grammar);
    if (sets->rows[symbol])
        return sets->rows[symbol];
    uint32_t *waits_for = memory_zeroed(grammar->term_count, sizeof *waits_for);
    for (uint32_t i = 1; i < grammar->term_count; i++) {
        const struct term *term = &grammar->terms[i];
        waits_for[i] = grammar->has_lexer ? term->kind != TERM_TOKEN || term->target != symbol
                                          : term->kind != TERM_TEXT || !term->text.size ||
                                                (uint8_t)term->text.data[0] != symbol;
    }
    return sets->rows[symbol] = propagate(grammar, waits_for, sets->can_be_first);
}

void first_sets_free(struct first_sets *sets)
{
    if (!sets)
        return;
    for (size_t i = 0; i < sets->symbol_count; i++)
        free(sets->rows[i]);
    free(sets->rows);
    free(sets->can_be_first);
    free(sets->is_nullable);
    free(sets);
}
