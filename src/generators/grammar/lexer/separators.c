#include "generators/grammar/lexer/separators.h"

#include "generators/grammar/lexer/lexer.h"

static bool keep_open(struct separators *self, uint32_t state)
{
    for (size_t i = 0; i < self->count; i++)
        state = self->states[i] == state ? 0 : state;
    if (state && self->count == MAX_OPEN_MATCHES)
        return false;
    if (state)
        self->states[self->count++] = state;
    return true;
}

/* Moves the open matches over the text. Fails if one of them would accept some of it. */
static bool feed(struct separators *self, struct lexer *lexer, struct view text)
{
    struct separators after = {0};
    for (size_t i = 0; i < self->count; i++) {
        struct match match = lexer_match(lexer, self->states[i], text, false);
        if (match.size)
            return false;
        keep_open(&after, match.state);
    }
    *self = after;
    return true;
}

struct next_token {
    struct lexer *lexer;
    uint32_t mode;
    struct view token;
    uint32_t state;
};

/* With `must_close_all`, it also fails if an earlier match would still be open after the token, as
 * a comment would be after `/` and `*`. */
static bool try_separator(struct separators *self, const struct next_token *next,
                          struct view separator, bool must_close_all)
{
    struct lexer *lexer = next->lexer;
    struct separators after = *self;
    if (separator.size &&
        (!feed(&after, lexer, separator) ||
         !keep_open(&after,
                    lexer_match(lexer, lexer_start(lexer, next->mode), separator, false).state)))
        return false;
    if (!feed(&after, lexer, next->token) || (must_close_all && after.count) ||
        !keep_open(&after, next->state))
        return false;
    *self = after;
    return true;
}

/* The commonest case needs only the first character of the token. */
static bool closes_all_at_once(const struct separators *self, const struct next_token *next,
                               bool after_space)
{
    struct lexer *lexer = next->lexer;
    if (!next->token.size || next->token.data[0] & 0x80 || self->count > 1)
        return false;
    char first = next->token.data[0];
    if (!after_space)
        return !self->count || !lexer_step(lexer, self->states[0], first);
    uint32_t in_space = lexer_step(lexer, lexer_start(lexer, next->mode), ' ');
    return (!self->count || !lexer_step(lexer, self->states[0], ' ')) &&
           (!in_space || !lexer_step(lexer, in_space, first));
}

/* The first pass tries only nothing and a space, and must close all earlier matches. The second
 * tries every separator. Two words get a space even where they need none, as a real lexer may
 * differ from its grammar. */
bool separators_choose(struct separators *self, struct grammar *grammar, uint32_t mode,
                       struct view token, struct reading reading, struct view *separator)
{
    uint32_t state = reading.state;
    const struct mode *own = &grammar->modes[mode];
    const struct next_token next = {grammar->lexer, mode, token, state};
    bool is_a_word = reading.is_word;
    bool has_space =
        own->separator_count && own->separators[0].size == 1 && own->separators[0].data[0] == ' ';
    size_t turn_of_empty = has_space && is_a_word && self->is_after_word;
    if (LIKELY(closes_all_at_once(self, &next, turn_of_empty))) {
        *separator = (struct view){" ", turn_of_empty};
        self->states[0] = state;
        self->count = state != 0;
        self->is_after_word = is_a_word;
        return true;
    }
    bool is_separated = false;
    for (int pass = 0; pass < 2 && !is_separated; pass++) {
        size_t last = pass ? own->separator_count : has_space;
        for (size_t i = 0; i <= last && !is_separated; i++) {
            *separator = i == turn_of_empty ? view_of("")
                                            : text_view(&own->separators[i - (i > turn_of_empty)]);
            is_separated = try_separator(self, &next, *separator, !pass);
        }
    }
    if (!is_separated) {
        /* A grammar that spells out its blanks mostly allows one between two words. */
        bool may_add_space =
            is_a_word && self->is_after_word &&
            lexer_match(next.lexer, lexer_start(next.lexer, mode), view_of(" "), false).size;
        *separator = view_of(has_space || may_add_space ? " " : "");
        *self = (struct separators){{state}, state != 0};
    }
    self->is_after_word = is_a_word;
    return is_separated;
}
