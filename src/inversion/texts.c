#include "inversion/texts.h"

#include "case/dictionary.h"
#include "inversion/escapes.h"
#include "inversion/numbers.h"

enum {
    MOST_OPTIONS = 1024,
    NARROW_ALPHABET = 70,
    LONGEST_UNKNOWN = 256, /* of a word, and of a token whose language cannot measure one */
    LONGEST_ECHO = 32,     /* of a misplaced text that has matched the file by chance */
    ALWAYS_ECHOED = 2,
    LONGEST_ESCAPE = 6,
    MOST_DELIMITERS = 8,
    LONGEST_ESCAPED_TOKEN = 1024,
    WIDEST_GAP = 2, /* between a length and its text, at first */
};

static struct answer none_at(size_t start)
{
    return (struct answer){start, 0, NO_TEXT};
}

/* ---- The longest text ---- */

static bool is_in_word(char byte, bool is_first)
{
    return (unsigned)((byte | ' ') - 'a') < 26 || byte == '_' || byte & 0x80 ||
           (!is_first && digit_value(byte) < 10);
}

/* A real file has names of its own, so any name passes for a word. */
static size_t longest_word(const struct dictionary *words, struct view text)
{
    size_t size = 0;
    while (size < MIN(text.size, LONGEST_UNKNOWN) && is_in_word(text.data[size], !size))
        size++;
    for (size_t i = words->count; i-- && words->words[i].size > size;)
        if (view_equals(words->words[i],
                        (struct view){text.data, MIN(text.size, words->words[i].size)}))
            return words->words[i].size;
    return size ? size : SIZE_MAX;
}

static size_t longest_token(struct language *language, struct view text)
{
    if (language->longest_prefix)
        return language->longest_prefix(language, text);
    size_t size = MIN(text.size, LONGEST_UNKNOWN);
    while (size != SIZE_MAX && !language->has(language, (struct view){text.data, size}))
        size--;
    return size;
}

static size_t longest_escaped_token(struct language *language, struct view text,
                                    enum escaping escaping)
{
    char plain[LONGEST_ESCAPED_TOKEN + sizeof(uint32_t)];
    uint32_t taken[sizeof plain + 1] = {0}; /* of the text, for each size of that */
    size_t size = 0;
    for (size_t at = 0; at < text.size && size < LONGEST_ESCAPED_TOKEN;) {
        struct unescaped next = escapes_read(escaping, view_skip(text, at));
        if (!next.taken)
            break;
        memcpy(plain + size, next.bytes, next.size);
        size += next.size;
        taken[size] = (uint32_t)(at += next.taken);
    }
    size = longest_token(language, (struct view){plain, size});
    return size == SIZE_MAX ? size : taken[size];
}

/* How many of the domain's characters or bytes it is, or 0 if it has another. */
static size_t count_characters(const struct domain *domain, struct view text)
{
    size_t count = 0;
    for (; domain->kind == CHOICE_STRING && text.size; count++)
        if (alphabet_take(domain->alphabet, &text) == domain->alphabet->count)
            return 0;
    return count + text.size;
}

static size_t longest_run(const struct domain *domain, struct view text, enum escaping escaping)
{
    if (domain->kind == CHOICE_BYTES && escaping == ESCAPING_NONE)
        return text.size < domain->lo ? SIZE_MAX : MIN(text.size, domain->hi);
    size_t size = 0;
    size_t length = 0;
    while (size < text.size) {
        struct unescaped next = escapes_read(escaping, view_skip(text, size));
        size_t count = count_characters(domain, (struct view){next.bytes, next.size});
        if (!count || count > domain->hi - length)
            break;
        length += count;
        size += next.taken;
    }
    return length < domain->lo ? SIZE_MAX : size;
}

