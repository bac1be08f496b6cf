/* A choice is the recorded answer to one draw, and a choice sequence holds those of a whole case.
 * It has decoded values and not random bytes, so it replays the same whichever strategy found
 * it. */
#ifndef BEDIV_CASE_CHOICE_H
#define BEDIV_CASE_CHOICE_H

#include "base/view.h"

#include <string.h>

/* How a kind's value is held, and so which kinds can stand in for each other in a replay. */
enum choice_form { FORM_FLAG, FORM_UNSIGNED, FORM_SIGNED, FORM_REAL, FORM_TEXT, FORM_VERSION };

/* Each kind of choice, its name in a case file, and its form. The structural kinds, which decide an
 * input's shape, come first. A VERSION is not a real choice: it notes which version of a built-in
 * generator made the choices after it. A GENERATOR holds the text of a generator spec
 * (generators/spec.h). An ALLOCATION says which one fails (allocations.h). A FEED is an enum feed.
 * A VERBATIM is a piece of a file, which is kept, moved or dropped whole, but never edited. */
#define CHOICE_KINDS(X)                      \
    X(MAYBE, "maybe", FORM_FLAG)             \
    X(CHANCE, "chance", FORM_FLAG)           \
    X(REPEAT, "repeat", FORM_FLAG)           \
    X(CHOOSE, "choose", FORM_UNSIGNED)       \
    X(WEIGHTED, "weighted", FORM_UNSIGNED)   \
    X(INT, "int", FORM_SIGNED)               \
    X(UINT, "uint", FORM_UNSIGNED)           \
    X(PICK, "pick", FORM_UNSIGNED)           \
    X(DOUBLE, "double", FORM_REAL)           \
    X(ANY_DOUBLE, "any-double", FORM_REAL)   \
    X(BYTES, "bytes", FORM_TEXT)             \
    X(STRING, "string", FORM_TEXT)           \
    X(WORD, "word", FORM_TEXT)               \
    X(VERSION, "version", FORM_VERSION)      \
    X(GENERATOR, "generator", FORM_TEXT)     \
    X(TOKEN, "token", FORM_TEXT)             \
    X(ALLOCATION, "allocation", FORM_SIGNED) \
    X(FEED, "feed", FORM_UNSIGNED)           \
    X(VERBATIM, "verbatim", FORM_TEXT)

#define CHOICE_ENUMERATOR(kind, name, form) CHOICE_##kind,
enum choice_kind { CHOICE_KINDS(CHOICE_ENUMERATOR) CHOICE_KIND_COUNT };

const char *choice_name(enum choice_kind kind);

static inline enum choice_form choice_form(enum choice_kind kind)
{
#define CHOICE_FORM(kind, name, form) form,
    static const uint8_t forms[] = {CHOICE_KINDS(CHOICE_FORM)};
    return (enum choice_form)forms[kind];
}

static inline bool choice_is_integer(enum choice_kind kind)
{
    return kind == CHOICE_INT || kind == CHOICE_UINT || kind == CHOICE_CHOOSE ||
           kind == CHOICE_PICK;
}

static inline bool choice_is_structural(enum choice_kind kind)
{
    return kind <= CHOICE_WEIGHTED;
}

/* What bd_feed gives the subject. A case is *fed* if that is the bytes of its next choice. No fresh
 * case is. */
enum feed { FEED_GENERATED, FEED_DAMAGED, FEED_BYTES };

/* The generator whose one draw is a libFuzzer harness's input. */
#define SPEC_BYTES "bytes"

/* The choices that bytes could take the place of, to make a case a fed one. Those bytes follow a
 * choice of the kind, which is FEED or GENERATOR. `end` is 0 if there are none. */
struct replaceable {
    enum choice_kind kind;
    uint32_t first, end;
};

/* The most that --max-choices can be, and so the most that a case file may hold. */
enum { CHOICE_LIMIT = 10 * 1000 * 1000 };

