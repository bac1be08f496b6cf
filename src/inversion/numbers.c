#include "inversion/numbers.h"

#include "base/locale.h"

#include <math.h>

enum {
    MOST_OPTIONS = 4096,
    NARROW_SPREAD = 256, /* of integers, which may be counts or indexes and so never be written */
    OPTIONS_IF_WIDE = 8,
    FEW_INTEGERS = 4, /* up to these spreads, it is as quick to try them all */
    FEW_INDEXES = 32,
    LONGEST_NUMBER = 400, /* in characters, as a double's may be under %f */
    LONGEST_INTEGER = 22,
    LIKELY_DIFFERENCES = 2, /* in decimal, and in one byte */
};

static bool is_real(const struct domain *domain)
{
    return choice_form(domain->kind) == FORM_REAL;
}

static bool is_integer(const struct domain *domain)
{
    return domain->kind == CHOICE_INT || domain->kind == CHOICE_UINT;
}

/* ---- Reading ---- */

struct reading {
    uint64_t value;
    size_t size; /* 0 if there is no number */
};

static struct reading read_integer(struct view text, unsigned base)
{
    size_t first = view_starts_with(text, "-");
    struct reading reading = {0, first};
    while (reading.size < MIN(text.size, LONGEST_INTEGER) &&
           digit_value(text.data[reading.size]) < base)
        reading.value = reading.value * base + digit_value(text.data[reading.size++]);
    return (struct reading){first ? 0 - reading.value : reading.value,
                            reading.size > first ? reading.size : 0};
}

static bool may_be_in_real(char byte)
{
    return byte && (digit_value(byte) < 16 || strchr("+-.xXpPinINtyTY", byte));
}

/* A number that was rounded as it was written may lie just outside its bounds. */
static struct reading read_real(const struct domain *domain, struct view text)
{
    char digits[LONGEST_NUMBER + 1];
    size_t size = 0;
    for (; size < MIN(text.size, LONGEST_NUMBER) && may_be_in_real(text.data[size]); size++)
        digits[size] = text.data[size];
    digits[size] = '\0';
    char *end = NULL;
    locale_t previous = locale_enter_c();
    double value = strtod(digits, &end);
    locale_leave_c(previous);
    if (!domain_has_value(domain, double_bits(value)))
        value = fmin(fmax(value, double_from_bits(domain->lo)), double_from_bits(domain->hi));
    return (struct reading){double_bits(value), (size_t)(end - digits)};
}

uint64_t numbers_guess(const struct domain *domain, struct view ahead)
{
    struct reading reading = is_real(domain)      ? read_real(domain, ahead)
                             : is_integer(domain) ? read_integer(ahead, 10)
                                                  : (struct reading){0};
    return reading.size && domain_has_value(domain, reading.value) ? reading.value
                                                                   : domain_simplest(domain);
}

/* ---- Options ---- */

uint16_t numbers_count_options(const struct domain *domain)
{
    uint64_t spread = domain->hi - domain->lo;
    if (is_real(domain))
        return spread ? 2 : 0;
    if (is_integer(domain) && spread > NARROW_SPREAD)
        return OPTIONS_IF_WIDE;
    return spread ? (uint16_t)MIN(spread + 1, MOST_OPTIONS) : 0;
}

/* A double that is never written may be compared with a threshold. */
uint64_t numbers_option(const struct domain *domain, size_t rank)
{
    if (is_real(domain))
        return rank ? domain->hi : domain->lo;
    bool is_wide = domain->hi - domain->lo > NARROW_SPREAD;
    return (is_integer(domain) && is_wide ? domain_simplest(domain) : domain->lo) + rank;
}

/* ---- Repairs ---- */

struct lister {
    const struct domain *domain;
    struct view file;
    const struct mismatch *mismatch;
    struct repairs *repairs;
};

bool numbers_have_repairs(const struct domain *domain)
{
    return is_real(domain) ||
           domain->hi - domain->lo > (is_integer(domain) ? FEW_INTEGERS : FEW_INDEXES);
}

static void add(const struct lister *self, uint64_t value)
{
    if (domain_has_value(self->domain, value))
        repairs_add(self->repairs, (struct answer){value});
}

/* Where the digits start that lead up to the mismatch, with any sign. */
static size_t start_of_digits(struct view file, size_t end, unsigned base)
{
    size_t at = end;
    while (at && end - at < LONGEST_INTEGER && digit_value(file.data[at - 1]) < base)
        at--;
    return at - (at && file.data[at - 1] == '-');
}

static uint64_t read_binary(const char *bytes, size_t width, bool is_big)
{
    uint64_t value = 0;
    for (size_t i = 0; i < width; i++)
        value = value << 8 | (uint8_t)bytes[is_big ? i : width - 1 - i];
    return value;
}

