#include "strategy/hill/raw/byte_ranges.h"

#include <string.h>

enum { BYTES_SEARCHED = 1024, LENGTH_BITS = 6, LONG_ONE_IN = 16 };

static bool is_in_word(char byte)
{
    static const bool in_word[256] = {
        ['0' ... '9'] = true, ['A' ... 'Z'] = true, ['a' ... 'z'] = true, ['_'] = true};
    return in_word[(uint8_t)byte];
}

static size_t past_word(struct view text, size_t at)
{
    while (at < text.size && is_in_word(text.data[at]))
        at++;
    return at;
}

static struct byte_range of_bytes(struct view text, size_t at, struct rng *rng)
{
    size_t rest = text.size - at;
    size_t longest = rng_below(rng, LONG_ONE_IN) ? 1U << rng_below(rng, LENGTH_BITS) : rest;
    return (struct byte_range){at, rest ? 1 + rng_below(rng, (uint32_t)MIN(longest, rest)) : 0};
}

static struct byte_range of_words(struct view text, size_t at, struct rng *rng)
{
    while (at && at < text.size && is_in_word(text.data[at]) && is_in_word(text.data[at - 1]))
        at--;
    size_t end = at;
    for (unsigned left = rng_below(rng, 4) ? rng_geometric(rng, 1) : rng_geometric(rng, 2);
         left && end < text.size; left--)
        end = is_in_word(text.data[end]) ? past_word(text, end) : end + 1;
    return (struct byte_range){at, end - at};
}

static struct byte_range of_phrases(struct view text, size_t at, struct rng *rng)
{
    static const char openers[] = "([{<\"'";
    static const char closers[] = ")]}>\"'";
    at = past_word(text, at);
    if (at == text.size)
        return (struct byte_range){at, 0};
    char delimiter = text.data[at];
    const char *opener = delimiter && rng_below(rng, 4) ? strchr(openers, delimiter) : NULL;
    unsigned left = opener ? 1 : rng_geometric(rng, 1);
    size_t end = at + 1;
    for (size_t last = MIN(text.size, at + BYTES_SEARCHED); end < last; end++) {
        if (text.data[end] == (opener ? closers[opener - openers] : delimiter) && !--left)
            return (struct byte_range){at, end - at + (opener != NULL)};
        left += opener && text.data[end] == delimiter;
    }
    return end == text.size ? (struct byte_range){at, end - at} : of_words(text, at, rng);
}

struct byte_range byte_ranges_near(struct view text, size_t at, enum grain grain, struct rng *rng)
{
    return grain == GRAIN_BYTES   ? of_bytes(text, at, rng)
           : grain == GRAIN_WORDS ? of_words(text, at, rng)
                                  : of_phrases(text, at, rng);
}

struct byte_range byte_ranges_like(struct view text, struct view like, enum grain grain,
                                   struct rng *rng)
{
    size_t at = rng_below(rng, (uint32_t)text.size);
    if (grain == GRAIN_BYTES || !like.size)
        return byte_ranges_near(text, at, grain, rng);
    bool wants_word = is_in_word(like.data[0]);
    for (size_t left = MIN(text.size, BYTES_SEARCHED);
         left && (wants_word ? !is_in_word(text.data[at]) : text.data[at] != like.data[0]); left--)
        at = at + 1 < text.size ? at + 1 : 0;
    return byte_ranges_near(text, at, grain, rng);
}
