/* Choices: what a generator asks for, who answers, and what is kept of the answer. */
#ifndef BEDIV_CASE_CHOICE_H
#define BEDIV_CASE_CHOICE_H

#include "base/view.h"

#include <string.h>

/* How a kind's value is held, and so which kinds can stand in for each other in a replay. */
enum choice_form { FORM_FLAG, FORM_UNSIGNED, FORM_SIGNED, FORM_REAL, FORM_TEXT, FORM_VERSION };

/* The kind, its name in a case file, and its form. The structural kinds come first. A VERSION is no
 * real choice: it notes which version of a ready generator made the choices after it. A GENERATOR
 * names one that was picked at run time, and then its options, with a NUL before each. */
#define CHOICE_KINDS(X)                    \
    X(MAYBE, "maybe", FORM_FLAG)           \
    X(CHANCE, "chance", FORM_FLAG)         \
    X(REPEAT, "repeat", FORM_FLAG)         \
    X(CHOOSE, "choose", FORM_UNSIGNED)     \
    X(WEIGHTED, "weighted", FORM_UNSIGNED) \
    X(INT, "int", FORM_SIGNED)             \
    X(UINT, "uint", FORM_UNSIGNED)         \
    X(PICK, "pick", FORM_UNSIGNED)         \
    X(DOUBLE, "double", FORM_REAL)         \
    X(ANY_DOUBLE, "any-double", FORM_REAL) \
    X(BYTES, "bytes", FORM_TEXT)           \
    X(STRING, "string", FORM_TEXT)         \
    X(WORD, "word", FORM_TEXT)             \
    X(VERSION, "version", FORM_VERSION)    \
    X(GENERATOR, "generator", FORM_TEXT)   \
    X(TOKEN, "token", FORM_TEXT)

#define CHOICE_ENUMERATOR(kind, name, form) CHOICE_##kind,
enum choice_kind { CHOICE_KINDS(CHOICE_ENUMERATOR) CHOICE_KIND_COUNT };

const char *choice_name(enum choice_kind kind);
enum choice_form choice_form(enum choice_kind kind);

static inline bool choice_is_structural(enum choice_kind kind)
{
    return kind <= CHOICE_WEIGHTED;
}

/* The most that --max-choices can be, and so the most that a case file may hold. */
enum { CHOICE_LIMIT = 10 * 1000 * 1000 };

struct choice {
    uint64_t
        value;     /* an integer, a double's bits, or where its text starts in the script's bytes */
    uint32_t size; /* of its text */
    uint32_t kind;
};

/* The decoded choices of one case, in order. It does not own them. */
struct choices {
    const struct choice *items;
    const char *bytes;
    size_t count, byte_count;
};

static inline struct view choices_text(const struct choices *choices, size_t index)
{
    return (struct view){choices->bytes + choices->items[index].value, choices->items[index].size};
}

/* These add to a script that started as zero, and has only grown so. Its choices and its bytes are
 * then two blocks on the heap. */
void choices_add(struct choices *choices, enum choice_kind kind, uint64_t value);
void choices_add_text(struct choices *choices, enum choice_kind kind, struct view text);

/* Whether a script from untrusted memory is safe to read. */
bool choices_is_sound(const struct choices *choices);

/* Copies a script into choices_size bytes, aligned for a choice. */
size_t choices_size(const struct choices *choices);
struct choices choices_copy(const struct choices *choices, void *room);

/* A copy on the heap. */
struct choices choices_duplicate(const struct choices *choices);
void choices_free(struct choices *duplicate);

/* A hash of the structural choices alone, or 0 if there are none. */
uint64_t choices_shape(const struct choices *choices);

/* A hash of all the choices. */
uint64_t choices_hash(const struct choices *choices);

/* What a script takes from a case's budget. */
static inline size_t choices_cost(const struct choices *choices)
{
    return choices->count + choices->byte_count;
}

/* A version's value: up to seven letters of the generator's name, then the number in the low byte.
 */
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

#endif
