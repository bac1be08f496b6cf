/* The corpus: the cases that the strategy keeps. Workers add them to shared memory, and the
 * supervisor writes them to disk. */
#ifndef BEDIV_CORPUS_CORPUS_H
#define BEDIV_CORPUS_CORPUS_H

#include "case/casefile.h"
#include "corpus/owners.h"
#include "shm/append_log.h"

struct corpus {
    struct append_log cases;
    size_t saved;    /* how many of them the supervisor has dealt with */
    size_t files;    /* in the folder, those of earlier sessions among them */
    uint64_t *names; /* of the saved ones' files, or 0 for one that was lost or superseded */

    struct owners owners;
    size_t unsaved;    /* how many of the owners' last cases */
    uint64_t *removed; /* the names of the files that have been, until a shard has unlisted them */
    size_t removed_count;
};

struct corpus corpus_create(struct shared *shared, enum store store);
void corpus_free(struct corpus *corpus);
void corpus_add(const struct corpus *corpus, const struct casefile *file, struct features features);

size_t corpus_size_of(const struct corpus *corpus, size_t index);

/* Fails if there is no such case, or it has been written over. */
bool corpus_get(const struct corpus *corpus, size_t index, struct choices *choices);

/* There are none for a case that corpus_get would fail on. */
struct features corpus_features_of(const struct corpus *corpus, size_t index);

/* FOLDER/NAME.case, on the heap. */
char *corpus_path(const char *folder, uint64_t name);

/* Writes the new cases into a folder, each under its casefile_name, but no more than `most` of
 * them. Once all are written, it removes the superseded ones that it has written itself. */
bool corpus_save(struct corpus *corpus, const char *folder, const char *property, size_t most,
                 struct error *error);

#endif
