#include "strategy/hill/havoc.h"

#include <inttypes.h>
#include <stdlib.h>

EXPORTED __attribute__((weak)) size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most);

enum {
    LONGEST_PIECE = 2048,
    LONGEST_RUN_BITS = 8,
    NEARNESS_BITS = 3,
    LONGEST_STEP = 16,
    DIGITS_SEARCHED = 256,
    TRIES = 8,
};

/* The bytes that are being edited. */
struct sheet {
    struct havoc *havoc;
    struct rng *rng;
    char *data;
    size_t size, most;
};

static struct havoc *current; /* for a custom mutator that calls back */

static struct view all_of(const struct sheet *self)
{
    return (struct view){self->data, self->size};
}

static struct view part_of(struct view text, struct stretch stretch)
{
    return (struct view){text.data + stretch.at, stretch.size};
}

/* From 0 to the size. */
static size_t pick_place(const struct sheet *self)
{
    if (!self->havoc->is_local)
        return rng_below(self->rng, (uint32_t)self->size + 1);
    size_t distance = rng_geometric(self->rng, NEARNESS_BITS) - 1;
    size_t focus = MIN(self->havoc->focus, self->size);
    return rng_below(self->rng, 4) ? MIN(focus + distance, self->size)
                                   : focus - MIN(distance, focus);
}

static struct stretch pick_stretch(const struct sheet *self)
{
    return stretch_near(all_of(self), pick_place(self), self->havoc->grain, self->rng);
}

/* `bytes` lies outside the sheet. What has no room takes the place of the bytes that follow. */
static bool replace(struct sheet *self, struct stretch old, struct view bytes)
{
    bytes.size = MIN(bytes.size, self->most - old.at);
    old.size = MIN(old.size, self->size - old.at);
    if (self->size - old.size + bytes.size > self->most)
        old.size = self->size + bytes.size - self->most;
    if (!old.size && !bytes.size)
        return false;
    char *start = self->data + old.at;
    memmove(start + bytes.size, start + old.size, self->size - old.at - old.size);
    memcpy(start, bytes.data, bytes.size);
    self->size += bytes.size - old.size;
    self->havoc->focus = (uint32_t)old.at;
    return true;
}

/* Before the stretch, or in its place. Among plain bytes that keeps the offsets as they are. */
static bool put(struct sheet *self, struct stretch old, struct view bytes)
{
    old.size = rng_below(self->rng, 2)             ? 0
               : self->havoc->grain == GRAIN_BYTES ? bytes.size
                                                   : old.size;
    return bytes.size && replace(self, old, bytes);
}

/* ---- Bytes and numbers ---- */

static char pick_byte(const struct sheet *self)
{
    static const char edges[] = "\0\1\x7f\x80\xff\n\t ";
    switch (rng_below(self->rng, 8)) {
    case 0:
        return edges[rng_below(self->rng, sizeof edges - 1)];
    case 1:
    case 2:
    case 3:
        return (char)(' ' + rng_below(self->rng, '~' - ' ' + 1));
    case 4:
        return (char)(self->size ? self->data[rng_below(self->rng, (uint32_t)self->size)] : 0);
    default:
        return (char)rng_next(self->rng);
    }
}

static bool insert(struct sheet *self)
{
    char bytes[1 << LONGEST_RUN_BITS];
    size_t size = 1;
    bytes[0] = pick_byte(self);
    if (!rng_below(self->rng, 4)) {
        size += rng_below(self->rng, 2U << rng_below(self->rng, LONGEST_RUN_BITS));
        memset(bytes, bytes[0], size);
    } else {
        for (; size < LONGEST_STEP && !rng_below(self->rng, 3); size++)
            bytes[size] = pick_byte(self);
    }
    return replace(self, (struct stretch){pick_stretch(self).at, 0}, (struct view){bytes, size});
}

static bool change_byte(struct sheet *self)
{
    size_t at = pick_place(self);
    if (!self->size)
        return false;
    at -= at == self->size;
    char byte = (char)(rng_below(self->rng, 3) ? pick_byte(self)
                                               : self->data[at] ^ 1 << rng_below(self->rng, 8));
    return byte != self->data[at] &&
           replace(self, (struct stretch){at, 1}, (struct view){&byte, 1});
}