struct answer texts_longest(const struct domain *domain, struct view file, size_t start,
                            enum escaping escaping)
{
    struct view text = view_skip(file, start);
    bool is_run = domain->kind == CHOICE_BYTES || domain->kind == CHOICE_STRING;
    if (escaping == NO_TEXT || start > file.size ||
        (domain->kind == CHOICE_WORD && escaping != ESCAPING_NONE))
        return none_at(start);
    size_t size = is_run                        ? longest_run(domain, text, escaping)
                  : domain->kind == CHOICE_WORD ? longest_word(domain->words, text)
                  : escaping == ESCAPING_NONE
                      ? longest_token(domain->language, text)
                      : longest_escaped_token(domain->language, text, escaping);
    return size == SIZE_MAX ? none_at(start) : (struct answer){start, (uint32_t)size, escaping};
}

/* ---- Shorter ones ---- */

static size_t least_size(const struct domain *domain)
{
    return domain->kind == CHOICE_WORD ? 1 : domain_has_language(domain) ? 0 : domain->lo;
}

/* The first size from `size` on, and below that of the text, at which the delimiter follows. */
static size_t find_delimiter(struct view file, struct answer text, size_t size, char delimiter)
{
    struct view rest = {file.data + text.value, text.size};
    size_t at = 0;
    while (at < text.size && (at < size || rest.data[at] != delimiter ||
                              escapes_start(text.escaping, view_skip(rest, at)))) {
        size_t taken = escapes_read(text.escaping, view_skip(rest, at)).taken;
        at += MAX(taken, 1);
    }
    return MIN(at, text.size);
}

struct answer texts_before(const struct domain *domain, struct view file, struct answer longest,
                           char delimiter)
{
    longest.size = (uint32_t)find_delimiter(file, longest, least_size(domain), delimiter);
    return longest;
}

uint16_t texts_count_options(const struct domain *domain, struct answer longest)
{
    return longest.escaping == NO_TEXT || longest.size < least_size(domain)
               ? 0
               : (uint16_t)MIN(longest.size - least_size(domain) + 1, MOST_OPTIONS);
}

bool texts_put(const struct domain *domain, struct view file, struct answer answer, uint64_t *size)
{
    if (answer.escaping == NO_TEXT)
        return *size = domain_simplest(domain), true;
    struct view text = {file.data + answer.value, answer.size};
    if (answer.escaping == ESCAPING_NONE)
        return *size = domain_put_text(domain, text), domain_has_text(domain, text);
    for (*size = 0; text.size;) {
        struct unescaped next = escapes_read(answer.escaping, text);
        if (!next.taken || *size + next.size > domain->room_size)
            return false;
        memcpy(domain->room + *size, next.bytes, next.size);
        *size += next.size;
        text = view_skip(text, next.taken);
    }
    return domain_has_text(domain, (struct view){domain->room, *size});
}

bool texts_are_wildcards(const struct domain *domain, struct view text)
{
    if (domain->kind == CHOICE_WORD)
        return !view_equals(domain->words->words[dictionary_find(domain->words, text)], text);
    return domain->kind != CHOICE_STRING || domain->alphabet->count > NARROW_ALPHABET;
}

/* ---- Repairs ---- */

struct lister {
    const struct domain *domain;
    struct view file;
    const struct mismatch *mismatch;
    struct repairs *repairs;
};

static void add_longest(const struct lister *self, size_t start, enum escaping escaping)
{
    struct answer longest = texts_longest(self->domain, self->file, start, escaping);
    if (longest.escaping != NO_TEXT)
        repairs_add(self->repairs, longest);
}

static void add_cut(const struct lister *self, struct answer text, size_t size)
{
    if (size >= least_size(self->domain) && size < text.size)
        repairs_add(self->repairs, (struct answer){text.value, (uint32_t)size, text.escaping});
}

