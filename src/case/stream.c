#include "case/stream.h"

#include "base/hash.h"
#include "case/dictionary.h"

#include <float.h>
#include <math.h>

enum {
    MAX_BYTES_PER_CHOICE = 9, /* a mode and a 64-bit number */
    CHARACTER_WIDTH = 2,      /* bytes for each character of a string */
};

/* A wide number takes a mode byte and then its raw bits. The mode's low three bits choose among
 * these, and its other five are a parameter. ANYWHERE reaches every value, so encoding uses it. */
enum mode { ANYWHERE, UNIFORM, SMALL, ANY_SCALE, BOUNDARY };
static const enum mode integer_modes[8] = {ANYWHERE, ANYWHERE,  SMALL,    SMALL,
                                           SMALL,    ANY_SCALE, BOUNDARY, BOUNDARY};
static const enum mode double_modes[8] = {ANYWHERE, UNIFORM, UNIFORM,   UNIFORM,
                                          UNIFORM,  SMALL,   ANY_SCALE, BOUNDARY};

struct stream stream_create(struct shared *shared, size_t max_choices, struct rng *rng)
{
    size_t room = (max_choices + 1) * MAX_BYTES_PER_CHOICE + 2 * (size_t)STREAM_GROWTH;
    return (struct stream){.bytes = private_alloc(shared, room), .rng = rng};
}

static void grow(struct stream *stream, size_t size)
{
    struct rng rng = *stream->rng;
    for (; stream->size < size; stream->size += STREAM_GROWTH) {
        for (size_t at = 0; at < STREAM_GROWTH; at += sizeof(uint64_t)) {
            uint64_t word = htole64(rng_next(&rng));
            memcpy(stream->bytes + stream->size + at, &word, sizeof word);
        }
    }
    *stream->rng = rng;
}

static inline const uint8_t *take_bytes(struct stream *stream, size_t size)
{
    if (UNLIKELY(stream->position + size > stream->size))
        grow(stream, stream->position + size);
    stream->position += size;
    return stream->bytes + stream->position - size;
}

static inline uint64_t take(struct stream *stream, size_t width)
{
    uint64_t number = 0;
    memcpy(&number, take_bytes(stream, width), width);
    return le64toh(number);
}

/* Uniform from 0 to `most`. */
static inline uint64_t take_upto(struct stream *stream, uint64_t most)
{
    if (LIKELY(most < UINT32_MAX))
        return (uint32_t)take(stream, 4) % (uint32_t)(most + 1);
    uint64_t raw = take(stream, 8);
    return most == UINT64_MAX ? raw : raw % (most + 1);
}

static void put(struct stream *stream, uint64_t number, size_t width)
{
    number = htole64(number);
    memcpy(stream->bytes + stream->position, &number, width);
    stream->size = stream->position += width;
}

static void put_upto(struct stream *stream, uint64_t number, uint64_t most)
{
    put(stream, number, most < UINT32_MAX ? 4 : 8);
}

/* ---- Counts and lengths ---- */

/* Over a wide spread, a count is k or more with probability
 *     TYPICAL / (TYPICAL + k) * (1 - k / (2 * spread)).
 * About half of the counts are below TYPICAL, each doubling is about half as likely as the one
 * before, and the maximum itself comes up about twice in `spread` draws. */
#define TYPICAL 4.0

static double tail_of_count(double k, double spread)
{
    return TYPICAL / (TYPICAL + k) * (1 - k / (2 * spread));
}

uint32_t stream_odds_of_more_wide(uint64_t extra, uint64_t spread)
{
    double k = (double)extra;
    double horizon = 2 * (double)spread;
    return (uint32_t)(UINT32_MAX * ((TYPICAL + k) * (horizon - k - 1)) /
                      ((TYPICAL + k + 1) * (horizon - k)));
}

static uint64_t take_length(struct stream *stream, const struct domain *domain)
{
    uint64_t spread = domain->hi - domain->lo;
    if (spread <= UNIFORM_COUNT_SPREAD)
        return domain->lo + take_upto(stream, spread);
    /* Solves tail_of_count(k) = tail for k. A tail of at least 2^-53 keeps k below 2^56. */
    double tail = 1 - (double)(take(stream, 8) >> 11) * 0x1p-53;
    uint64_t extra = (uint64_t)(TYPICAL * (1 - tail) / (tail + TYPICAL / (2 * (double)spread)));
    return domain->lo + MIN(extra, spread);
}

static void put_length(struct stream *stream, const struct domain *domain, uint64_t length)
{
    uint64_t spread = domain->hi - domain->lo;
    if (spread <= UNIFORM_COUNT_SPREAD) {
        put_upto(stream, length - domain->lo, spread);
        return;
    }
    double tail = tail_of_count((double)(length - domain->lo) + 0.5, (double)spread);
    put(stream, (uint64_t)((1 - tail) * 0x1p53) << 11, 8);
}

