/* What one draw may return, and the interface of whatever answers it. */
#ifndef BEDIV_CASE_DOMAIN_H
#define BEDIV_CASE_DOMAIN_H

#include "base/rng.h"
#include "case/choice.h"

struct alphabet {
    struct view all;
    size_t count;           /* of characters */
    const uint32_t *starts; /* count + 1 offsets, or NULL if each character is one byte */
};

/* A set of texts that a generator defines. What it makes lasts until its next call. */
struct language {
    bool (*has)(struct language *language, struct view text);
    struct view (*make)(struct language *language, struct rng *rng); /* NULL gives the simplest */
};

struct domain {
    enum choice_kind kind;
    uint64_t lo,
        hi; /* inclusive, held as a choice's value is; for text, its length in characters */
    union {
        uint32_t odds;  /* CHANCE and REPEAT: true comes up this often in 2^32 */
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
    bool is_fresh; /* its odds are a promise, so a child should not inherit the answer */
};

static inline bool domain_has_language(const struct domain *domain)
{
    return domain->kind == CHOICE_GENERATOR || domain->kind == CHOICE_TOKEN;
}

/* Strategies, replay and shrinking are all sources. `supply` returns a value inside the domain. For
 * text it fills the room and returns the size; a size past the room's puts the case over budget.
 *
 * A source that only decodes streams names them instead, and has no `supply`. Each draw then
 * decodes in line, with no call. The two may be one stream. */
struct source {
    uint64_t (*supply)(struct source *source, const struct domain *domain);
    struct stream *structure, *values;
    bool wants_spans;      /* recording them costs as much as recording the choices */
    struct bd_case *asker; /* the case that it is answering */
};

/* False, the first alternative, the number nearest zero, or the shortest text: as from `supply`. */
uint64_t domain_simplest(const struct domain *domain);

bool domain_has_value(const struct domain *domain, uint64_t value);
bool domain_has_text(const struct domain *domain, struct view text);

/* Puts text into the room if it fits, and returns its size. */
uint64_t domain_put_text(const struct domain *domain, struct view text);

/* Numbers of every kind as unsigned ranks, in the order of their values, and back. */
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
