#include "strategy/hill/raw/havoc.h"

#include "base/msan.h"

EXPORTED __attribute__((weak)) size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);

enum {
    MAX_COPY = 2048,
    MAX_RUN_BITS = 8,
    NEARNESS_BITS = 3,
    MAX_STEP = 16,
    DIGITS_SEARCHED = 256,
    TRIES = 8,
};

/* The bytes that are being edited. */
struct buffer {
    struct havoc *havoc;
    struct rng *rng;
    struct fielded_bytes bytes;
};

static struct havoc *current; /* for LLVMFuzzerMutate, which a custom mutator may call */

static struct view contents(const struct buffer *self)
{
    return (struct view){self->bytes.data, self->bytes.size};
}

static struct view slice(struct view text, struct byte_range range)
{
    return (struct view){text.data + range.at, range.size};
}

/* An offset from 0 to the size, inclusive. */
static size_t pick_offset(const struct buffer *self)
{
    if (!self->havoc->is_local)
        return rng_below(self->rng, (uint32_t)self->bytes.size + 1);
    size_t distance = rng_geometric(self->rng, NEARNESS_BITS) - 1;
    size_t focus = MIN(self->havoc->focus, self->bytes.size);
    return rng_below(self->rng, 4) ? MIN(focus + distance, self->bytes.size)
                                   : focus - MIN(distance, focus);
}

static struct byte_range pick_range(const struct buffer *self)
{
    return byte_ranges_near(contents(self), pick_offset(self), self->havoc->grain, self->rng);
}

/* A range of some text, to take the place of `old`. */
static struct byte_range pick_like(const struct buffer *self, struct view text,
                                   struct byte_range old)
{
    return byte_ranges_like(text, slice(contents(self), old), self->havoc->grain, self->rng);
}

/* `bytes` must lie outside the buffer. If the result would be too long, they overwrite what
 * follows. Returns whether there was anything to do. */
static bool replace(struct buffer *self, struct byte_range old, struct view bytes)
{
    bytes.size = MIN(bytes.size, self->bytes.max_size - old.at);
    old.size = MIN(old.size, self->bytes.size - old.at);
    if (self->bytes.size - old.size + bytes.size > self->bytes.max_size)
        old.size = self->bytes.size + bytes.size - self->bytes.max_size;
    if (!old.size && !bytes.size)
        return false;
    /* Several stretches may end here, and any of the outer ones may be what grows. */
    size_t reach = self->bytes.fields->count ? rng_below(self->rng, 2 * (uint32_t)old.at + 1) : 0;
    fields_replace(&self->bytes, (struct replacement){old.at, old.size, bytes, reach});
    self->havoc->focus = (uint32_t)old.at;
    return true;
}

/* Inserts bytes before the range, or replaces the range with them. At GRAIN_BYTES they overwrite
 * their own length, so that the fields of a binary format keep their offsets. */
static bool put(struct buffer *self, struct byte_range old, struct view bytes)
{
    old.size = rng_below(self->rng, 2)             ? 0
               : self->havoc->grain == GRAIN_BYTES ? bytes.size
                                                   : old.size;
    return bytes.size && replace(self, old, bytes);
}

/* ---- Bytes and numbers ---- */

static char pick_byte(const struct buffer *self)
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
        return (char)(self->bytes.size
                          ? self->bytes.data[rng_below(self->rng, (uint32_t)self->bytes.size)]
                          : 0);
    default:
        return (char)rng_next(self->rng);
    }
}

static bool insert(struct buffer *self)
{
    char bytes[1 << MAX_RUN_BITS];
    size_t size = 1;
    bytes[0] = pick_byte(self);
    if (!rng_below(self->rng, 4)) {
        size += rng_below(self->rng, 2U << rng_below(self->rng, MAX_RUN_BITS));
        memset(bytes, bytes[0], size);
    } else {
        for (; size < MAX_STEP && !rng_below(self->rng, 3); size++)
            bytes[size] = pick_byte(self);
    }
    return replace(self, (struct byte_range){pick_range(self).at, 0}, (struct view){bytes, size});
}

static bool change_byte(struct buffer *self)
{
    size_t at = pick_offset(self);
    if (!self->bytes.size)
        return false;
    at -= at == self->bytes.size;
    char byte =
        (char)(rng_below(self->rng, 3) ? pick_byte(self)
                                       : self->bytes.data[at] ^ 1 << rng_below(self->rng, 8));
    return byte != self->bytes.data[at] &&
           replace(self, (struct byte_range){at, 1}, (struct view){&byte, 1});
}

