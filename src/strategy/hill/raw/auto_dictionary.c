#include "strategy/hill/raw/auto_dictionary.h"

#include "base/hash.h"

#include <endian.h>
#include <string.h>

static void add(struct word_list *list, struct view word, struct rng *rng)
{
    if (!word.size || word.size > CMP_LOG_TEXT_SIZE)
        return;
    bool is_full = list->count == AUTO_DICTIONARY_WORDS;
    struct word_entry *entry =
        &list->items[is_full ? rng_below(rng, AUTO_DICTIONARY_WORDS) : list->count];
    memmove(entry->bytes, word.data, word.size);
    entry->size = (uint8_t)word.size;
    list->count += !is_full;
}

/* An operand that occurs in the input probably came from there, so it is left out. */
static void add_operand(struct auto_dictionary *self, struct view word, struct view input,
                        struct rng *rng)
{
    bool *seen = &self->seen[hash_bytes(word.data, word.size, 0) % AUTO_DICTIONARY_HASHES];
    if (*seen || (input.size && memmem(input.data, input.size, word.data, word.size)))
        return;
    *seen = true;
    add(&self->operands, word, rng);
}

void auto_dictionary_add_operands(struct auto_dictionary *self, const struct cmp_log *cmp_log,
                                  struct view input, struct rng *rng)
{
    for (size_t i = 0; i < cmp_log_text_count(cmp_log); i++)
        for (size_t side = 0; side < 2; side++)
            add_operand(self,
                        (struct view){cmp_log->texts[i].bytes[side], cmp_log->texts[i].sizes[side]},
                        input, rng);
    for (size_t i = 0; i < cmp_log_number_count(cmp_log); i++) {
        const struct number_pair *pair = &cmp_log->numbers[i];
        size_t width = pair->a >> 32 ? 8 : pair->a >> 16 ? 4 : pair->a >> 8 ? 2 : 1;
        uint64_t little = htole64(pair->a);
        if (pair->is_a_constant)
            add_operand(self, (struct view){(const char *)&little, width}, view_of(""), rng);
    }
}

void auto_dictionary_add_useful(struct auto_dictionary *self, struct view word, struct rng *rng)
{
    add(&self->useful, word, rng);
}

struct view auto_dictionary_pick(const struct auto_dictionary *self, struct rng *rng)
{
    const struct word_list *from =
        self->useful.count && rng_below(rng, 2) ? &self->useful : &self->operands;
    const struct word_entry *entry = &from->items[rng_below(rng, (uint32_t)from->count)];
    return (struct view){entry->bytes, entry->size};
}
