#include "strategy/hill/byte_ranges.h"

#include <string.h>

enum { SEARCHED = 1024, LENGTH_BITS = 6, LONG_ONE_IN = 16 };

static bool is_in_word(char byte)
{
    return (byte >= '0' && byte <= '9') || ((byte | 32) >= 'a' && (byte | 32) <= 'z') ||
           byte == '_';
}

static size_t past_word(struct view text, size_t at)
{
    while (at < text.size && is_in_word(text.data[at]))
        at++;
    return at;
}

static struct stretch of_bytes(struct view text, size_t at, struct rng *rng)
{
    size_t rest = text.size - at;
    size_t most = rng_below(rng, LONG_ONE_IN) ? 1U << rng_below(rng, LENGTH_BITS) : rest;
    return (struct stretch){at, rest ? 1 + rng_below(rng, (uint32_t)MIN(most, rest)) : 0};
}

static struct stretch of_words(struct view text, size_t at, struct rng *rng)
{
    while (at && at < text.size && is_in_word(text.data[at]) && is_in_word(text.data[at - 1]))
        at--;
    size_t end = at;
    for (unsigned left = rng_geometric(rng, 1 + !rng_below(rng, 4)); left && end < text.size;
         left--)
        end = is_in_word(text.data[end]) ? past_word(text, end) : end + 1;
    return (struct stretch){at, end - at};
}

static struct stretch of_phrases(struct view text, size_t at, struct rng *rng)
{
    static const char openers[] = "([{<\"'";
    static const char closers[] = ")]}>\"'";
    at = past_word(text, at);
    if (at == text.size)
        return (struct stretch){at, 0};
    char mark = text.data[at];
    const char *opener = mark && rng_below(rng, 4) ? strchr(openers, mark) : NULL;
    unsigned left = opener ? 1 : rng_geometric(rng, 1);
    size_t end = at + 1;
    for (size_t last = MIN(text.size, at + SEARCHED); end < last; end++) {
        if (text.data[end] == (opener ? closers[opener - openers] : mark) && !--left)
            return (struct stretch){at, end - at + (opener != NULL)};
        left += opener && text.data[end] == mark;
    }
    return end == text.size ? (struct stretch){at, end - at} : of_words(text, at, rng);
}

struct stretch stretch_near(struct view text, size_t at, enum grain grain, struct rng *rng)
{
    return grain == GRAIN_BYTES   ? of_bytes(text, at, rng)
           : grain == GRAIN_WORDS ? of_words(text, at, rng)
                                  : of_phrases(text, at, rng);
}

struct stretch stretch_like(struct view text, struct view like, enum grain grain, struct rng *rng)
{
    size_t at = rng_below(rng, (uint32_t)text.size);
    if (grain == GRAIN_BYTES || !like.size)
        return stretch_near(text, at, grain, rng);
    bool wants_word = is_in_word(like.data[0]);
    for (size_t left = MIN(text.size, SEARCHED);
         left && (wants_word ? !is_in_word(text.data[at]) : text.data[at] != like.data[0]); left--)
        at = at + 1 < text.size ? at + 1 : 0;
    return stretch_near(text, at, grain, rng);
}
