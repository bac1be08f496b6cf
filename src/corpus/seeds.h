/* The cases that a worker runs before the search: a campaign's corpus, or in a test the cases that
 * the user has committed, and then those of --seeds. */
#ifndef BEDIV_CORPUS_SEEDS_H
#define BEDIV_CORPUS_SEEDS_H

#include "case/casefile.h"
#include "executor/settings.h"

enum { SEEDS_SLACK = 128 }; /* in a budget, for the choices around a file */

enum seed_origin { SEED_OF_CORPUS, SEED_COMMITTED, SEED_GIVEN };

struct seed {
    struct casefile file;
    char *path;
    enum seed_origin origin;
    bool is_only_replayed; /* it runs whole, and the strategy never sees it */
    bool is_bytes;         /* and not structure */
    bool is_repeat;        /* another seed stands for the same file */

    /* A generator may write a file's tokens with blanks or line ends of its own. These choices, of
     * which other seeds have none, then make the file's very bytes. They are only replayed. */
    struct choices original;
};

struct seeds {
    /* Set by the owner, before any is added. */
    bool are_only_replayed; /* all of them, as in a test */
    bool may_be_empty;      /* a folder of them, as a corpus of libFuzzer's is at first */
    bool may_raise_budget;  /* --max-choices was not given */

    struct seed *items;
    size_t count;
    size_t files;            /* in the corpus, those that did not load among them */
    size_t first_end;        /* the count after the first path of --seeds */
    size_t largest_cost;     /* of those that are only replayed */
    size_t budget;           /* that the others call for, if it may be raised */
    struct strings unloaded; /* why, for each that the user gave and that cannot be run */
    size_t unloaded_given;   /* how many of those are of --seeds */
};

/* Adds the .case files of a campaign's corpus. A missing folder is empty. */
bool seeds_load_corpus(struct seeds *seeds, const char *folder,
                       const struct exec_settings *settings, struct error *error);

/* Adds some of the cases in a few such folders, in a random order: at most so many, and as many as
 * load in that time. Returns how many it has left out. */
struct corpus_sample {
    uint64_t most;
    double seconds;
    uint64_t seed;
};

size_t seeds_load_sample(struct seeds *seeds, const struct strings *folders,
                         struct corpus_sample sample, const struct exec_settings *settings);

void seeds_free(struct seeds *seeds);

/* Takes the seed's choices over, and copies its path. It calls for a budget of its cost and the
 * slack. */
void seeds_add(struct seeds *seeds, struct seed seed, size_t slack);

/* Reads a case of the property, and loads its generator. After a failure `file` is zero. */
bool seeds_load_case(struct casefile *file, const char *path, const struct exec_settings *settings,
                     struct error *error);

/* The same, but a file that does not load is named in a warning. */
bool seeds_read_case(struct casefile *file, const char *path, const struct exec_settings *settings);

#endif
