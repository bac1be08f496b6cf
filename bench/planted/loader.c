#include "loader.h"

#include <assert.h>
#include <ctype.h>
#include <setjmp.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_CAPACITY = 64, CHUNK_BYTES = 8192, MAX_NESTING = 32, MAX_FRACTION = 1000000 };

struct name {
    const char *text;
    size_t length;
};

struct section {
    struct section *next, *parent;
    struct name name;
    uint32_t hash;
    /* The last key that was inherited, and from where; `source` is NULL if that is unknown. */
    struct name inherited;
    const struct section *source;
};

struct slot {
    const struct section *section; /* NULL if the slot is free */
    struct name key;
    struct loader_value value;
};

/* The items of one or more lists, each of which is a prefix of those in use. */
struct store {
    size_t used, capacity;
    struct loader_value items[];
};

struct chunk {
    struct chunk *next;
    size_t left;
    char bytes[];
};

struct loader {
    struct chunk *chunks;
    struct section *sections, *current;
    struct slot *slots; /* an open hash table of all sections' keys */
    size_t used, capacity;
    char *next;
    const char *error;
    jmp_buf refusal;
};

static void require(struct loader *l, bool condition, const char *error)
{
    if (condition)
        return;
    l->error = error;
    longjmp(l->refusal, 1);
}

/* The memory lasts as long as the loader. */
static void *allocate(struct loader *l, size_t size)
{
    size = (size + 7) & ~(size_t)7;
    if (!l->chunks || l->chunks->left < size) {
        size_t room = size > CHUNK_BYTES ? size : CHUNK_BYTES;
        struct chunk *chunk = malloc(sizeof *chunk + room);
        if (!chunk)
            abort();
        *chunk = (struct chunk){l->chunks, room};
        l->chunks = chunk;
    }
    l->chunks->left -= size;
    return memset(l->chunks->bytes + l->chunks->left, 0, size);
}

/* ---- Sections and keys ---- */

static bool same(struct name a, struct name b)
{
    return a.length == b.length && memcmp(a.text, b.text, a.length) == 0;
}

static uint32_t hash(uint32_t seed, struct name name)
{
    for (size_t i = 0; i < name.length; i++)
        seed = (seed ^ (unsigned char)name.text[i]) * 16777619U;
    return seed ^ (seed >> 15);
}

static struct section *find_section(const struct loader *l, struct name name)
{
    struct section *s = l->sections;
    while (s && !same(s->name, name))
        s = s->next;
    return s;
}

/* The key's slot, or the free one where it belongs. */
static struct slot *probe(const struct loader *l, const struct section *s, struct name key)
{
    for (size_t i = hash(s->hash, key);; i++) {
        struct slot *slot = &l->slots[i & (l->capacity - 1)];
        if (!slot->section || (slot->section == s && same(slot->key, key)))
            return slot;
    }
}

static void resize(struct loader *l, size_t capacity)
{
    const struct slot *old = l->slots;
    size_t count = l->capacity;
    l->slots = allocate(l, capacity * sizeof *l->slots);
    l->capacity = capacity;
    for (size_t i = 0; i < count; i++)
        if (old[i].section)
            *probe(l, old[i].section, old[i].key) = old[i];
}

static const struct loader_value *look_up(struct loader *l, struct section *s, struct name key)
{
    const struct slot *slot = probe(l, s, key);
    if (slot->section)
        return &slot->value;
    if (s->source && same(s->inherited, key))
        return &probe(l, s->source, key)->value;
    for (const struct section *above = s->parent; above; above = above->parent) {
        slot = probe(l, above, key);
        if (slot->section) {
            s->inherited = key;
            s->source = above;
            return &slot->value;
        }
    }
    return NULL;
}

static void reset_heirs(struct loader *l, const struct section *parent, bool recursively)
{
    for (struct section *s = l->sections; s; s = s->next) {
        if (s->parent != parent)
            continue;
        s->source = NULL;
        if (recursively)
            reset_heirs(l, s, true);
    }
}

