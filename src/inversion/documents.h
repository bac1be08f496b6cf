/* The inverter's answers inside a ready generator, which has a parser of its own. All its draws
 * count as one, whose answer is the part of the file that it is to make. */
#ifndef BEDIV_INVERSION_DOCUMENTS_H
#define BEDIV_INVERSION_DOCUMENTS_H

#include "base/error.h"
#include "case/replay.h"
#include "inversion/decision.h"

/* The zero value is outside any ready generator. It lasts for one run. */
struct documents {
    bool is_inside;
    struct choices parsed;
    struct replay replay;

    bool has_failed;
    struct error error; /* why the first text that did not parse did not; empty for JavaScript */

    /* A grammar makes a file's very bytes only from one choice. These are to take their place. */
    struct parsed_sentence {
        size_t at;
        struct choices choices;
    } * sentences;
    size_t sentence_count;
};

static inline bool documents_begin_with(const struct domain *domain)
{
    return domain->kind == CHOICE_VERSION || domain->kind == CHOICE_GENERATOR;
}

/* Parses a text for the generator whose first draw this is, which is choice `at` of the case. If it
 * does not parse, the generator gets its simplest choices. */
void documents_begin(struct documents *self, const struct domain *domain, struct view text,
                     size_t at);

/* A document need not start where its generator was called, nor end with the file. */
void documents_list_repairs(const struct domain *domain, struct view file,
                            const struct mismatch *mismatch, struct repairs *repairs);

/* Adds a run's choices to `structure`, with those of each sentence in the place of its bytes. */
void documents_expand(const struct documents *self, const struct choices *choices,
                      struct choices *structure);

void documents_clear(struct documents *self);

#endif