/* In bytes. A raw input may be this long where no case is saved, as under libFuzzer's flags. */
enum { RAW_INPUT_LIMIT = 256 << 20 };

struct choice {
    uint64_t value; /* an integer, a double's bits, or its text's offset in `bytes` */
    uint32_t size;  /* of its text */
    uint32_t kind;
};

static inline bool choice_feeds_bytes(const struct choice *choice)
{
    return choice->kind == CHOICE_FEED && choice->value == FEED_BYTES;
}

/* A choice sequence: the choices of one case, in order, and the bytes of their texts. It does not
 * own them. */
struct choices {
    const struct choice *items;
    const char *bytes;
    size_t count, byte_count;
};

static inline struct view choices_text(const struct choices *choices, size_t index)
{
    return (struct view){choices->bytes + choices->items[index].value, choices->items[index].size};
}

/* These add to a sequence that started as zero and has grown only through them. The last frees
 * such a sequence, and makes it zero again. */
void choices_add(struct choices *choices, enum choice_kind kind, uint64_t value);
void choices_add_text(struct choices *choices, enum choice_kind kind, struct view text);
void choices_add_range(struct choices *choices, const struct choices *from, size_t first,
                       size_t end);
void choices_clear(struct choices *choices);

/* Whether a sequence is safe to read, if it comes from memory that a subject may have
 * overwritten. */
bool choices_is_sound(const struct choices *choices);

/* Copies a sequence into `room`, which has choices_size bytes and is aligned for a choice. */
size_t choices_size(const struct choices *choices);
struct choices choices_copy(const struct choices *choices, void *room);

/* A copy on the heap. */
struct choices choices_duplicate(const struct choices *choices);
void choices_free(struct choices *duplicate);

/* Whether `count` choices from each of two places are the same. Two texts are only if they are one.
 */
static inline bool choices_match_at(const struct choices *choices, size_t a, size_t b, size_t count)
{
    return memcmp(choices->items + a, choices->items + b, count * sizeof *choices->items) == 0;
}

/* A hash of the structural choices alone, or 0 if there are none. */
uint64_t choices_shape(const struct choices *choices);

/* A hash of all the choices. */
uint64_t choices_hash(const struct choices *choices);

/* Whether it is one draw of bytes after a generator's name, as a libFuzzer harness gets by default.
 * No edit can change what such a case means. */
static inline bool choices_are_raw_input(const struct choices *choices)
{
    return choices->count == 2 && choices->items[0].kind == CHOICE_GENERATOR &&
           choices->items[1].kind == CHOICE_BYTES;
}

static inline bool choices_have_allocation_at(const struct choices *choices, size_t index)
{
    return index < choices->count && choices->items[index].kind == CHOICE_ALLOCATION;
}

/* The value of its ALLOCATION, or 0. */
int64_t choices_failing_allocation(const struct choices *choices);

/* What a sequence takes from a case's budget. */
static inline size_t choices_cost(const struct choices *choices)
{
    return choices->count + choices->byte_count;
}

/* The value of a VERSION choice has the version's number in its low byte, and up to seven letters
 * of the generator's name above that. */
enum { VERSION_NAME_MAX = 7, VERSION_NUMBER_MAX = 255 };
uint64_t choice_version(const char *name, size_t size, unsigned number);

static inline uint64_t double_bits(double value)
{
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline double double_from_bits(uint64_t bits)
{
    double value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

#define SIGN_BIT (UINT64_C(1) << 63)

/* Turns a double's bits into an integer that is in the same order, and back. */
static inline uint64_t double_rank(uint64_t bits)
{
    return bits & SIGN_BIT ? ~bits : bits ^ SIGN_BIT;
}

static inline uint64_t double_unrank(uint64_t rank)
{
    return rank & SIGN_BIT ? rank ^ SIGN_BIT : ~rank;
}

#endif
