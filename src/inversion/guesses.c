#include "inversion/guesses.h"

#include "inversion/numbers.h"
#include "inversion/texts.h"

enum { LONGEST_CONTEXT = 12, CONTEXTS = 3 };

/* How a text has stood in the file. */
union text_layout {
    uint32_t number;
    struct {
        uint8_t is_known, escaping;
        uint8_t skip; /* from where the output had got to at its draw */
        char delimiter;
    };
};

static bool is_letter(char byte)
{
    return (unsigned)((byte | ' ') - 'a') < 26 || byte == '_';
}

/* The narrowest context is the offset itself. The next is the marks up to the next word, and that
 * word. The widest is the next byte. In those two, all digits are alike. */
static uint64_t key_of(struct view file, const struct decision *decision, int context)
{
    if (!context--)
        return rng_mix(decision->call) + decision->offset;
    struct view ahead = view_skip(file, decision->offset);
    uint64_t key = decision->site + (uint64_t)context;
    bool is_in_word = false;
    for (size_t i = 0; i < MIN(ahead.size, context ? 1 : LONGEST_CONTEXT); i++) {
        char byte = ahead.data[i];
        bool is_digit = digit_value(byte) < 10;
        if (is_in_word && !is_letter(byte))
            break;
        is_in_word = is_letter(byte);
        key = rng_mix(key + (uint8_t)(is_digit ? '0' : context && is_in_word ? 'a' : byte));
        if (is_digit || byte == '"' || byte == '\'')
            break;
    }
    return key;
}

static struct answer guess_text(struct table *learnt, const struct domain *domain, struct view file,
                                const struct decision *decision)
{
    union text_layout layout = {learnt ? *table_at(learnt, decision->site) : 0};
    struct answer longest =
        texts_longest(domain, file, (size_t)decision->offset + layout.skip, layout.escaping);
    return layout.is_known && longest.escaping != NO_TEXT
               ? texts_before(domain, file, longest, layout.delimiter)
               : longest;
}

struct answer guesses_make(struct table *learnt, const struct domain *domain, struct view file,
                           const struct decision *decision)
{
    if (decision->is_text)
        return guess_text(learnt, domain, file, decision);
    for (int context = 0; learnt && context < CONTEXTS; context++) {
        uint64_t known = *table_at(learnt, key_of(file, decision, context));
        if (known && domain_has_value(domain, known - 1))
            return (struct answer){known - 1};
    }
    return (struct answer){numbers_guess(domain, view_skip(file, decision->offset))};
}

/* A number that is written is better read from the file. */
void guesses_learn(struct table *learnt, struct view file, const struct decision *decision)
{
    struct answer answer = decision->answer;
    size_t end = answer.value + answer.size;
    if (decision->is_text) {
        if (answer.escaping != NO_TEXT && answer.value - decision->offset <= UINT8_MAX &&
            end < file.size)
            *table_at(learnt, decision->site) =
                (union text_layout){.is_known = true,
                                    (uint8_t)answer.escaping,
                                    (uint8_t)(answer.value - decision->offset),
                                    (char)(decision->is_wildcard ? file.data[end] : 0)}
                    .number;
        return;
    }
    bool is_at_digit =
        decision->offset < file.size && digit_value(file.data[decision->offset]) < 10;
    if (decision->rank >= decision->options || answer.value >= UINT32_MAX ||
        (decision->has_repairs && decision->is_integer && is_at_digit))
        return;
    for (int context = 0; context < CONTEXTS; context++)
        *table_at(learnt, key_of(file, decision, context)) = (uint32_t)answer.value + 1;
}