/* A text that has taken too much has taken what the generator writes after it. */
static void add_cuts(const struct lister *self, struct answer text)
{
    const struct mismatch *mismatch = self->mismatch;
    size_t end = text.value + text.size;
    if (mismatch->at < end) {
        add_cut(self, text, mismatch->at - text.value);
        return;
    }
    if (mismatch->at == end && !mismatch->size)
        return;
    char delimiter = *(mismatch->at == end ? mismatch->written : self->file.data + end);
    size_t size = least_size(self->domain);
    for (int i = 0; i < MOST_DELIMITERS && size < text.size; i++, size++) {
        size = find_delimiter(self->file, text, size, delimiter);
        add_cut(self, text, size);
    }
}

static void add_escapings(const struct lister *self, size_t start)
{
    size_t at = self->mismatch->at;
    for (enum escaping escaping = ESCAPING_BACKSLASH; escaping < ESCAPING_HEX; escaping++)
        for (size_t near = MAX(start, at - MIN(at, LONGEST_ESCAPE)); near <= at; near++)
            if (escapes_start(escaping, view_skip(self->file, near)))
                add_longest(self, start, escaping);
}

/* Returns whether a text of that size can start there. */
static bool add_sized(const struct lister *self, size_t start, size_t size)
{
    struct view rest = view_skip(self->file, start);
    bool fits = start <= self->file.size && size <= rest.size &&
                domain_has_text(self->domain, (struct view){rest.data, size});
    if (fits)
        repairs_add(self->repairs, (struct answer){start, (uint32_t)size});
    return fits;
}

/* The mismatch may lie in a length that is written before the text, and that counts it. */
static void add_lengths(const struct lister *self, size_t size)
{
    struct difference differences[MOST_DIFFERENCES];
    size_t count = numbers_list_differences(self->file, self->mismatch, differences);
    for (size_t i = 0; i < count; i++)
        for (size_t gap = 0; gap <= WIDEST_GAP && !add_sized(self, differences[i].end + gap,
                                                             size + differences[i].amount);)
            gap++;
}

/* A text that was drawn before other output, such as the start of a bd_printf, belongs at the
 * mismatch, or as much before it as the wrong text has in common with the file. */
static void add_moves(const struct lister *self, struct answer text, size_t offset)
{
    size_t at = self->mismatch->at;
    size_t most = MIN(MAX(MIN(text.size, LONGEST_ECHO), ALWAYS_ECHOED), at - MIN(at, offset));
    for (size_t echo = most + 1; echo--;) {
        bool is_echo = echo <= text.size &&
                       memcmp(self->file.data + text.value, self->file.data + at - echo, echo) == 0;
        if (!is_echo || at - echo == text.value)
            continue;
        add_longest(self, at - echo, text.escaping == NO_TEXT ? ESCAPING_NONE : text.escaping);
        if (text.escaping == ESCAPING_NONE && text.size)
            add_sized(self, at - echo, text.size);
    }
    for (size_t echo = 0; echo <= MIN(most, ALWAYS_ECHOED); echo++) {
        add_longest(self, at - echo, ESCAPING_NONE);
        add_escapings(self, at - echo);
        if (self->domain->kind == CHOICE_BYTES)
            add_longest(self, at - echo, ESCAPING_HEX);
    }
}

void texts_list_repairs(const struct domain *domain, struct view file, size_t offset,
                        const struct mismatch *mismatch, struct repairs *repairs)
{
    const struct lister self = {domain, file, mismatch, repairs};
    struct answer text = repairs->current;
    if (mismatch->at >= text.value) {
        add_escapings(&self, text.value);
        if (text.escaping != NO_TEXT)
            add_cuts(&self, text);
    }
    add_moves(&self, text, offset);
    /* It may have taken the quote that comes before it. */
    if (text.escaping != NO_TEXT && text.value < mismatch->at) {
        add_longest(&self, text.value + 1, text.escaping);
        add_escapings(&self, text.value + 1);
    }
    if (text.escaping != NO_TEXT)
        add_longest(&self, text.value, text.escaping);
    if (domain->kind != CHOICE_WORD && mismatch->at >= offset)
        add_lengths(&self, text.escaping == NO_TEXT ? least_size(domain) : text.size);
}
