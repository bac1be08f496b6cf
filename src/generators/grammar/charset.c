#include "generators/grammar/charset.h"

#include <string.h>
#include <strings.h>

void charset_add(struct charset *set, uint32_t lo, uint32_t hi)
{
    if (lo > hi || hi > LAST_CHARACTER)
        return;
    APPEND(set->items, set->count, (struct interval){lo, hi});
}

void charset_add_all(struct charset *set, const struct charset *other)
{
    for (size_t i = 0; i < other->count; i++)
        charset_add(set, other->items[i].lo, other->items[i].hi);
}

/* ---- Unicode properties, each as pairs of bounds for a sample of its characters ---- */

// clang-format off
#define UPPER 'A', 'Z', 0xc0, 0xd6, 0xd8, 0xde, 0x391, 0x3a1, 0x3a3, 0x3ab, 0x400, 0x42f
#define LOWER 'a', 'z', 0xb5, 0xb5, 0xdf, 0xf6, 0xf8, 0xff, 0x3ac, 0x3ce, 0x430, 0x45f
#define HAN 0x4e00, 0x9fa5, 0x20000, 0x2a6d6
#define OTHER_LETTERS 0x5d0, 0x5ea, 0x621, 0x63a, 0x3041, 0x3096, 0x30a1, 0x30fa, 0xac00, 0xd7a3, HAN
#define LETTERS UPPER, LOWER, OTHER_LETTERS, 0x100, 0x2c1
#define DIGITS '0', '9', 0x660, 0x669, 0x966, 0x96f
#define NUMERALS 0x2160, 0x2182
#define ACCENTS 0x300, 0x36f
#define CONNECTORS '_', '_', 0x203f, 0x2040
#define SPACES ' ', ' ', 0xa0, 0xa0, 0x2000, 0x200a, 0x3000, 0x3000
#define MATHEMATICS '+', '+', '<', '>', '|', '|', '~', '~', 0xd7, 0xd7, 0x2200, 0x22ff
#define CURRENCIES '$', '$', 0xa2, 0xa5, 0x20a0, 0x20b5
#define PICTURES 0x1f600, 0x1f64f
#define PROPERTY(names, ...) {names, (const uint32_t[]){__VA_ARGS__}, LENGTH(((const uint32_t[]){__VA_ARGS__}))}

static const struct property {
    const char *names;
    const uint32_t *bounds;
    size_t count;
} properties[] = {
    PROPERTY("L Letter Alpha Alphabetic", LETTERS),
    PROPERTY("ID_Start IDS XID_Start XIDS", LETTERS, NUMERALS),
    PROPERTY("ID_Continue IDC XID_Continue XIDC", LETTERS, NUMERALS, DIGITS, ACCENTS, CONNECTORS),
    PROPERTY("Alnum", LETTERS, DIGITS),
    PROPERTY("Lu Uppercase_Letter Upper Uppercase", UPPER),
    PROPERTY("Ll Lowercase_Letter Lower Lowercase", LOWER),
    PROPERTY("LC Cased_Letter Cased", UPPER, LOWER),
    PROPERTY("Lt Titlecase_Letter", 0x1c5, 0x1c5, 0x1c8, 0x1c8),
    PROPERTY("Lm Modifier_Letter", 0x2b0, 0x2c1),
    PROPERTY("Lo Other_Letter", OTHER_LETTERS),
    PROPERTY("N Number", DIGITS, NUMERALS, 0xbc, 0xbe),
    PROPERTY("Nd Decimal_Number Digit", DIGITS),
    PROPERTY("Nl Letter_Number", NUMERALS),
    PROPERTY("No Other_Number", 0xbc, 0xbe),
    PROPERTY("M Mark Mn Nonspacing_Mark", ACCENTS),
    PROPERTY("Mc Spacing_Mark", 0x93e, 0x940),
    PROPERTY("Me Enclosing_Mark", 0x20dd, 0x20e0),
    PROPERTY("P Punctuation Punct", '!', '#', '%', '*', ',', '/', ':', ';', '?', '@', '[', ']',
             '{', '{', '}', '}', CONNECTORS, 0x2010, 0x2027),
    PROPERTY("Pc Connector_Punctuation", CONNECTORS),
    PROPERTY("Pd Dash_Punctuation", '-', '-', 0x2010, 0x2015),
    PROPERTY("Ps Open_Punctuation", '(', '(', '[', '[', '{', '{'),
    PROPERTY("Pe Close_Punctuation", ')', ')', ']', ']', '}', '}'),
    PROPERTY("Pi Initial_Punctuation", 0xab, 0xab, 0x2018, 0x2018),
    PROPERTY("Pf Final_Punctuation", 0xbb, 0xbb, 0x2019, 0x2019),
    PROPERTY("Po Other_Punctuation", '!', '#', '%', '\'', '*', '*', ',', ',', '.', '/', ':', ';',
             '?', '@', '\\', '\\'),
    PROPERTY("S Symbol", MATHEMATICS, CURRENCIES, PICTURES, '^', '^', '`', '`'),
    PROPERTY("Sm Math_Symbol Math", MATHEMATICS),
    PROPERTY("Sc Currency_Symbol", CURRENCIES),
    PROPERTY("Sk Modifier_Symbol", '^', '^', '`', '`'),
    PROPERTY("So Other_Symbol Emoji Emoji_Presentation Extended_Pictographic", PICTURES),
    PROPERTY("Z Separator", SPACES, 0x2028, 0x2029),
    PROPERTY("Zs Space_Separator", SPACES),
    PROPERTY("Zl Line_Separator", 0x2028, 0x2028),
    PROPERTY("Zp Paragraph_Separator", 0x2029, 0x2029),
    PROPERTY("White_Space WSpace Space", SPACES, '\t', '\r', 0x85, 0x85, 0x2028, 0x2029),
    PROPERTY("Pattern_White_Space", ' ', ' ', '\t', '\r', 0x85, 0x85, 0x2028, 0x2029),
    PROPERTY("C Other Cc Control Cntrl", 0, 0x1f, 0x7f, 0x9f),
    PROPERTY("Cf Format", 0xad, 0xad, 0x200b, 0x200f),
    PROPERTY("Cs Surrogate", 0xd800, 0xdfff),
    PROPERTY("Co Private_Use", 0xe000, 0xf8ff),
    PROPERTY("Cn Unassigned", 0xfdd0, 0xfdef),
    PROPERTY("Other_ID_Start OIDS", 0x2118, 0x2118, 0x212e, 0x212e),
    PROPERTY("Other_ID_Continue OIDC", 0xb7, 0xb7, 0x387, 0x387),
    PROPERTY("Hex_Digit Hex ASCII_Hex_Digit XDigit", '0', '9', 'A', 'F', 'a', 'f'),
    PROPERTY("ASCII InBasic_Latin", 0, 0x7f),
    PROPERTY("Latin Latn", 'A', 'Z', 'a', 'z', 0xc0, 0xd6, 0xd8, 0xf6, 0xf8, 0x2b8),
    PROPERTY("Greek Grek", 0x391, 0x3a1, 0x3a3, 0x3e1),
    PROPERTY("Cyrillic Cyrl", 0x400, 0x484),
    PROPERTY("Hebrew Hebr", 0x5d0, 0x5ea),
    PROPERTY("Arabic Arab", 0x621, 0x63a),
    PROPERTY("Hiragana Hira", 0x3041, 0x3096),
    PROPERTY("Katakana Kana", 0x30a1, 0x30fa),
    PROPERTY("Hangul Hang", 0xac00, 0xd7a3),
    PROPERTY("Han Hani Ideographic", HAN),
};
// clang-format on

