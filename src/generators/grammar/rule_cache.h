/* Remembers what came of the rules that were replayed unchanged from a parent case. The parent's
 * other children can then copy such a rule's choices and text, with no expanding or lexing. Newer
 * entries and texts overwrite older ones. */
#ifndef BEDIV_GENERATORS_GRAMMAR_RULE_CACHE_H
#define BEDIV_GENERATORS_GRAMMAR_RULE_CACHE_H

#include "generators/grammar/odds.h"

#include <string.h>

enum { RULE_CACHE_ENTRIES = 1 << 10, RULE_CACHE_TEXT = 1 << 18, LONGEST_CACHED_TEXT = 1 << 14 };

/* What the generator carries from one token to the next. */
struct boundary {
    uint64_t progress;
    uint32_t open_match; /* a state of the lexer, or 0 */
    uint32_t indentation;
    uint8_t mode;
    bool is_after_word, is_in_line;
    bool is_whole; /* there is no more to it, such as a second match or a stack of modes */
};

struct expansion {
    uint64_t span_id; /* as a span_copier gives it */
    uint32_t lexer_resets;
    struct boundary before, after;
    struct price paid;
    int64_t refunds; /* the most that `paid` may have been above its final value */
    uint64_t text_at;
    size_t text_size;
};

struct rule_cache {
    struct expansion entries[RULE_CACHE_ENTRIES];
    uint64_t text_end; /* it only grows, so it tells which texts have been overwritten */
    char text[RULE_CACHE_TEXT + LONGEST_CACHED_TEXT];
};

static inline bool boundaries_match(const struct boundary *one, const struct boundary *other)
{
    return one->progress == other->progress && one->open_match == other->open_match &&
           one->indentation == other->indentation && one->mode == other->mode &&
           one->is_after_word == other->is_after_word && one->is_in_line == other->is_in_line;
}

/* Returns an expansion that has the key's span_id, lexer_resets and `before`, or NULL. */
static inline const struct expansion *rule_cache_find(const struct rule_cache *cache,
                                                      const struct expansion *key)
{
    const struct expansion *entry = &cache->entries[key->span_id % RULE_CACHE_ENTRIES];
    return entry->span_id == key->span_id && entry->lexer_resets == key->lexer_resets &&
                   key->before.is_whole && boundaries_match(&entry->before, &key->before) &&
                   cache->text_end - entry->text_at <= RULE_CACHE_TEXT
               ? entry
               : NULL;
}

static inline struct view rule_cache_text(const struct rule_cache *cache,
                                          const struct expansion *entry)
{
    return (struct view){cache->text + entry->text_at % RULE_CACHE_TEXT, entry->text_size};
}

static inline void rule_cache_add(struct rule_cache *cache, struct expansion entry,
                                  struct view text)
{
    if (!entry.before.is_whole || !entry.after.is_whole || text.size > LONGEST_CACHED_TEXT)
        return;
    entry.text_at = cache->text_end;
    entry.text_size = text.size;
    cache->entries[entry.span_id % RULE_CACHE_ENTRIES] = entry;
    memcpy(cache->text + entry.text_at % RULE_CACHE_TEXT, text.data, text.size);
    cache->text_end += text.size;
}

#endif