/* Gives a free slot to a key of the current section, and returns where it is then. */
static struct slot *claim(struct loader *l, struct slot *slot, struct name key)
{
    *slot = (struct slot){.section = l->current, .key = key};
    reset_heirs(l, l->current, !PLANTED(inheritance));
    if (++l->used <= l->capacity / 8 * 7)
        return slot;
    resize(l, 2 * l->capacity);
    return probe(l, l->current, key);
}

static void set(struct loader *l, struct name key, struct loader_value value)
{
    struct slot *slot = probe(l, l->current, key);
    if (!slot->section)
        slot = claim(l, slot, key);
    slot->value = value;
}

static void unset(struct loader *l, struct name key)
{
    struct slot *slot = probe(l, l->current, key);
    if (!slot->section)
        return;
    slot->section = NULL;
    l->used--;
    reset_heirs(l, l->current, true);
    /* The hole would hide the rest of its cluster, so those keys are placed again. */
    for (size_t i = (size_t)(slot - l->slots) + 1;; i++) {
        slot = &l->slots[i & (l->capacity - 1)];
        struct slot moved = *slot;
        if (!moved.section)
            return;
        slot->section = NULL;
        *probe(l, moved.section, moved.key) = moved;
    }
}

/* ---- Sums ---- */

static int64_t multiply_add(struct loader *l, int64_t a, int64_t b, int64_t c)
{
    int64_t result = 0;
    bool over = __builtin_mul_overflow(a, b, &result) || __builtin_add_overflow(result, c, &result);
    require(l, !over, "the number is too large");
    return result;
}

static struct store *store_of(const struct loader_value *list)
{
    return list->items ? (struct store *)((char *)list->items - sizeof(struct store)) : NULL;
}

static void push(struct loader *l, struct loader_value *list, struct loader_value item)
{
    struct store *store = store_of(list);
    if (!store || list->length == store->capacity ||
        (!PLANTED(aliasing) && list->length < store->used)) {
        size_t capacity = list->length + (list->length > 1 ? list->length / 2 : 1);
        store = allocate(l, sizeof *store + capacity * sizeof item);
        store->capacity = capacity;
        if (list->items)
            memcpy(store->items, list->items, list->length * sizeof item);
        list->items = store->items;
    }
    store->items[list->length++] = item;
    store->used = list->length;
}

static void add(struct loader *l, struct loader_value *to, struct loader_value more)
{
    require(l, to->type == more.type && to->type <= LOADER_LIST, "these values cannot be added");
    if (to->type == LOADER_LIST) {
        for (size_t i = 0; i < more.length; i++)
            push(l, to, more.items[i]);
    } else if (to->type == LOADER_STRING) {
        char *text = allocate(l, to->length + more.length + 1);
        assert(to->text && more.text);
        memcpy(text, to->text, to->length);
        memcpy(text + to->length, more.text, more.length);
        to->text = text;
        to->length += more.length;
    } else {
        to->number = multiply_add(l, to->number, 1, more.number);
    }
}

static void extend(struct loader *l, struct name key, struct loader_value more)
{
    const struct loader_value *old = look_up(l, l->current, key);
    require(l, old, "there is nothing to add to");
    struct loader_value value = *old;
    add(l, &value, more);
    struct slot *slot = probe(l, l->current, key);
    if (!slot->section) {
        struct slot *claimed = claim(l, slot, key);
        slot = PLANTED(growth) ? slot : claimed;
    }
    slot->value = value;
}

/* ---- Tokens ---- */

static char peek(struct loader *l)
{
    while (*l->next == ' ' || *l->next == '\t')
        l->next++;
    return *l->next;
}

static bool take(struct loader *l, const char *token)
{
    if (peek(l) != *token || strncmp(l->next, token, strlen(token)) != 0)
        return false;
    l->next += strlen(token);
    return true;
}

static struct name read_letters(struct loader *l)
{
    const char *start = l->next;
    while (isalpha((unsigned char)*l->next) || *l->next == '_')
        l->next++;
    return (struct name){start, (size_t)(l->next - start)};
}

static struct name read_name(struct loader *l)
{
    peek(l);
    struct name name = read_letters(l);
    require(l, name.length > 0, "a name is missing");
    return name;
}

static struct name named(const char *text)
{
    return (struct name){text, strlen(text)};
}

