/* A domain describes what one draw may return. A source is whatever answers draws: a strategy, a
 * replay or the shrinker. Generators see neither, so one generator serves every source. */
#ifndef BEDIV_CASE_DOMAIN_H
#define BEDIV_CASE_DOMAIN_H

#include "base/rng.h"
#include "case/choice.h"

struct bd_case;

struct alphabet {
    struct view all;
    size_t count;           /* of characters */
    const uint32_t *starts; /* count + 1 offsets, or NULL if each character is one byte */
};

/* A set of texts that a generator defines, such as the tokens of one type in a grammar. `has` tests
 * a text. `make` gives a random one, or the simplest if `rng` is NULL, which lasts until its next
 * call. `longest_prefix` is optional: the size of the longest start of a text that is in the set,
 * or SIZE_MAX if there is none.
 *
 * `mutate` and `simplify` are optional too. They take a text of the set that is not an earlier
 * result, and give one that lasts as `make`'s does. The first makes a small random change. The
 * second gives the simpler texts that are one edit away, by their numbers from 0, and NULL `data`
 * after the last. It must agree with language_compare. */
struct language {
    bool (*has)(struct language *language, struct view text);
    struct view (*make)(struct language *language, struct rng *rng); /* NULL gives the simplest */
    size_t (*longest_prefix)(struct language *language, struct view text);
    struct view (*mutate)(struct language *language, struct view text, struct rng *rng);
    struct view (*simplify)(struct language *language, struct view text, size_t number);
    const char *function; /* that draws from it, if its draws state bounds */
};

/* The characters of ASCII from the simplest on: the printable ones, in bd_string's order, and then
 * the controls. */
enum { ASCII_COUNT = 128, PRINTABLE_COUNT = 95 };
extern const char language_ascii_order[ASCII_COUNT + 1];

/* Negative if `a` is the simpler text: the shorter, or else the one with the earlier character. */
int language_compare(struct view a, struct view b);

struct domain {
    enum choice_kind kind;
    uint64_t lo, hi; /* inclusive, in a choice's form; for text, the length in characters */
    union {
        uint32_t odds;  /* CHANCE and REPEAT: true comes up this often in 2^32, as for a FEED does
                           damage; ALLOCATION: 0 if none is to fail */
        uint64_t fresh; /* VERSION: the one that a fresh case gets */
        uint64_t total; /* WEIGHTED: the sum of the weights */
    };
    union {
        const unsigned *weights;
        const struct alphabet *alphabet;
        const struct dictionary *words;
        struct language *language;
    };
    char *room; /* for text: where its bytes go */
    size_t room_size;
    bool is_fresh; /* the odds must hold, so a mutant should not copy its parent's answer */
};

static inline bool domain_has_language(const struct domain *domain)
{
    return domain->kind == CHOICE_GENERATOR || domain->kind == CHOICE_TOKEN ||
           domain->kind == CHOICE_VERBATIM;
}

struct unchanged_span {
    uint64_t id; /* it never comes to mean another span; 0 is for none */
    size_t choice_count;
};

/* How a source copies whole spans from a parent case, for a generator that can then skip them.
 * `find` is called in a span that has just opened and is sure to draw, and tells whether the source
 * means to answer from a span of the parent's with no change. If so, `copy` can record those
 * choices and the spans inside. If it fails, it has recorded nothing. */
struct span_copier {
    struct unchanged_span (*find)(struct span_copier *copier, struct bd_case *c);
    bool (*copy)(struct span_copier *copier, struct bd_case *c);
    size_t fresh_answers; /* grows when a draw finds no choice of the parent's that fits */
};

/* `supply` returns a value inside the domain. For text it writes into the domain's `room` and
 * returns the size; a size past `room_size` puts the case over budget.
 *
 * A source that only decodes byte streams (stream.h) sets `structure` and `values` instead, and has
 * no `supply`. Most draws then decode inline, with no call. The two may be one stream. */
struct source {
    uint64_t (*supply)(struct source *source, const struct domain *domain);
    struct stream *structure, *values;
    bool wants_spans;           /* recording them costs as much as recording the choices */
    struct bd_case *owner;      /* the case that it is answering */
    struct span_copier *copier; /* optional */

    /* Both optional, and described in allocations.h. */
    struct allocation_list *allocation_list;
    uint32_t aimed_site; /* its first allocation fails, and the choice is made to say so */
};

/* False, the first alternative, the number nearest zero, or the shortest text. It answers as
 * `supply` does. */
uint64_t domain_simplest(const struct domain *domain);

bool domain_has_real(const struct domain *domain, uint64_t bits);

static inline bool domain_has_value(const struct domain *domain, uint64_t value)
{
    if (UNLIKELY(domain->kind == CHOICE_DOUBLE || domain->kind == CHOICE_ANY_DOUBLE))
        return domain_has_real(domain, value);
    return value - domain->lo <= domain->hi - domain->lo &&
           (domain->kind != CHOICE_WEIGHTED || domain->weights[value] > 0);
}

bool domain_has_text(const struct domain *domain, struct view text);

/* Puts text into the room if it fits, and returns its size. */
uint64_t domain_put_text(const struct domain *domain, struct view text);

/* These map numbers of every kind to unsigned integers in the same order, and back, so that one
 * piece of code can compare and step through them all. */
uint64_t domain_rank(const struct domain *domain, uint64_t value);
uint64_t domain_unrank(const struct domain *domain, uint64_t rank);

static inline struct view alphabet_character(const struct alphabet *alphabet, size_t index)
{
    if (!alphabet->starts)
        return (struct view){alphabet->all.data + index, 1};
    size_t start = alphabet->starts[index];
    return (struct view){alphabet->all.data + start, alphabet->starts[index + 1] - start};
}

/* Takes a character off the front of `text`, which is not empty, and returns its index. Returns
 * `count` if it is not in the alphabet. */
size_t alphabet_take(const struct alphabet *alphabet, struct view *text);

#endif
