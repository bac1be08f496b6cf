/* The corpus: the cases that the strategy keeps. Workers add them to shared memory, and the
 * supervisor writes them to disk. */
#ifndef BEDIV_CORPUS_H
#define BEDIV_CORPUS_H

#include "base/error.h"
#include "base/log.h"
#include "case/choice.h"

struct corpus {
    struct log cases;
    size_t saved; /* how many of them the supervisor has dealt with */
    size_t files; /* in the folder, those of earlier starts among them */
};

struct corpus corpus_create(struct shared *shared);
void corpus_add(const struct corpus *corpus, const struct script *script);

size_t corpus_size_of(const struct corpus *corpus, size_t index);

/* Fails if there is no such case, or it has been written over. */
bool corpus_get(const struct corpus *corpus, size_t index, struct script *script);

/* Writes the new cases, each named by a hash of its text, but no more than `most` of them. */
bool corpus_save(struct corpus *corpus, const char *folder, const char *property, size_t most,
                 struct error *error);

#endif