size_t numbers_list_differences(struct view file, const struct mismatch *mismatch,
                                struct difference *differences)
{
    size_t at = mismatch->at;
    size_t first = at - MIN(at, LONGEST_INTEGER + 1);
    char output[LONGEST_INTEGER + 1 + sizeof mismatch->written]; /* from `first` on */
    memcpy(mempcpy(output, file.data + first, at - first), mismatch->written, mismatch->size);
    size_t count = 0;
    size_t start = start_of_digits(file, at, 10);
    struct reading got =
        read_integer((struct view){output + start - first, at - start + mismatch->size}, 10);
    struct reading wanted = read_integer(view_skip(file, start), 10);
    if (got.size && wanted.size)
        differences[count++] = (struct difference){wanted.value - got.value, start + wanted.size};
    for (size_t width = 1; width <= sizeof(uint32_t); width *= 2)
        for (start = at - MIN(at, width - 1);
             start <= at && start + width <= MIN(file.size, at + mismatch->size); start++)
            for (int is_big = 0; is_big <= (width > 1); is_big++)
                differences[count++] =
                    (struct difference){read_binary(file.data + start, width, is_big) -
                                            read_binary(output + start - first, width, is_big),
                                        start + width};
    return count;
}

/* The generator may add a constant to the number before it writes it. */
static void add_by_differences(const struct lister *self, size_t first, size_t end)
{
    struct difference differences[MOST_DIFFERENCES];
    size_t count = numbers_list_differences(self->file, self->mismatch, differences);
    for (size_t i = first; i < MIN(count, end); i++)
        add(self, self->repairs->current.value + differences[i].amount);
}

/* With `are_parts`, the digits may be those of several numbers, with nothing between them. */
static void add_written(const struct lister *self, unsigned base, bool are_parts)
{
    size_t first = start_of_digits(self->file, self->mismatch->at, base);
    for (size_t start = first; start <= (are_parts ? self->mismatch->at : first); start++) {
        struct view text = view_skip(self->file, start);
        for (struct reading reading; (reading = read_integer(text, base)).size &&
                                     start + reading.size >= self->mismatch->at;) {
            add(self, reading.value);
            if (text.data[0] == '-')
                add(self, 0 - reading.value);
            text.size = are_parts ? reading.size - 1 : 0;
        }
    }
}

static void add_binary(const struct lister *self, size_t width)
{
    size_t at = self->mismatch->at;
    for (size_t start = at - MIN(at, width - 1); start <= at && start + width <= self->file.size;
         start++) {
        uint64_t sign =
            domain_has_value(self->domain, UINT64_MAX) && self->domain->kind == CHOICE_INT
                ? UINT64_C(1) << (8 * width - 1)
                : 0;
        for (int is_big = 0; is_big <= 1; is_big++)
            add(self, (read_binary(self->file.data + start, width, is_big) ^ sign) - sign);
    }
}

static void add_reals(const struct lister *self)
{
    size_t at = self->mismatch->at;
    size_t start = at;
    while (start && at - start < LONGEST_NUMBER && may_be_in_real(self->file.data[start - 1]))
        start--;
    for (; start <= at; start++) {
        struct reading reading = read_real(self->domain, view_skip(self->file, start));
        if (reading.size && start + reading.size >= at)
            add(self, reading.value);
    }
    for (start = at - MIN(at, sizeof(double) - 1);
         start <= at && start + sizeof(double) <= self->file.size; start++) {
        uint64_t bits = 0;
        memcpy(&bits, self->file.data + start, sizeof bits);
        add(self, bits);
    }
}

/* The first is the next value, which suits a count, and shows whether a number is in its place. */
void numbers_list_repairs(const struct domain *domain, struct view file,
                          const struct mismatch *mismatch, struct repairs *repairs)
{
    const struct lister self = {domain, file, mismatch, repairs};
    if (is_real(domain)) {
        add_reals(&self);
        return;
    }
    uint64_t current = repairs->current.value;
    add(&self, current == domain->hi ? current - 1 : current + 1);
    add_written(&self, 10, false);
    add_by_differences(&self, 0, LIKELY_DIFFERENCES);
    add_written(&self, 16, false);
    add_written(&self, 8, false);
    add_written(&self, 10, true);
    for (size_t width = 1; width <= sizeof current && (domain->hi - domain->lo) >> 4 * width;
         width *= 2)
        add_binary(&self, width);
    add_written(&self, 16, true);
    if (domain->hi - domain->lo > NARROW_SPREAD)
        add_by_differences(&self, LIKELY_DIFFERENCES, MOST_DIFFERENCES);
}