/* Near the old one, near a power of two, or a likely length. */
static uint64_t pick_number(const struct sheet *self, uint64_t old, unsigned bits)
{
    uint64_t step = 1 + rng_below(self->rng, LONGEST_STEP);
    switch (rng_below(self->rng, 8)) {
    case 0:
    case 1:
        return (UINT64_C(1) << rng_below(self->rng, bits)) - rng_below(self->rng, 2);
    case 2:
        return rng_below(self->rng, 2) ? 0 - (step - 1) / 4 : 0 - old;
    case 3:
        return rng_below(self->rng, (uint32_t)self->size + LONGEST_STEP);
    case 4:
        return rng_below(self->rng, 2) ? old * step : old / step;
    default:
        return rng_below(self->rng, 2) ? old + step : old - step;
    }
}

static bool change_number(struct sheet *self)
{
    unsigned width = 1U << rng_below(self->rng, 4);
    size_t at = pick_place(self);
    if (self->size < width)
        return false;
    at = MIN(at, self->size - width);
    size_t flip = rng_below(self->rng, 2) ? width - 1 : 0;
    uint64_t number = 0;
    char bytes[sizeof number];
    for (size_t i = 0; i < width; i++)
        number |= (uint64_t)(uint8_t)self->data[at + (i ^ flip)] << 8 * i;
    number = pick_number(self, number, 8 * width);
    for (size_t i = 0; i < width; i++)
        bytes[i ^ flip] = (char)(number >> 8 * i);
    return replace(self, (struct stretch){at, width}, (struct view){bytes, width});
}

static bool is_digit_at(const struct sheet *self, size_t at)
{
    return at < self->size && self->data[at] >= '0' && self->data[at] <= '9';
}

static bool change_digits(struct sheet *self)
{
    struct stretch old = {pick_place(self), 0};
    size_t at = old.at;
    for (size_t end = MIN(self->size, at + DIGITS_SEARCHED); at < end && !is_digit_at(self, at);)
        at++;
    old.at = is_digit_at(self, at) ? at : old.at;
    uint64_t number = 0;
    for (; is_digit_at(self, old.at + old.size); old.size++)
        number = 10 * number + (uint64_t)(self->data[old.at + old.size] - '0');
    char digits[24];
    snprintf(digits, sizeof digits, "%" PRId64, (int64_t)pick_number(self, number, 64));
    return replace(self, old, view_of(digits));
}

/* ---- Pieces of other text ---- */

static bool copy(struct sheet *self)
{
    char piece[LONGEST_PIECE];
    struct stretch old = pick_stretch(self);
    bool repeats = !rng_below(self->rng, 3);
    struct stretch from = repeats ? old
                                  : stretch_like(all_of(self), part_of(all_of(self), old),
                                                 self->havoc->grain, self->rng);
    size_t unit = MIN(from.size, sizeof piece);
    size_t size = 0;
    for (size_t left = repeats && !rng_below(self->rng, 4) ? 2U << rng_below(self->rng, 7) : 1;
         left && size + unit <= sizeof piece; left--, size += unit)
        memcpy(piece + size, self->data + from.at, unit);
    return repeats ? replace(self, (struct stretch){old.at, 0}, (struct view){piece, size})
                   : put(self, old, (struct view){piece, size});
}

static bool splice(struct sheet *self)
{
    struct view mate = self->havoc->mate;
    struct stretch old = pick_stretch(self);
    if (!mate.size)
        return false;
    struct stretch from =
        stretch_like(mate, part_of(all_of(self), old), self->havoc->grain, self->rng);
    if (!rng_below(self->rng, 8))
        return replace(self, (struct stretch){old.at, self->size}, view_skip(mate, from.at));
    return put(self, old, part_of(mate, from));
}

