#include "strategy/hill/stages/repairer.h"

#include "base/hash.h"

enum {
    VALUES_TO_TRUST = 3,
    REPAIRS_PER_REVIEW = 256,
    VALUES_TO_STAY = 12,
    FAILURES_OF_DROPPED = 32, /* what a site counts as having had, once it has failed its review */
};

struct repairer *repairer_create(struct shared *shared, size_t max_choices)
{
    struct repairer *self = private_alloc(shared, sizeof *self);
    self->known = shared_alloc(shared, sizeof *self->known);
    self->broken = flat_case_create(shared, max_choices);
    return self;
}

/* ---- Sites ---- */

static struct suspect *suspect_at(const struct repairer *self, uint32_t site)
{
    struct suspect *suspect = &self->known->suspects[rng_mix(site) % LENGTH(self->known->suspects)];
    if (suspect->site != site)
        *suspect = (struct suspect){site};
    return suspect;
}

static unsigned bit_of(const struct checksum_repair *repair)
{
    return (unsigned)(hash_bytes(repair->bytes, repair->size, 0) % 128);
}

bool repairer_find_suspect(struct repairer *self, const struct flat_case *flat,
                           const struct cmp_log *log, struct rng *rng,
                           struct checksum_repair *repair)
{
    const struct cmp_watch *watch = &self->known->watch;
    struct checksum_repair found[MOST_REPAIRS];
    size_t count = checksums_find(log, NULL, flat->bytes, found, LENGTH(found));
    for (size_t i = 0; i < count; i++) {
        *repair = found[i];
        const struct suspect *suspect = suspect_at(self, repair->site);
        uint32_t failures = (uint32_t)(suspect->repairs - suspect->successes);
        if (cmp_watch_find(watch, repair->site) == watch->count &&
            !(suspect->values[bit_of(repair) / 64] >> bit_of(repair) % 64 & 1) &&
            !rng_below(rng, 1 + failures * failures / 4))
            return true;
    }
    return false;
}

static bool has_passed(const struct checksum_repair *repair, const struct cmp_log *log)
{
    for (size_t i = cmp_log_number_count(log); i--;) {
        const struct number_pair *pair = &log->numbers[i];
        for (uint8_t is_big = 0; is_big < 2 && pair->site == repair->site && pair->a == pair->b;
             is_big++)
            if (truncate_to(pair->a, repair->size) ==
                encoding_read(repair->bytes,
                              (struct number_place){0, (uint8_t)repair->size, is_big}))
                return true;
    }
    struct view written = {repair->bytes, repair->size};
    for (size_t i = cmp_log_text_count(log); i--;) {
        const struct text_pair *pair = &log->texts[i];
        if (pair->site == repair->site &&
            view_equals(written, (struct view){pair->bytes[0], pair->sizes[0]}) &&
            view_equals(written, (struct view){pair->bytes[1], pair->sizes[1]}))
            return true;
    }
    return false;
}

void repairer_learn(struct repairer *self, const struct checksum_repair *repair,
                    const struct cmp_log *log)
{
    struct cmp_watch *watch = &self->known->watch;
    struct suspect *suspect = suspect_at(self, repair->site);
    size_t index = cmp_watch_find(watch, repair->site);
    suspect->repairs++;
    if (has_passed(repair, log)) {
        suspect->successes++;
        suspect->values[bit_of(repair) / 64] |= UINT64_C(1) << bit_of(repair) % 64;
    }
    int values =
        __builtin_popcountll(suspect->values[0]) + __builtin_popcountll(suspect->values[1]);
    if (index == watch->count) {
        if (values >= VALUES_TO_TRUST && watch->count + 1 < CMP_WATCH_SITES)
            cmp_watch_add(watch, repair->site);
    } else if (suspect->repairs >= REPAIRS_PER_REVIEW) {
        bool stays = values >= VALUES_TO_STAY && 4 * suspect->successes > suspect->repairs;
        suspect->repairs = suspect->successes = 0;
        if (stays)
            return;
        *suspect = (struct suspect){repair->site, FAILURES_OF_DROPPED};
        watch->sites[index] = watch->sites[--watch->count];
    }
}

/* ---- Children ---- */

static bool has_mismatch(const struct cmp_log *log)
{
    bool has = cmp_log_text_count(log);
    for (size_t i = cmp_log_number_count(log); i--;)
        has |= log->numbers[i].a != log->numbers[i].b;
    return has;
}

static bool is_last_at_its_site(const struct repairer *self, size_t round)
{
    size_t later = round + 1;
    while (later < self->rounds && self->made[later].site != self->made[round].site)
        later++;
    return later == self->rounds;
}

bool repairer_take(struct repairer *self, const struct child *child, const struct observation *run)
{
    self->rounds = self->count ? self->rounds : 0;
    self->count = 0;
    if (self->rounds < MOST_ROUNDS && has_mismatch(run->cmp_log)) {
        flat_case_load(self->broken, child, run);
        self->count = checksums_find(run->cmp_log, &self->known->watch, self->broken->bytes,
                                     self->repairs, LENGTH(self->repairs));
    }
    if (self->count) {
        self->made[self->rounds++] = self->repairs[0];
        return true;
    }
    /* One repair may break a checksum around it, so only the last run can judge it. */
    for (size_t i = 0; i < self->rounds; i++)
        if (is_last_at_its_site(self, i))
            repairer_learn(self, &self->made[i], run->cmp_log);
    return false;
}

void repair_apply(const struct checksum_repair *repair, const struct flat_case *parent,
                  struct child *child)
{
    flat_case_replace(parent, child, (struct byte_range){repair->at, repair->size},
                      (struct view){repair->bytes, repair->size});
}

void repairer_start(struct repairer *self, struct child *child)
{
    child_start(child, self->broken->tree);
    for (size_t i = 0; i < self->count; i++)
        repair_apply(&self->repairs[i], self->broken, child);
}
