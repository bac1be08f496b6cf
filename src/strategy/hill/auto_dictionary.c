#include "strategy/hill/auto_dictionary.h"

#include "base/hash.h"

#include <endian.h>
#include <string.h>

static void add(struct glossary *glossary, struct view word, struct rng *rng)
{
    if (!word.size || word.size > CMP_LOG_TEXT_SIZE)
        return;
    bool is_full = glossary->count == LEXICON_LIMIT;
    struct gloss *gloss =
        &glossary->items[is_full ? rng_below(rng, LEXICON_LIMIT) : glossary->count];
    memmove(gloss->bytes, word.data, word.size);
    gloss->size = (uint8_t)word.size;
    glossary->count += !is_full;
}

/* An operand that is in the input is the input's own side of the comparison. */
static void hear(struct lexicon *lexicon, struct view word, struct view input, struct rng *rng)
{
    bool *seen = &lexicon->seen[hash_bytes(word.data, word.size, 0) % LEXICON_SEEN];
    if (*seen || (input.size && memmem(input.data, input.size, word.data, word.size)))
        return;
    *seen = true;
    add(&lexicon->heard, word, rng);
}

void lexicon_hear(struct lexicon *lexicon, const struct cmp_log *cmp_log, struct view input,
                  struct rng *rng)
{
    for (size_t i = 0; i < MIN(cmp_log->text_count, CMP_LOG_TEXTS); i++)
        for (size_t side = 0; side < 2; side++)
            hear(lexicon,
                 (struct view){cmp_log->texts[i].bytes[side], cmp_log->texts[i].sizes[side]}, input,
                 rng);
    for (size_t i = 0; i < MIN(cmp_log->number_count, CMP_LOG_NUMBERS); i++) {
        const struct number_pair *pair = &cmp_log->numbers[i];
        size_t width = pair->a >> 32 ? 8 : pair->a >> 16 ? 4 : pair->a >> 8 ? 2 : 1;
        uint64_t little = htole64(pair->a);
        if (pair->is_a_constant)
            hear(lexicon, (struct view){(const char *)&little, width}, view_of(""), rng);
    }
}

void lexicon_prove(struct lexicon *lexicon, struct view word, struct rng *rng)
{
    add(&lexicon->proven, word, rng);
}

struct view lexicon_pick(const struct lexicon *lexicon, struct rng *rng)
{
    const struct glossary *from =
        lexicon->proven.count && rng_below(rng, 2) ? &lexicon->proven : &lexicon->heard;
    const struct gloss *gloss = &from->items[rng_below(rng, (uint32_t)from->count)];
    return (struct view){gloss->bytes, gloss->size};
}