/* ---- Integers ---- */

/* It picks from arrays where a jump would be mispredicted. */
static uint64_t take_wide_integer(struct stream *stream, const struct domain *domain)
{
    uint64_t spread = domain->hi - domain->lo;
    unsigned byte = (unsigned)take(stream, 1);
    enum mode mode = integer_modes[byte & 7];
    unsigned parameter = byte >> 3;
    uint64_t offset = take_upto(stream, spread);
    /* The offset is uniform, so it also serves as the random bits of the other modes. */
    uint64_t bits = rng_mix(offset);
    unsigned width = 64 - (unsigned)__builtin_clzll(spread);
    const unsigned scales[] = {parameter * width / 32, parameter % 8};
    uint64_t distance = bits >> (63 - scales[mode == SMALL]);
    if (mode == BOUNDARY) {
        const uint64_t bounds[] = {domain->lo, domain->hi, domain->lo + 1, domain->hi - 1};
        if (parameter < 16)
            return bounds[parameter % 4];
        distance = (UINT64_C(1) << (bits >> 8) % width) + parameter % 3 - 1;
    }
    uint64_t simplest = domain_simplest(domain);
    unsigned fits_below = distance <= simplest - domain->lo;
    unsigned fits_above = distance <= domain->hi - simplest;
    const uint64_t below = simplest - distance;
    const uint64_t above = simplest + distance;
    const uint64_t either[] = {above, below};
    const uint64_t by_fit[] = {domain->lo + offset, below, above, either[bits & 1]};
    return by_fit[(size_t)(fits_below + 2 * fits_above) * (mode != ANYWHERE)];
}

static void put_weighted(struct stream *stream, const struct domain *domain, uint64_t index)
{
    uint64_t ticket = 0;
    for (size_t i = 0; i < index; i++)
        ticket += domain->weights[i];
    put_upto(stream, ticket, domain->total - 1);
}

/* In half of the cases none fails. The first few allocations are as likely as the next many. */
static uint64_t take_allocation(struct stream *stream, const struct domain *domain)
{
    enum { SCALES = 12 };
    unsigned mode = (unsigned)take(stream, 1);
    uint64_t bits = take(stream, 4);
    uint64_t ordinal = 1 + bits % (UINT64_C(1) << (bits >> 16) % SCALES);
    uint64_t answer = !mode      ? (uint64_t)(int64_t)(int32_t)bits
                      : mode % 2 ? 0
                      : mode % 8 ? ordinal
                                 : 0 - ordinal;
    return domain->odds && domain_has_value(domain, answer) ? answer : 0;
}

/* ---- Doubles ---- */

static double boundary_double(const struct domain *domain, uint64_t bits)
{
    static const double boundaries[] = {0,      1,      0.5,    DBL_EPSILON, DBL_MIN,  DBL_TRUE_MIN,
                                        0x1p31, 0x1p53, 0x1p63, DBL_MAX,     INFINITY, NAN};
    double lo = double_from_bits(domain->lo);
    double hi = double_from_bits(domain->hi);
    if (bits & 2)
        return (bits & 1 ? -1 : 1) * boundaries[(bits >> 2) % LENGTH(boundaries)];
    double end = bits & 1 ? hi : lo;
    return bits & 12 ? end : nextafter(end, bits & 1 ? lo : hi);
}

/* The result may be outside the domain. */
static double shaped_double(const struct domain *domain, uint64_t mode, uint64_t bits)
{
    double lo = double_from_bits(domain->lo);
    double hi = double_from_bits(domain->hi);
    double unit = (double)(bits >> 11) * 0x1p-53;
    double sign = hi <= 0 || (lo < 0 && bits & 1) ? -1 : 1;
    int parameter = (int)(mode >> 3);
    enum mode shape = double_modes[mode & 7];
    if (shape == BOUNDARY)
        return boundary_double(domain, bits);
    if (shape == UNIFORM && isfinite(hi - lo))
        return lo + unit * (hi - lo);
    double simplest = double_from_bits(domain_simplest(domain));
    if (shape == SMALL)
        return simplest + sign * (double)(bits >> (63 - parameter % 8)) / (1 << parameter / 8);
    return simplest + sign * ldexp(unit, 2 * parameter - 20);
}

static uint64_t rank_spread(const struct domain *domain)
{
    if (domain->kind == CHOICE_ANY_DOUBLE)
        return UINT64_MAX;
    return domain_rank(domain, domain->hi) - domain_rank(domain, domain->lo);
}

