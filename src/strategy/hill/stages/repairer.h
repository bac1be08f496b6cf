/* Keeps checksums right in children (inference/checksums.h).
 *
 * A site becomes a checksum's once repairs with several different values have made it pass. From
 * then on it can be watched, and a child that fails there is run again with the repair. A site
 * whose repairs seldom help, or keep writing the same few values, is dropped. */
#ifndef BEDIV_STRATEGY_HILL_STAGES_REPAIRER_H
#define BEDIV_STRATEGY_HILL_STAGES_REPAIRER_H

#include "inference/checksums.h"
#include "strategy/hill/stages/flat_case.h"

/* A subject often stops at the first checksum that is wrong, so a child may take several rounds. */
enum { MOST_REPAIRS = 8, MOST_ROUNDS = 6 };

/* This is private memory, except for `known`. */
struct repairer {
    struct checksum_sites {
        struct cmp_watch watch; /* it leaves room for one more site */
        struct suspect {
            uint32_t site;
            uint16_t repairs, successes;
            uint64_t values[2]; /* a bit for the hash of each that a success has written */
        } suspects[1024];
    } * known;

    struct flat_case *broken;
    struct checksum_repair repairs[MOST_REPAIRS]; /* that are due, or being tried */
    struct checksum_repair made[MOST_ROUNDS];     /* the first of each round so far */
    size_t count, rounds;
};

struct repairer *repairer_create(struct shared *shared, size_t max_choices);

/* Picks a repair of a logged case that would tell of a site which is still in doubt. */
bool repairer_find_suspect(struct repairer *self, const struct flat_case *flat,
                           const struct cmp_log *log, struct rng *rng,
                           struct checksum_repair *repair);

/* Takes the log of a run that had this repair. */
void repairer_learn(struct repairer *self, const struct checksum_repair *repair,
                    const struct cmp_log *log);

/* Takes a child whose checksums were logged. Returns whether it is to be run again, by the next. */
bool repairer_take(struct repairer *self, const struct child *child, const struct observation *run);
void repairer_start(struct repairer *self, struct child *child);

void repair_apply(const struct checksum_repair *repair, const struct flat_case *parent,
                  struct child *child);

#endif