/* Among words, one that is inserted needs a blank to stay a word. */
static bool put_word(struct sheet *self, struct view word)
{
    struct stretch old = pick_stretch(self);
    self->havoc->word = word;
    if (word.size && self->havoc->grain != GRAIN_BYTES && !rng_below(self->rng, 3))
        return replace(self, (struct stretch){old.at, 0}, view_of(" ")) &&
               replace(self, (struct stretch){old.at + rng_below(self->rng, 2), 0}, word);
    return put(self, old, word);
}

static bool edit(struct sheet *self, enum havoc_kind kind)
{
    const struct dictionary *words = self->havoc->words;
    switch (kind) {
    case HAVOC_ERASE:
        return replace(self, pick_stretch(self), view_of(""));
    case HAVOC_INSERT:
        return insert(self);
    case HAVOC_BYTE:
        return change_byte(self);
    case HAVOC_NUMBER:
        return change_number(self);
    case HAVOC_DIGITS:
        return change_digits(self);
    case HAVOC_COPY:
        return copy(self);
    case HAVOC_SPLICE:
        return splice(self);
    case HAVOC_WORD:
        return words && put_word(self, words->words[rng_below(self->rng, (uint32_t)words->count)]);
    default:
        return put_word(self, lexicon_pick(&self->havoc->lexicon, self->rng));
    }
}

static enum havoc_kind any_kind(const struct sheet *self)
{
    return rng_below(self->rng, HAVOC_CUSTOM_CROSS);
}

/* A kind that has no place gives way to another. */
static void edit_somehow(struct sheet *self, enum havoc_kind kind)
{
    for (int tries = 0; tries < TRIES && !edit(self, kind); tries++)
        kind = any_kind(self);
}

/* ---- The harness's own ---- */

bool havoc_allows(const struct custom_mutator *custom, enum havoc_kind kind)
{
    if (kind == HAVOC_CUSTOM_CROSS)
        return custom && custom->cross;
    return (custom && custom->mutate) == (kind == HAVOC_CUSTOM);
}

static void cross_by_custom(struct sheet *self)
{
    const struct havoc *havoc = self->havoc;
    uint8_t *old = memory_copy(self->data, self->size);
    size_t size =
        havoc->custom->cross(old, self->size, (const uint8_t *)havoc->mate.data, havoc->mate.size,
                             (uint8_t *)self->data, self->most, (unsigned)rng_next(self->rng));
    if (size)
        self->size = MIN(size, self->most);
    else
        memcpy(self->data, old, self->size);
    free(old);
}

static void mutate_by_custom(struct sheet *self)
{
    size_t size = self->havoc->custom->mutate((uint8_t *)self->data, self->size, self->most,
                                              (unsigned)rng_next(self->rng));
    self->size = size ? MIN(size, self->most) : self->size;
}

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most)
{
    static struct rng rng;
    static struct havoc idle;
    idle.rng = &rng;
    struct havoc *havoc = current ? current : &idle;
    struct sheet self = {havoc, havoc->rng, (char *)data, MIN(size, most), MIN(most, INT32_MAX)};
    /* These bytes are seldom the ones that the focus and the mate are of. */
    struct view mate = havoc->mate;
    havoc->mate.size = 0;
    havoc->is_local = false;
    if (most) {
        edit_somehow(&self, any_kind(&self));
        if (!self.size)
            insert(&self);
    }
    havoc->mate = mate;
    return self.size;
}

size_t havoc_apply(struct havoc *havoc, const struct domain *domain, size_t size)
{
    struct sheet self = {havoc, havoc->rng, domain->room, size, MIN(domain->hi, domain->room_size)};
    havoc->word = view_of("");
    if (size > self.most || domain->lo > self.most || !self.most)
        return size;
    current = havoc;
    if (havoc->kind == HAVOC_CUSTOM_CROSS)
        cross_by_custom(&self);
    for (unsigned i = 0; i < havoc->count && havoc->kind != HAVOC_CUSTOM_CROSS; i++) {
        if (havoc->kind == HAVOC_CUSTOM)
            mutate_by_custom(&self);
        else
            edit_somehow(&self, !i || rng_below(self.rng, 2) ? havoc->kind : any_kind(&self));
    }
    current = NULL;
    while (self.size < domain->lo)
        self.data[self.size++] = (char)rng_next(self.rng);
    return self.size;
}
