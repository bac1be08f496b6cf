/* The cases that a worker runs before the search: a campaign's corpus, or in a test the cases that
 * the user has committed, and then those of --seeds. */
#ifndef BEDIV_CORPUS_SEEDS_H
#define BEDIV_CORPUS_SEEDS_H

#include "case/casefile.h"
#include "executor/settings.h"

/* A budget grows to no more than this: a file of 1 MiB, and room around it. */
enum { SEEDS_SLACK = 128, SEEDS_MOST_BUDGET = (1 << 20) + 2 * SEEDS_SLACK };

enum seed_origin { SEED_OF_CORPUS, SEED_COMMITTED, SEED_GIVEN };

struct seed {
    struct casefile file;
    char *path;
    enum seed_origin origin;
    bool is_only_replayed; /* it runs whole, and the strategy never sees it */

    /* A grammar writes a file's tokens with separators of its own. These choices, of which other
     * seeds have none, make the file's very bytes. They are only replayed. */
    struct choices original;
};

struct seeds {
    /* Set by the owner, before any is added. */
    bool are_only_replayed; /* all of them, as in a test */
    bool may_raise_budget;  /* --max-choices was not given */

    struct seed *items;
    size_t count;
    size_t files;            /* in the corpus, those that did not load among them */
    size_t first_end;        /* the count after the first path of --seeds */
    size_t largest_cost;     /* of those that are only replayed */
    size_t budget;           /* that the others call for, if it may be raised */
    struct strings unloaded; /* why, for each that the user gave and that cannot be run */
};

/* Adds the .case files of a campaign's corpus. A missing folder is empty. */
bool seeds_load_corpus(struct seeds *seeds, const char *folder,
                       const struct exec_settings *settings, struct error *error);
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
