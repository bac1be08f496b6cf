/* The pass that simplifies bytes, strings, words and tokens. It deletes ever smaller ranges, as
 * delta debugging does, then fills ranges with the simplest character, and last lowers each byte by
 * bisection. A token's language may offer simplifications of its own. */
#include "shrink/shrinker.h"

static struct view text_at(const struct shrinker *s, size_t index)
{
    if (index >= s->best.count || s->is_over || choice_form(s->best.items[index].kind) != FORM_TEXT)
        return (struct view){"", 0};
    return choices_text(&s->best, index);
}

/* Moves an offset on to the start of a character. */
static size_t next_boundary(const struct shrinker *s, size_t index, size_t offset)
{
    struct view text = text_at(s, index);
    while (s->best.items[index].kind != CHOICE_BYTES && offset < text.size &&
           ((uint8_t)text.data[offset] & 0xc0) == 0x80)
        offset++;
    return MIN(offset, text.size);
}

static char *draft_text(struct shrinker *s, size_t index)
{
    return s->draft_bytes.data + s->draft[index].value;
}

static bool try_cutting(struct shrinker *s, size_t index, struct range range)
{
    size_t size = text_at(s, index).size;
    if (size - (range.to - range.from) < s->bounds[index].lo)
        return false;
    shrinker_draft(s);
    memmove(draft_text(s, index) + range.from, draft_text(s, index) + range.to, size - range.to);
    s->draft[index].size -= (uint32_t)(range.to - range.from);
    return shrinker_try(s, 0);
}

static bool try_filling(struct shrinker *s, size_t index, struct range range, uint64_t byte)
{
    shrinker_draft(s);
    memset(draft_text(s, index) + range.from, (int)byte, range.to - range.from);
    return shrinker_try(s, 0);
}

static bool try_simplest_bytes(struct shrinker *s, size_t index, struct range range)
{
    return try_filling(s, index, range, s->bounds[index].simplest);
}

/* Tries an edit on the whole text, then on its halves, and so on down to single characters. */
static void by_halves(struct shrinker *s, size_t index,
                      bool (*edit)(struct shrinker *, size_t, struct range))
{
    for (size_t size = text_at(s, index).size; size; size = size > 1 ? (size + 1) / 2 : 0) {
        for (size_t from = 0, before; from < (before = text_at(s, index).size);) {
            size_t to = next_boundary(s, index, from + size);
            edit(s, index, (struct range){from, to});
            from = text_at(s, index).size < before ? from : to;
        }
    }
}

static void lower_bytes(struct shrinker *s, size_t index)
{
    for (size_t at = 0; at < text_at(s, index).size; at++) {
        struct range one = {at, at + 1};
        unsigned high = (uint8_t)text_at(s, index).data[at];
        if (high < 2 || !try_filling(s, index, one, --high))
            continue;
        for (unsigned too_low = 0; too_low + 1 < high && at < text_at(s, index).size;) {
            unsigned middle = (too_low + high) / 2;
            *(try_filling(s, index, one, middle) ? &high : &too_low) = middle;
        }
    }
}

/* Replay answers with the simplest word or token when a choice does not fit its draw, so this puts
 * in one of the wrong kind. */
static void try_simplest(struct shrinker *s, size_t index)
{
    shrinker_draft(s);
    s->draft[index] = (struct choice){.kind = CHOICE_VERSION};
    shrinker_try(s, 0);
}

void pass_simplify_texts(struct shrinker *s)
{
    EACH_CHOICE(s, index)
    {
        enum choice_kind kind = s->best.items[index].kind;
        if (kind == CHOICE_WORD || kind == CHOICE_TOKEN || kind == CHOICE_VERBATIM)
            try_simplest(s, index);
        if (kind == CHOICE_BYTES || kind == CHOICE_STRING || kind == CHOICE_TOKEN)
            by_halves(s, index, try_cutting);
        if (text_at(s, index).size && s->bounds[index].has_simplifications)
            shrinker_try_simplifications(s, index);
        if (kind == CHOICE_BYTES || kind == CHOICE_STRING)
            by_halves(s, index, try_simplest_bytes);
        if (kind == CHOICE_BYTES)
            lower_bytes(s, index);
    }
}