/* A number near the old one, near a power of two, or of the size of a length field. */
static uint64_t pick_number(const struct buffer *self, uint64_t old, unsigned bits)
{
    uint64_t step = 1 + rng_below(self->rng, MAX_STEP);
    switch (rng_below(self->rng, 8)) {
    case 0:
    case 1:
        return (UINT64_C(1) << rng_below(self->rng, bits)) - rng_below(self->rng, 2);
    case 2:
        return rng_below(self->rng, 2) ? 0 - (step - 1) / 4 : 0 - old;
    case 3:
        return rng_below(self->rng, (uint32_t)self->bytes.size + MAX_STEP);
    case 4:
        return rng_below(self->rng, 2) ? old * step : old / step;
    default:
        return rng_below(self->rng, 2) ? old + step : old - step;
    }
}

static bool change_number(struct buffer *self)
{
    unsigned width = 1U << rng_below(self->rng, 4);
    size_t at = pick_offset(self);
    if (self->bytes.size < width)
        return false;
    at = MIN(at, self->bytes.size - width);
    size_t flip = rng_below(self->rng, 2) ? width - 1 : 0;
    uint64_t number = 0;
    char bytes[sizeof number];
    for (size_t i = 0; i < width; i++)
        number |= (uint64_t)(uint8_t)self->bytes.data[at + (i ^ flip)] << 8 * i;
    number = pick_number(self, number, 8 * width);
    for (size_t i = 0; i < width; i++)
        bytes[i ^ flip] = (char)(number >> 8 * i);
    return replace(self, (struct byte_range){at, width}, (struct view){bytes, width});
}

static bool is_digit_at(const struct buffer *self, size_t at)
{
    return at < self->bytes.size && self->bytes.data[at] >= '0' && self->bytes.data[at] <= '9';
}

static bool change_digits(struct buffer *self)
{
    struct byte_range old = {pick_offset(self), 0};
    size_t at = old.at;
    for (size_t end = MIN(self->bytes.size, at + DIGITS_SEARCHED);
         at < end && !is_digit_at(self, at);)
        at++;
    old.at = is_digit_at(self, at) ? at : old.at;
    uint64_t number = 0;
    for (; is_digit_at(self, old.at + old.size); old.size++)
        number = 10 * number + (uint64_t)(self->bytes.data[old.at + old.size] - '0');
    char digits[VIEW_NUMBER_SIZE];
    return replace(self, old, view_of_number(pick_number(self, number, 64), true, digits));
}

/* ---- Pieces of other text ---- */

static bool copy(struct buffer *self)
{
    char piece[MAX_COPY];
    struct byte_range old = pick_range(self);
    bool repeats = !rng_below(self->rng, 3);
    struct byte_range from = repeats ? old : pick_like(self, contents(self), old);
    size_t unit = MIN(from.size, sizeof piece);
    size_t size = 0;
    for (size_t left = repeats && !rng_below(self->rng, 4) ? 2U << rng_below(self->rng, 7) : 1;
         left && size + unit <= sizeof piece; left--, size += unit)
        memcpy(piece + size, self->bytes.data + from.at, unit);
    return repeats ? replace(self, (struct byte_range){old.at, 0}, (struct view){piece, size})
                   : put(self, old, (struct view){piece, size});
}

static bool splice(struct buffer *self)
{
    struct view donor = self->havoc->donor;
    struct byte_range old = pick_range(self);
    if (!donor.size)
        return false;
    struct byte_range from = pick_like(self, donor, old);
    if (!rng_below(self->rng, 8))
        return replace(self, (struct byte_range){old.at, self->bytes.size},
                       view_skip(donor, from.at));
    return put(self, old, slice(donor, from));
}

/* In text, an inserted word sometimes gets a blank beside it, to keep it apart from its
 * neighbour. */
static bool put_word(struct buffer *self, struct view word)
{
    struct byte_range old = pick_range(self);
    self->havoc->word = word;
    if (word.size && self->havoc->grain != GRAIN_BYTES && !rng_below(self->rng, 3))
        return replace(self, (struct byte_range){old.at, 0}, view_of(" ")) &&
               replace(self, (struct byte_range){old.at + rng_below(self->rng, 2), 0}, word);
    return put(self, old, word);
}

static bool edit(struct buffer *self, enum havoc_kind kind)
{
    const struct dictionary *words = self->havoc->words;
    switch (kind) {
    case HAVOC_ERASE:
        return replace(self, pick_range(self), view_of(""));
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
        return put_word(self, auto_dictionary_pick(&self->havoc->auto_dictionary, self->rng));
    }
}

