#include "generators/regex/run.h"

#include "base/utf8.h"
#include "case/stream.h"

size_t run_draw_count(struct counts counts, size_t most_extra, struct rng *rng)
{
    size_t spread = counts.max - counts.min;
    size_t extra = 0;
    while (extra < MIN(spread, most_extra) &&
           rng_next(rng) >> 32 < stream_odds_of_more(extra, spread))
        extra++;
    return counts.min + extra;
}

static void put_character(struct text *out, uint32_t character)
{
    char bytes[4];
    text_append(out, bytes, utf8_encode(bytes, character));
}

/* The oddness is drawn for the whole run, so that even a long one can be all plain. */
void run_write(const struct run *run, size_t length, struct rng *rng, struct text *out)
{
    static const unsigned oddnesses[] = {0, 0, 1, 2, 2, 4, 4, 12};
    unsigned oddness = rng ? oddnesses[rng_below(rng, LENGTH(oddnesses))] : 0;
    for (size_t i = 0; i < length; i++)
        put_character(out, rng ? code_set_draw(&run->set, rng, oddness) : run->set.simplest);
}

/* ---- Stepping through well-formed UTF-8 ---- */

static bool continues(char byte)
{
    return ((uint8_t)byte & 0xc0) == 0x80;
}

static size_t length_of(struct view text)
{
    size_t length = 0;
    for (size_t i = 0; i < text.size; i++)
        length += !continues(text.data[i]);
    return length;
}

/* The first `count` characters of a stretch, or all of it. */
static struct stretch start_of(const struct editor *editor, struct stretch stretch, size_t count)
{
    size_t to = stretch.from;
    while (to < stretch.to && (continues(editor->text.data[to]) || count--))
        to++;
    return (struct stretch){stretch.from, to};
}

static uint32_t character_at(const struct editor *editor, size_t offset)
{
    uint32_t character = 0;
    utf8_decode(editor->text.data + offset, editor->text.size - offset, &character);
    return character;
}

/* ---- Mutating ---- */

enum mutation { REPLACE, STEP, INSERT, DELETE, DUPLICATE, MUTATION_COUNT };

/* Mostly a few, and otherwise any number up to `most`. */
static size_t draw_amount(struct rng *rng, size_t most)
{
    size_t amount = rng_below(rng, 4) ? rng_geometric(rng, 1) : 1 + rng_below(rng, (uint32_t)most);
    return MIN(amount, most);
}

void run_mutate(const struct run *run, struct editor *editor, struct stretch stretch,
                struct rng *rng)
{
    size_t length = length_of(editor_view(editor, stretch));
    size_t room = run->length.max - length;
    enum mutation mutation = length ? rng_below(rng, MUTATION_COUNT) : INSERT;
    size_t at = rng_below(rng, (uint32_t)length + (mutation == INSERT && room));
    struct stretch rest = {start_of(editor, stretch, at).to, stretch.to};
    size_t replaced = 0;
    if (mutation == INSERT && room) {
        run_write(run, draw_amount(rng, MIN(room, length + 1)), rng, &editor->piece);
    } else if (mutation == DUPLICATE && room) {
        size_t amount = draw_amount(rng, MIN(room, length - at));
        struct view copied = editor_view(editor, start_of(editor, rest, amount));
        text_append(&editor->piece, copied.data, copied.size);
    } else if (mutation == DELETE && length > run->length.min) {
        replaced = draw_amount(rng, length - run->length.min);
    } else if (length) {
        uint32_t near = character_at(editor, rest.from) + (rng_below(rng, 2) ? 1 : UINT32_MAX);
        bool steps = mutation == STEP && near <= LAST_CHARACTER && code_set_has(&run->set, near);
        put_character(&editor->piece,
                      steps ? near : code_set_draw(&run->set, rng, CODE_SET_ALWAYS / 4));
        replaced = 1;
    }
    editor_replace(editor, start_of(editor, rest, replaced));
}

/* ---- Simplifying ---- */

/* Offers the simplest character for all of the run, then for each half, and so on. */
static bool offer_fills(const struct run *run, struct editor *editor, struct stretch stretch)
{
    size_t length = length_of(editor_view(editor, stretch));
    for (size_t count = length; count; count = count > 1 ? (count + 1) / 2 : 0) {
        struct stretch rest = stretch;
        for (size_t done = 0; done < length; done += count) {
            struct stretch filled = start_of(editor, rest, count);
            run_write(run, MIN(count, length - done), NULL, &editor->piece);
            if (editor_offer(editor, filled))
                return true;
            rest.from = filled.to;
        }
    }
    return false;
}

static bool offer_character(const struct run *run, struct editor *editor, struct stretch one,
                            uint32_t character)
{
    if (character == run->set.simplest || character > LAST_CHARACTER ||
        !code_set_has(&run->set, character))
        return false;
    put_character(&editor->piece, character);
    return editor_offer(editor, one);
}

/* All of ASCII is tried in its order. Beyond it there are too many, so the steps down are halved,
 * which ends at a threshold if it is repeated. */
static bool offer_lower(const struct run *run, struct editor *editor, struct stretch one)
{
    static const uint32_t first_of_length[] = {0x80, 0x800, 0x10000};
    uint32_t old = character_at(editor, one.from);
    for (size_t i = 0; i < ASCII_COUNT && (uint8_t)language_ascii_order[i] != old; i++)
        if (offer_character(run, editor, one, (uint8_t)language_ascii_order[i]))
            return true;
    for (size_t i = 0; old > LAST_ASCII && i < LENGTH(first_of_length); i++)
        if (offer_character(run, editor, one, charset_next(&run->set.members, first_of_length[i])))
            return true;
    for (uint32_t step = old > LAST_ASCII ? (old - LAST_ASCII) / 2 : 0; step; step /= 2)
        if (offer_character(run, editor, one, charset_next(&run->set.members, old - step)))
            return true;
    return false;
}

/* Offers to swap the first two characters of the stretch. */
static bool offer_swap(struct editor *editor, struct stretch stretch)
{
    struct stretch both = start_of(editor, stretch, 2);
    struct view first = editor_view(editor, start_of(editor, stretch, 1));
    struct view second = view_skip(editor_view(editor, both), first.size);
    text_append(&editor->piece, second.data, second.size);
    text_append(&editor->piece, first.data, first.size);
    return editor_offer(editor, both);
}

bool run_simplify(const struct run *run, struct editor *editor, struct stretch stretch)
{
    if (offer_fills(run, editor, stretch))
        return true;
    while (stretch.from < stretch.to) {
        struct stretch one = start_of(editor, stretch, 1);
        if (offer_lower(run, editor, one) || offer_swap(editor, stretch))
            return true;
        stretch.from = one.to;
    }
    return false;
}
