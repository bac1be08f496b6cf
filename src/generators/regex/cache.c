/* bd_regex, and the patterns that this process has compiled. They are found by their text, as one
 * address may hold many in turn. When the cache is full it is emptied, which only a generator that
 * keeps making up patterns will see. */
#include "base/hash.h"
#include "case/draw.h"
#include "generators/regex/regex.h"

enum { SLOT_COUNT = 4096, MOST_PATTERNS = SLOT_COUNT / 2, MOST_BYTES = 32 << 20 };

struct entry {
    char *pattern;
    struct regex *regex;
};

static struct {
    struct entry *slots; /* open addressing */
    size_t count, size;
} cache;

static struct entry *slot_for(const char *pattern)
{
    if (UNLIKELY(!cache.slots))
        cache.slots = memory_zeroed(SLOT_COUNT, sizeof *cache.slots);
    size_t index = hash_string(pattern, 0) % SLOT_COUNT;
    while (cache.slots[index].pattern && strcmp(cache.slots[index].pattern, pattern) != 0)
        index = (index + 1) % SLOT_COUNT;
    return &cache.slots[index];
}

static void empty(void)
{
    for (struct entry *entry = cache.slots; entry < cache.slots + SLOT_COUNT; entry++) {
        free(entry->pattern);
        regex_free(entry->regex);
        *entry = (struct entry){0};
    }
    cache.count = cache.size = 0;
}

__attribute__((noinline)) static struct regex *add(bd_case *c, uintptr_t caller,
                                                   const char *pattern)
{
    struct error error;
    struct view text = view_of(pattern);
    struct regex *regex = regex_compile(pattern, &error);
    if (!regex)
        case_misuse(c, caller, "bd_regex: in \"%.*s%s\", %s", VIEW_BRIEFLY(text),
                    text.size > 60 ? "..." : "", error.message);
    if (cache.count == MOST_PATTERNS || cache.size + regex->size + text.size > MOST_BYTES)
        empty();
    *slot_for(pattern) = (struct entry){memory_copy(text.data, text.size), regex};
    cache.count++;
    cache.size += regex->size + text.size;
    return regex;
}

bd_slice bd_regex(bd_case *c, const char *pattern)
{
    MSAN_IN_ENGINE;
    if (!pattern)
        case_misuse(c, CALLER, "bd_regex: the pattern is NULL");
    struct regex *regex = slot_for(pattern)->regex;
    if (!regex)
        regex = add(c, CALLER, pattern);
    struct counts length = regex->tree->length;
    return draw_language_text(c, CALLER, &regex->language, length.min,
                              MIN(length.max, CHOICE_LIMIT));
}