static int digit_value(char c)
{
    return c >= '0' && c <= '9' ? c - '0' : c >= 'a' && c <= 'f' ? c - 'a' + 10 : 16;
}

static int64_t read_digits(struct loader *l, int base)
{
    require(l, digit_value(*l->next) < base, "a digit is missing");
    int64_t value = 0;
    while (digit_value(*l->next) < base)
        value = multiply_add(l, value, base, digit_value(*l->next++));
    return value;
}

/* ---- Values ---- */

static const struct unit {
    const char *name;
    enum loader_type type;
    int64_t scale;
} units[] = {
    {"B", LOADER_SIZE, 1},           {"kB", LOADER_SIZE, 1000},
    {"KiB", LOADER_SIZE, 1 << 10},   {"MB", LOADER_SIZE, 1000000},
    {"MiB", LOADER_SIZE, 1 << 20},   {"GB", LOADER_SIZE, 1000000000},
    {"GiB", LOADER_SIZE, 1 << 30},   {"ms", LOADER_DURATION, 1},
    {"s", LOADER_DURATION, 1000},    {"m", LOADER_DURATION, 60000},
    {"h", LOADER_DURATION, 3600000}, {"d", LOADER_DURATION, 86400000},
};

/* Reads what follows the whole part of a size or a duration. */
static struct loader_value read_quantity(struct loader *l, int64_t whole)
{
    int64_t numerator = 0;
    int64_t denominator = 1;
    if (*l->next == '.') {
        for (l->next++; isdigit((unsigned char)*l->next); l->next++) {
            require(l, denominator < MAX_FRACTION, "the fraction is too long");
            numerator = numerator * 10 + digit_value(*l->next);
            denominator *= 10;
        }
    }
    struct name name = read_letters(l);
    const struct unit *unit = units;
    while (!same(name, named(unit->name)))
        require(l, ++unit < units + sizeof units / sizeof *units, "the unit is unknown");
    struct loader_value value = {.type = unit->type};
    value.number = multiply_add(l, whole, unit->scale, numerator * unit->scale / denominator);
    return value;
}

static bool is_leap(int64_t year)
{
    return year % 4 == 0 && (year % 100 != 0 || (!PLANTED(calendar) && year % 400 == 0));
}

