#include "generators/damage.h"

#include "generators/emit.h"

enum { VERSION = 1, MAX_EDITS = 4, KEYS = 1 << 20, OCCURRENCES = 4096, MAX_LENGTH = 16 };
enum edit_kind { DELETE, TRUNCATE, INSERT, REPLACE, INSERT_WORD, DUPLICATE };

static uint64_t rank_of_gap(bd_slice text, size_t at, uint64_t key)
{
    uint64_t before = at ? (uint8_t)text.data[at - 1] + 1U : 0;
    uint64_t after = at < text.size ? (uint8_t)text.data[at] + 1U : 0;
    return rng_mix(key << 32 | before << 16 | after);
}

/* A drawn offset would point somewhere else as soon as the text before it was mutated or shrunk. So
 * the draw is a key, which ranks the pairs of adjacent bytes by a hash. The edit goes between the
 * bytes of the lowest pair, and a second draw says at which of its occurrences. That place mostly
 * survives changes elsewhere. */
static size_t draw_offset(bd_case *c, bd_slice text)
{
    uint64_t key = bd_impl_pick(c, KEYS);
    uint64_t least = rank_of_gap(text, 0, key);
    size_t count = 1;
    for (size_t at = 1; at <= text.size; at++) {
        uint64_t rank = rank_of_gap(text, at, key);
        count = rank < least ? 1 : count + (rank == least);
        least = MIN(least, rank);
    }
    size_t skipped = (size_t)bd_int(c, 0, OCCURRENCES) % count;
    size_t at = 0;
    while (rank_of_gap(text, at, key) != least || skipped--)
        at++;
    return at;
}

static size_t draw_length(bd_case *c, size_t most)
{
    size_t size = bd_maybe(c) ? (size_t)bd_int(c, 2, MAX_LENGTH) : 1;
    return MIN(size, most);
}

static bd_slice edit(bd_case *c, bd_slice text)
{
    size_t at = draw_offset(c, text);
    size_t rest = text.size - at;
    bd_buf *out = bd_buf_new(c);
    bd_write(out, text.data, at);
    switch (WEIGHTED(c, [DELETE] = 4, 1, 3, 3, 2, 2)) {
    case DELETE:
        rest -= draw_length(c, rest);
        break;
    case TRUNCATE:
        rest = 0;
        break;
    case INSERT:
        emit_slice(out, bd_bytes(c, 1, 4));
        break;
    case REPLACE:
        emit_slice(out, bd_bytes(c, 1, 1));
        rest -= rest > 0;
        break;
    case INSERT_WORD:
        emit_slice(out, bd_word(c));
        break;
    default:
        bd_write(out, text.data + at, draw_length(c, rest));
    }
    bd_write(out, text.data + text.size - rest, rest);
    return bd_buf_slice(out);
}

bd_slice damage_draw(bd_case *c, bd_slice text)
{
    BD_SPAN(c);
    draw_version(c, "damage", VERSION, VERSION);
    BD_REPEAT(c, 1, MAX_EDITS)
        text = edit(c, text);
    return emit_copy(c, text);
}