static enum havoc_kind any_kind(const struct buffer *self)
{
    return rng_below(self->rng, HAVOC_CUSTOM_CROSS);
}

/* If an edit does not apply to these bytes, another kind is tried. */
static void edit_or_retry(struct buffer *self, enum havoc_kind kind)
{
    for (int tries = 0; tries < TRIES && !edit(self, kind); tries++)
        kind = any_kind(self);
}

/* ---- Custom mutators ---- */

bool havoc_allows(const struct custom_mutator *custom, enum havoc_kind kind)
{
    if (kind == HAVOC_CUSTOM_CROSS)
        return custom && custom->cross;
    return (custom && custom->mutate) == (kind == HAVOC_CUSTOM);
}

static void custom_crossover(struct buffer *self)
{
    const struct havoc *havoc = self->havoc;
    AUTO_FREE uint8_t *old = memory_copy(self->bytes.data, self->bytes.size);
    msan_unpoison(old, self->bytes.size);
    msan_unpoison(havoc->donor.data, havoc->donor.size);
    MSAN_IN_SUBJECT;
    size_t size = havoc->custom->cross(old, self->bytes.size, (const uint8_t *)havoc->donor.data,
                                       havoc->donor.size, (uint8_t *)self->bytes.data,
                                       self->bytes.max_size, (unsigned)rng_next(self->rng));
    if (size)
        self->bytes.size = MIN(size, self->bytes.max_size);
    else
        memcpy(self->bytes.data, old, self->bytes.size);
}

static void custom_mutation(struct buffer *self)
{
    msan_unpoison(self->bytes.data, self->bytes.size);
    MSAN_IN_SUBJECT;
    size_t size = self->havoc->custom->mutate((uint8_t *)self->bytes.data, self->bytes.size,
                                              self->bytes.max_size, (unsigned)rng_next(self->rng));
    self->bytes.size = size ? MIN(size, self->bytes.max_size) : self->bytes.size;
}

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size)
{
    static struct rng rng;
    static struct havoc idle;
    MSAN_IN_ENGINE;
    idle.rng = &rng;
    struct havoc *havoc = current ? current : &idle;
    static struct fields no_fields;
    struct buffer self = {
        havoc,
        havoc->rng,
        {(char *)data, MIN(size, max_size), MIN(max_size, INT32_MAX), &no_fields}};
    /* A custom mutator often passes a part or a decoding of the input, to which the focus and the
     * donor do not apply. */
    struct view donor = havoc->donor;
    havoc->donor.size = 0;
    havoc->is_local = false;
    if (max_size) {
        edit_or_retry(&self, any_kind(&self));
        if (!self.bytes.size)
            insert(&self);
    }
    havoc->donor = donor;
    msan_unpoison(data, self.bytes.size);
    return self.bytes.size;
}

/* One that would make the input too long pushes its end off. */
static void make_planned_edit(struct buffer *self, struct replacement edit)
{
    struct fielded_bytes *bytes = &self->bytes;
    if (edit.at + edit.size > bytes->size || edit.at + edit.bytes.size > bytes->max_size)
        return;
    size_t excess =
        MAX(bytes->size - edit.size + edit.bytes.size, bytes->max_size) - bytes->max_size;
    if (excess)
        fields_replace(bytes, (struct replacement){bytes->size - excess, excess, view_of("")});
    fields_replace(bytes, edit);
    self->havoc->focus = (uint32_t)edit.at;
}

size_t havoc_apply(struct havoc *havoc, const struct domain *domain, size_t size)
{
    struct buffer self = {havoc,
                          havoc->rng,
                          {domain->room, size, MIN(domain->hi, domain->room_size), &havoc->fields}};
    havoc->word = view_of("");
    if (size > self.bytes.max_size || domain->lo > self.bytes.max_size || !self.bytes.max_size)
        return size;
    for (size_t i = 0; i < havoc->planned_count; i++)
        make_planned_edit(&self, havoc->planned[i]);
    current = havoc;
    if (havoc->kind == HAVOC_CUSTOM_CROSS)
        custom_crossover(&self);
    for (unsigned i = 0; i < havoc->count && havoc->kind != HAVOC_CUSTOM_CROSS; i++) {
        if (havoc->kind == HAVOC_CUSTOM)
            custom_mutation(&self);
        else
            edit_or_retry(&self, !i || rng_below(self.rng, 2) ? havoc->kind : any_kind(&self));
    }
    current = NULL;
    fields_write(&self.bytes);
    while (self.bytes.size < domain->lo)
        self.bytes.data[self.bytes.size++] = (char)rng_next(self.rng);
    return self.bytes.size;
}