static struct loader_value read_date(struct loader *l, int64_t year)
{
    static const int lengths[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    int64_t month = read_digits(l, 10);
    require(l, take(l, "-"), "the day is missing");
    int64_t day = read_digits(l, 10);
    require(l, year >= 1 && year <= 9999 && month >= 1 && month <= 12, "there is no such month");
    require(l, day >= 1 && day <= lengths[month - 1] + (month == 2 && is_leap(year)),
            "there is no such day");
    /* In a year that starts with March, the leap day comes last. */
    year -= month <= 2;
    int64_t days = (153 * ((month + 9) % 12) + 2) / 5 + day - 1;
    days += 365 * year + year / 4 - year / 100 + year / 400;
    return (struct loader_value){.type = LOADER_DATE, .number = days - 719468};
}

static struct loader_value read_number(struct loader *l)
{
    if (take(l, "-"))
        return (struct loader_value){.number = -read_digits(l, 10)};
    if (take(l, "0x"))
        return (struct loader_value){.number = read_digits(l, 16)};
    int64_t whole = read_digits(l, 10);
    if (take(l, "-"))
        return read_date(l, whole);
    if (*l->next != '.' && !isalpha((unsigned char)*l->next))
        return (struct loader_value){.number = whole};
    struct loader_value value = read_quantity(l, whole);
    while (value.type == LOADER_DURATION && isdigit((unsigned char)*l->next))
        add(l, &value, read_quantity(l, read_digits(l, 10)));
    return value;
}

/* Decodes in place, as no escape is shorter than its meaning. */
static struct loader_value read_string(struct loader *l)
{
    char *start = l->next;
    char *end = start;
    for (char c = *l->next++; c != '"'; c = *l->next++) {
        require(l, c, "the string is not closed");
        if (c == '\\') {
            c = *l->next++;
            require(l, c == 'n' || c == 't' || c == '"' || c == '\\', "the escape is unknown");
            c = (char)(c == 'n' ? '\n' : c == 't' ? '\t' : c);
        }
        *end++ = c;
    }
    return (struct loader_value){LOADER_STRING, .text = start, .length = (size_t)(end - start)};
}

static struct loader_value read_flag(struct loader *l)
{
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on"};
    struct name word = read_name(l);
    size_t i = 0;
    while (!same(word, named(words[i])))
        require(l, ++i < sizeof words / sizeof *words, "the word is unknown");
    return (struct loader_value){.type = LOADER_FLAG, .number = (int64_t)(i % 2)};
}

static struct loader_value read_reference(struct loader *l)
{
    struct section *s = l->current;
    struct name key = read_name(l);
    if (take(l, ".")) {
        s = find_section(l, key);
        require(l, s, "the section is unknown");
        key = read_name(l);
    }
    const struct loader_value *value = look_up(l, s, key);
    require(l, value, "the key has no value");
    return *value;
}

static struct loader_value read_value(struct loader *l, int nesting)
{
    if (take(l, "\""))
        return read_string(l);
    if (take(l, "$"))
        return read_reference(l);
    if (!take(l, "["))
        return isalpha((unsigned char)peek(l)) ? read_flag(l) : read_number(l);
    require(l, nesting < MAX_NESTING, "the lists are too deep");
    struct loader_value list = {.type = LOADER_LIST};
    while (!take(l, "]")) {
        push(l, &list, read_value(l, nesting + 1));
        require(l, take(l, ",") || peek(l) == ']', "a comma is missing");
    }
    return list;
}

/* ---- Lines ---- */

static void strip_comment(char *line)
{
    bool quoted = false;
    for (char *p = line; *p; p++) {
        if (quoted && *p == '\\' && (PLANTED(comments) ? p[1] == '"' : p[1] != '\0')) {
            p++;
        } else if (*p == '"') {
            quoted = !quoted;
        } else if (*p == '#' && !quoted) {
            *p = '\0';
            return;
        }
    }
}

static void read_header(struct loader *l)
{
    struct name name = read_name(l);
    struct section *parent = NULL;
    l->current = find_section(l, name);
    if (take(l, ":")) {
        parent = find_section(l, read_name(l));
        require(l, parent && !l->current, "the section cannot have this parent");
    }
    require(l, take(l, "]"), "the header is not closed");
    if (l->current)
        return;
    l->current = allocate(l, sizeof *l->current);
    *l->current = (struct section){l->sections, parent, name, .hash = hash(2166136261U, name)};
    l->sections = l->current;
}

static void read_setting(struct loader *l)
{
    require(l, l->current, "a setting needs a section");
    struct name key = read_name(l);
    if (same(key, named("unset"))) {
        unset(l, read_name(l));
    } else if (take(l, "+=")) {
        extend(l, key, read_value(l, 0));
    } else if (take(l, "?=")) {
        struct loader_value value = read_value(l, 0);
        if (!look_up(l, l->current, key))
            set(l, key, value);
    } else {
        require(l, take(l, "="), "an equals sign is missing");
        set(l, key, read_value(l, 0));
    }
}

static void read_lines(struct loader *l, char *rest)
{
    while (rest) {
        l->next = strsep(&rest, "\n");
        strip_comment(l->next);
        if (take(l, "["))
            read_header(l);
        else if (peek(l))
            read_setting(l);
        require(l, !peek(l), "the line goes on too long");
    }
}

/* ---- The interface ---- */

struct loader *loader_new(void)
{
    struct loader *l = calloc(1, sizeof *l);
    if (!l)
        abort();
    resize(l, FIRST_CAPACITY);
    return l;
}

void loader_free(struct loader *l)
{
    while (l->chunks) {
        struct chunk *chunk = l->chunks;
        l->chunks = chunk->next;
        free(chunk);
    }
    free(l);
}

const char *loader_read(struct loader *l, const char *text)
{
    if (setjmp(l->refusal))
        return l->error;
    size_t size = strlen(text) + 1;
    read_lines(l, memcpy(allocate(l, size), text, size));
    return NULL;
}

const struct loader_value *loader_get(struct loader *l, const char *section, const char *key)
{
    struct section *s = find_section(l, named(section));
    return s ? look_up(l, s, named(key)) : NULL;
}
