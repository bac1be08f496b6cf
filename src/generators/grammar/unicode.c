/* The two tables of names are text, which is small and needs no relocation when a program loads.
 * Each line has names between spaces, a colon, and what they stand for. In `property_names` that is
 * a property's short name. In `named_sets` it is the sizes of the runs of characters that lie
 * outside and inside the set, in turn. Each is a number in base 26, whose last digit is a
 * capital. */
#include "generators/grammar/unicode.h"

#include "base/utf8.h"

enum { BASE = 26, FIRST_PRINTABLE_LATIN_1 = 0xa0, REPLACEMENT_CHARACTER = 0xfffd };

struct case_run {
    uint32_t lo, hi;
    int32_t shift;
};

#include "generators/grammar/unicode_tables.inc"

/* ---- Properties ---- */

static char *loosen(struct view name)
{
    char *loose = memory_zeroed(name.size + 1, 1);
    for (size_t i = 0, size = 0; i < name.size; i++) {
        char byte = name.data[i];
        if (!strchr(" -_", byte))
            loose[size++] = (char)(byte >= 'A' && byte <= 'Z' ? byte - 'A' + 'a' : byte);
    }
    return loose;
}

/* Its `data` is NULL if the table lacks the name. */
static struct view look_up(const char *table, const char *name)
{
    AUTO_FREE char *spaced = text_format(" %s ", name);
    const char *found = strchr(name, ':') ? NULL : strstr(table, spaced);
    const char *value = found ? strchr(found, ':') + 1 : NULL;
    return (struct view){value, value ? strcspn(value, "\n") : 0};
}

static struct view find_set(struct view name)
{
    AUTO_FREE char *loose = loosen(name);
    char *equals = strchr(loose, '=');
    if (!equals)
        return look_up(named_sets, loose);
    *equals = '\0';
    struct view property = look_up(property_names, loose);
    property = property.data ? property : view_of(loose);
    AUTO_FREE char *whole = text_format("%.*s=%s", (int)property.size, property.data, equals + 1);
    return look_up(named_sets, whole);
}

static uint32_t take_number(const char **at)
{
    uint32_t number = 0;
    while (**at >= 'a')
        number = number * BASE + (uint32_t)(*(*at)++ - 'a');
    return number * BASE + (uint32_t)(*(*at)++ - 'A');
}

bool unicode_add_property(struct charset *set, struct view name)
{
    struct view runs = find_set(name);
    if (!runs.data)
        return false;
    uint32_t end = 0;
    for (const char *at = runs.data; at < runs.data + runs.size;) {
        uint32_t lo = end + take_number(&at);
        end = lo + take_number(&at);
        charset_add(set, lo, end - 1);
    }
    return true;
}

/* ---- Case ---- */

static int compare_with_run(const void *key, const void *element)
{
    uint32_t character = *(const uint32_t *)key;
    const struct case_run *run = element;
    return (character > run->hi) - (character < run->lo);
}

uint32_t unicode_other_case(uint32_t character)
{
    if (character < 0x80)
        return character_is_ascii_letter(character) ? character ^ 0x20 : character;
    const struct case_run *run =
        bsearch(&character, case_runs, LENGTH(case_runs), sizeof *run, compare_with_run);
    return run ? character + (uint32_t)run->shift : character;
}

static void add_other_case(struct charset *set, uint32_t lo, uint32_t hi)
{
    uint32_t other_lo = unicode_other_case(lo);
    uint32_t other_hi = unicode_other_case(hi);
    if (lo <= hi && other_lo != lo && other_hi - other_lo == hi - lo)
        charset_add(set, other_lo, other_hi);
}

void unicode_add_other_case(struct charset *set)
{
    for (size_t i = 0, count = set->count; i < count; i++) {
        struct interval given = set->items[i];
        add_other_case(set, MAX(given.lo, 'a'), MIN(given.hi, 'z'));
        add_other_case(set, MAX(given.lo, 'A'), MIN(given.hi, 'Z'));
        add_other_case(set, MAX(given.lo, 0x80), given.hi);
    }
}

/* ---- Stray bytes ---- */

size_t unicode_decode_leniently(struct view text, uint32_t *character)
{
    size_t size = utf8_decode(text.data, text.size, character);
    uint8_t byte = (uint8_t)text.data[0];
    if (!size)
        *character = byte >= FIRST_PRINTABLE_LATIN_1 ? byte : REPLACEMENT_CHARACTER;
    return MAX(size, 1);
}