static uint64_t take_double(struct stream *stream, const struct domain *domain)
{
    uint64_t mode = take(stream, 1);
    uint64_t offset = take_upto(stream, rank_spread(domain));
    if (double_modes[mode & 7] != ANYWHERE) {
        uint64_t shaped = double_bits(shaped_double(domain, mode, rng_mix(offset)));
        if (domain_has_value(domain, shaped))
            return shaped;
        shaped = double_bits(shaped_double(domain, UNIFORM, rng_mix(offset)));
        if (domain_has_value(domain, shaped))
            return shaped;
    }
    return domain_unrank(domain, domain_rank(domain, domain->lo) + offset);
}

/* ---- Text ---- */

static uint64_t take_raw_bytes(struct stream *stream, const struct domain *domain)
{
    uint64_t size = take_length(stream, domain);
    if (size <= domain->room_size)
        memcpy(domain->room, take_bytes(stream, size), size);
    return size;
}

static size_t character_width(const struct alphabet *alphabet)
{
    return alphabet->count <= 4096 ? CHARACTER_WIDTH : 2 * CHARACTER_WIDTH;
}

static uint64_t take_string(struct stream *stream, const struct domain *domain)
{
    const struct alphabet *alphabet = domain->alphabet;
    uint64_t length = take_length(stream, domain);
    if (length > domain->room_size)
        return length;
    size_t size = 0;
    for (uint64_t i = 0; i < length; i++) {
        uint32_t raw = (uint32_t)(character_width(alphabet) == CHARACTER_WIDTH
                                      ? take(stream, CHARACTER_WIDTH)
                                      : take(stream, 2 * (size_t)CHARACTER_WIDTH));
        struct view character = alphabet_character(alphabet, raw % (uint32_t)alphabet->count);
        if (size + character.size > domain->room_size)
            return size + character.size;
        for (size_t at = 0; at < character.size; at++)
            domain->room[size++] = character.data[at];
    }
    return size;
}

static void put_string(struct stream *stream, const struct domain *domain, struct view text)
{
    uint64_t length = 0;
    for (struct view rest = text; rest.size; length++)
        alphabet_take(domain->alphabet, &rest);
    put_length(stream, domain, length);
    while (text.size)
        put(stream, alphabet_take(domain->alphabet, &text), character_width(domain->alphabet));
}

/* ---- Values that no random bytes give ---- */

/* Such a value follows four bytes that mark it. A mutation that spoils the mark has the draw take
 * its usual bytes again. */
static uint32_t mark_of(enum choice_kind kind)
{
    return (uint32_t)rng_mix(kind);
}

static bool takes_mark(struct stream *stream, enum choice_kind kind)
{
    uint32_t mark = htole32(mark_of(kind));
    bool is_next = stream->size - stream->position >= sizeof mark &&
                   memcmp(stream->bytes + stream->position, &mark, sizeof mark) == 0;
    stream->position += is_next * sizeof mark;
    return is_next;
}

/* The mark of a text that must not be edited is its hash. */
static uint32_t mark_of_text(enum choice_kind kind, struct view text)
{
    return kind == CHOICE_VERBATIM ? (uint32_t)hash_bytes(text.data, text.size, kind)
                                   : mark_of(kind);
}

static void put_bytes(struct stream *stream, struct view bytes)
{
    for (size_t i = 0; i < bytes.size; i++)
        put(stream, (uint8_t)bytes.data[i], 1);
}

static void put_given_text(struct stream *stream, enum choice_kind kind, struct view text)
{
    put(stream, (uint64_t)mark_of_text(kind, text) << 32 | text.size, sizeof(uint64_t));
    put_bytes(stream, text);
}

static bool takes_given_text(struct stream *stream, const struct domain *domain, struct view *text)
{
    uint64_t word = 0;
    size_t left = stream->size - stream->position;
    if (left < sizeof word)
        return false;
    memcpy(&word, stream->bytes + stream->position, sizeof word);
    word = le64toh(word);
    *text =
        (struct view){(const char *)stream->bytes + stream->position + sizeof word, (uint32_t)word};
    if (text->size > MIN(left - sizeof word, domain->room_size) ||
        word >> 32 != mark_of_text(domain->kind, *text) || !domain_has_text(domain, *text))
        return false;
    stream->position += sizeof word + text->size;
    return true;
}

/* A language's text otherwise takes one 64-bit word, which seeds the language's `make`. */
static uint64_t take_word_or_token(struct stream *stream, const struct domain *domain)
{
    struct view text;
    if (takes_given_text(stream, domain, &text))
        return domain_put_text(domain, text);
    if (domain->kind == CHOICE_WORD)
        text = domain->words->words[take_upto(stream, domain->words->count - 1)];
    else
        text = domain->language->make(domain->language, &(struct rng){take(stream, 8)});
    return domain_put_text(domain, text);
}

