#include "generators/grammar/first_sets.h"

#include "base/memory.h"

#include <stdlib.h>

/* Marks each term that waits for no part, and each user whose wait ends by those. */
static bool *spread(struct grammar *grammar, uint32_t *waits_for, const bool *passes)
{
    bool *marks = memory_zeroed(grammar->term_count, sizeof *marks);
    uint32_t *queue = memory_zeroed(grammar->term_count, sizeof *queue);
    size_t count = 0;
    for (uint32_t i = 1; i < grammar->term_count; i++)
        if (!waits_for[i])
            queue[count++] = i;
    while (count) {
        uint32_t number = queue[--count];
        const struct term *term = &grammar->terms[number];
        marks[number] = true;
        EACH_USER(grammar, term, user)
        if ((!passes || passes[number]) && waits_for[user] && !--waits_for[user])
            queue[count++] = user;
    }
    grammar->work += grammar->term_count;
    free(queue);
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
        return term->kind != TERM_END && !term->is_optional;
    }
}

const struct outlook *outlook_of(struct grammar *grammar)
{
    if (grammar->outlook)
        return grammar->outlook;
    struct outlook *outlook = grammar->outlook = memory_zeroed(1, sizeof *outlook);
    uint32_t *waits_for = memory_zeroed(grammar->term_count, sizeof *waits_for);
    for (uint32_t i = 1; i < grammar->term_count; i++)
        waits_for[i] = parts_to_be_empty(grammar, &grammar->terms[i]);
    outlook->can_be_empty = spread(grammar, waits_for, NULL);
    outlook->leads =
        memset(memory_zeroed(grammar->term_count, sizeof(bool)), true, grammar->term_count);
    for (const struct term *term = grammar->terms; term < grammar->terms + grammar->term_count;
         term++)
        for (size_t i = 1; term->kind == TERM_SEQUENCE && i < term->count; i++)
            outlook->leads[term->parts[i]] =
                outlook->leads[term->parts[i - 1]] && outlook->can_be_empty[term->parts[i - 1]];
    outlook->symbol_count = grammar->has_lexer ? grammar->type_count : UINT8_MAX + 1;
    outlook->rows = memory_zeroed(outlook->symbol_count, sizeof *outlook->rows);
    return outlook;
}

const bool *outlook_starts(struct grammar *grammar, uint32_t symbol)
{
    const struct outlook *outlook = outlook_of(grammar);
    if (outlook->rows[symbol])
        return outlook->rows[symbol];
    uint32_t *waits_for = memory_zeroed(grammar->term_count, sizeof *waits_for);
    for (uint32_t i = 1; i < grammar->term_count; i++) {
        const struct term *term = &grammar->terms[i];
        waits_for[i] = grammar->has_lexer ? term->kind != TERM_TOKEN || term->target != symbol
                                          : term->kind != TERM_TEXT || !term->text.size ||
                                                (uint8_t)term->text.data[0] != symbol;
    }
    return outlook->rows[symbol] = spread(grammar, waits_for, outlook->leads);
}

void outlook_free(struct outlook *outlook)
{
    if (!outlook)
        return;
    for (size_t i = 0; i < outlook->symbol_count; i++)
        free(outlook->rows[i]);
    free(outlook->rows);
    free(outlook->leads);
    free(outlook->can_be_empty);
    free(outlook);
}
