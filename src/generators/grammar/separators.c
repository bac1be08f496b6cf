#include "generators/grammar/separators.h"

#include "generators/grammar/lexer.h"

static bool add(struct seam *seam, uint32_t state)
{
    for (size_t i = 0; i < seam->count; i++)
        state = seam->states[i] == state ? 0 : state;
    if (state && seam->count == SEAM_STATES)
        return false;
    if (state)
        seam->states[seam->count++] = state;
    return true;
}

/* Fails if an earlier match would take in some of the text. */
static bool feed(struct seam *seam, struct lexer *lexer, struct view text)
{
    struct seam after = {0};
    for (size_t i = 0; i < seam->count; i++) {
        struct match match = lexer_match(lexer, seam->states[i], text, false);
        if (match.size)
            return false;
        add(&after, match.state);
    }
    *seam = after;
    return true;
}

struct joint {
    struct lexer *lexer;
    uint32_t mode;
    struct view token;
    uint32_t state;
};

/* A clean joint leaves no earlier match open, as `/` before `*` would. */
static bool try_separator(struct seam *seam, const struct joint *joint, struct view separator,
                          bool must_be_clean)
{
    struct lexer *lexer = joint->lexer;
    struct seam after = *seam;
    if (separator.size &&
        (!feed(&after, lexer, separator) ||
         !add(&after, lexer_match(lexer, lexer_start(lexer, joint->mode), separator, false).state)))
        return false;
    if (!feed(&after, lexer, joint->token) || (must_be_clean && after.count) ||
        !add(&after, joint->state))
        return false;
    *seam = after;
    return true;
}

static bool is_word(struct view token)
{
    for (size_t i = 0; i < token.size; i++) {
        uint8_t byte = (uint8_t)token.data[i];
        if (byte >= 0x80 || (byte >= '0' && byte <= '9') || character_other_case(byte) != byte ||
            (byte && strchr("_$\"'`?", byte)))
            return true;
    }
    return false;
}

/* Two words get a space even where they need none, as a real lexer may differ from its grammar. */
bool seam_join(struct seam *seam, struct grammar *grammar, uint32_t mode, struct view token,
               uint32_t state, struct view *separator)
{
    const struct mode *own = &grammar->modes[mode];
    const struct joint joint = {grammar->lexer, mode, token, state};
    bool is_wordy = is_word(token);
    bool has_space = own->separator_count && view_is(text_view(&own->separators[0]), " ");
    size_t place_of_none = has_space && is_wordy && seam->is_after_word;
    bool is_joined = false;
    for (int pass = 0; pass < 2 && !is_joined; pass++) {
        size_t last = pass ? own->separator_count : has_space;
        for (size_t i = 0; i <= last && !is_joined; i++) {
            *separator = i == place_of_none ? view_of("")
                                            : text_view(&own->separators[i - (i > place_of_none)]);
            is_joined = try_separator(seam, &joint, *separator, !pass);
        }
    }
    if (!is_joined) {
        /* A grammar that spells out its blanks mostly allows one between two words. */
        bool may_part =
            is_wordy && seam->is_after_word &&
            lexer_match(joint.lexer, lexer_start(joint.lexer, mode), view_of(" "), false).size;
        *separator = view_of(has_space || may_part ? " " : "");
        *seam = (struct seam){{state}, state != 0};
    }
    seam->is_after_word = is_wordy;
    return is_joined;
}