static bool is_named(const struct property *property, struct view name)
{
    for (struct view rest = view_of(property->names); rest.size;) {
        struct view word = view_take_word(&rest);
        if (word.size == name.size && strncasecmp(word.data, name.data, name.size) == 0)
            return true;
    }
    return false;
}

bool charset_add_property(struct charset *set, struct view name)
{
    const char *equals = memchr(name.data, '=', name.size);
    name = view_skip(name, equals ? (size_t)(equals - name.data) + 1 : 0);
    for (const struct property *each = properties; each < properties + LENGTH(properties); each++) {
        if (!is_named(each, name))
            continue;
        for (size_t i = 0; i < each->count; i += 2)
            charset_add(set, each->bounds[i], each->bounds[i + 1]);
        return true;
    }
    return false;
}

/* ---- Normalised sets ---- */

static int by_start(const void *left, const void *right)
{
    return COMPARE(((const struct interval *)left)->lo, ((const struct interval *)right)->lo);
}

static void add_other_case(struct charset *set, struct interval given, uint32_t a)
{
    uint32_t lo = MAX(given.lo, a);
    uint32_t hi = MIN(given.hi, a + 'z' - 'a');
    if (lo <= hi)
        charset_add(set, character_other_case(lo), character_other_case(hi));
}

void charset_normalise(struct charset *set, bool ignores_case, bool is_negated)
{
    for (size_t i = 0, count = set->count; ignores_case && i < count; i++) {
        add_other_case(set, set->items[i], 'a');
        add_other_case(set, set->items[i], 'A');
    }
    if (set->count)
        qsort(set->items, set->count, sizeof *set->items, by_start);
    struct charset normal = {0};
    uint32_t next = 0;
    for (size_t i = 0; i < set->count;) {
        struct interval joined = set->items[i];
        for (; i < set->count && set->items[i].lo <= joined.hi + 1; i++)
            joined.hi = MAX(joined.hi, set->items[i].hi);
        if (!is_negated)
            charset_add(&normal, joined.lo, joined.hi);
        else if (next < joined.lo)
            charset_add(&normal, next, joined.lo - 1);
        next = joined.hi + 1;
    }
    if (is_negated && next <= LAST_CHARACTER)
        charset_add(&normal, next, LAST_CHARACTER);
    charset_free(set);
    *set = normal;
}

bool charset_has(const struct charset *set, uint32_t character)
{
    size_t lo = 0;
    for (size_t hi = set->count; lo < hi;) {
        size_t middle = (lo + hi) / 2;
        if (set->items[middle].hi < character)
            lo = middle + 1;
        else
            hi = middle;
    }
    return lo < set->count && set->items[lo].lo <= character;
}

void charset_free(struct charset *set)
{
    free(set->items);
    *set = (struct charset){0};
}