static void put_text(struct stream *stream, const struct domain *domain, struct view text)
{
    size_t word = domain->kind == CHOICE_WORD ? dictionary_find(domain->words, text) : 0;
    if (domain->kind == CHOICE_WORD && view_equals(domain->words->words[word], text)) {
        put_upto(stream, word, domain->words->count - 1);
    } else if (domain->kind == CHOICE_STRING) {
        put_string(stream, domain, text);
    } else if (domain->kind == CHOICE_BYTES) {
        put_length(stream, domain, text.size);
        put_bytes(stream, text);
    } else {
        put_given_text(stream, domain->kind, text);
    }
}

static uint64_t take_version(struct stream *stream, const struct domain *domain)
{
    if (!takes_mark(stream, CHOICE_VERSION))
        return domain->fresh;
    uint64_t version = (domain->lo & ~(uint64_t)VERSION_NUMBER_MAX) | take(stream, 1);
    return domain_has_value(domain, version) ? version : domain->fresh;
}

static uint64_t take_feed(struct stream *stream, const struct domain *domain)
{
    if (takes_mark(stream, CHOICE_FEED))
        return FEED_BYTES;
    return take(stream, 4) > UINT32_MAX - domain->odds ? FEED_DAMAGED : FEED_GENERATED;
}

/* ---- All kinds ---- */

uint64_t stream_decode(struct stream *stream, const struct domain *domain)
{
    if (stream_is_plain(domain->kind, domain->hi - domain->lo)) {
        grow(stream, stream->position + PLAIN_BYTES);
        return stream_decode_plain(stream, domain->kind, domain->lo, domain->hi, domain->odds);
    }
    switch (domain->kind) {
    case CHOICE_CHOOSE:
    case CHOICE_PICK:
        return take_upto(stream, domain->hi);
    case CHOICE_WEIGHTED:
        return stream_weighted_index(take_upto(stream, domain->total - 1), domain->weights,
                                     domain->hi + 1);
    case CHOICE_INT:
    case CHOICE_UINT:
        return take_wide_integer(stream, domain);
    case CHOICE_BYTES:
        return take_raw_bytes(stream, domain);
    case CHOICE_STRING:
        return take_string(stream, domain);
    case CHOICE_WORD:
    case CHOICE_GENERATOR:
    case CHOICE_TOKEN:
    case CHOICE_VERBATIM:
        return take_word_or_token(stream, domain);
    case CHOICE_VERSION:
        return take_version(stream, domain);
    case CHOICE_FEED:
        return take_feed(stream, domain);
    case CHOICE_ALLOCATION:
        return take_allocation(stream, domain);
    default:
        return take_double(stream, domain);
    }
}

static void encode(struct stream *stream, const struct domain *domain, uint64_t answer)
{
    uint64_t spread = domain->hi - domain->lo;
    switch (domain->kind) {
    case CHOICE_MAYBE:
        put(stream, answer, 1);
        break;
    case CHOICE_CHANCE:
    case CHOICE_REPEAT:
        put(stream, answer ? UINT32_MAX : 0, spread ? 4 : 0);
        break;
    case CHOICE_CHOOSE:
    case CHOICE_PICK:
        put_upto(stream, answer, spread);
        break;
    case CHOICE_WEIGHTED:
        put_weighted(stream, domain, answer);
        break;
    case CHOICE_INT:
    case CHOICE_UINT:
        put(stream, ANYWHERE, spread > UNIFORM_INTEGER_SPREAD);
        put_upto(stream, answer - domain->lo, spread);
        break;
    case CHOICE_DOUBLE:
    case CHOICE_ANY_DOUBLE:
        put(stream, ANYWHERE, 1);
        put_upto(stream, domain_rank(domain, answer) - domain_rank(domain, domain->lo),
                 rank_spread(domain));
        break;
    case CHOICE_ALLOCATION:
        put(stream, 0, 1);
        put(stream, answer, 4);
        break;
    case CHOICE_VERSION:
        if (answer != domain->fresh)
            put(stream, (answer & VERSION_NUMBER_MAX) << 32 | mark_of(CHOICE_VERSION), 5);
        break;
    case CHOICE_FEED:
        put(stream, answer == FEED_BYTES ? mark_of(CHOICE_FEED) : answer * UINT32_MAX, 4);
        break;
    default:
        if (answer <= domain->room_size)
            put_text(stream, domain, (struct view){domain->room, answer});
    }
}

uint64_t stream_copy(struct stream *stream, struct source *from, const struct domain *domain)
{
    uint64_t answer = source_ask(from, domain);
    encode(stream, domain, answer);
    return answer;
}
