#include "sync/exchange.h"

#include "base/clock.h"
#include "base/hash.h"
#include "generators/registry.h"
#include "sync/shards.h"

#include <stdlib.h>
#include <sys/stat.h>

/* In seconds. Between these, the period is a share of the time so far. */
#define SHORTEST_PERIOD 0.5
#define LONGEST_PERIOD 60.0
#define SHARE_OF_AGE 0.05
#define TIME_BETWEEN_ROUNDS 200 /* at least, as a multiple of what the last one took */

enum {
    VISITS_PER_ROUND = 64,
    CASES_PER_STEP = 500, /* so that a burst of them does not hold up the watchdog */
    NAMES_REMEMBERED = 1 << 20,
};

struct neighbour {
    char *folder;
    uint64_t stamp; /* of its digest, when all of that had been dealt with */
    bool is_peer, was_refused;
};

void exchange_open(struct exchange *exchange, struct search *search, uint64_t build)
{
    const struct settings *settings = search->settings;
    size_t size = strlen(settings->out) - strlen(settings->shard) - 1;
    *exchange = (struct exchange){search,
                                  {build, hash_string(settings->property->name, 0)},
                                  memory_copy(settings->out, size)};
    exchange->next = (uint32_t)hash_string(settings->shard, 0);
    exchange->promised = seen_create(search->setup.shared);
    exchange->taken = hashset_create(search->setup.shared, NAMES_REMEMBERED);
}

void exchange_free(struct exchange *exchange)
{
    for (size_t i = 0; i < exchange->neighbour_count; i++)
        free(exchange->neighbours[i].folder);
    for (size_t i = 0; i < EXCHANGE_ADVISERS; i++)
        free(exchange->advisers[i].counts);
    free(exchange->neighbours);
    free(exchange->commons);
}

/* ---- Publishing ---- */

/* While the corpus is being run again, the last start's digest says more. */
bool exchange_publish(struct exchange *exchange, struct error *error)
{
    const struct search *search = exchange->search;
    const char *out = search->settings->out;
    struct abundances sum = trace_counts_sum(&search->counts, 0);
    uint64_t state = 1 + search->corpus.saved + sum.traces + sum.valid_traces;
    abundances_free(&sum);
    if (state == exchange->published ||
        (search->control->next_seed < search->seeds->count && file_exists_in(out, SHARDS_DIGEST)))
        return true;
    char *path = text_format("%s/" SHARDS_DIGEST, out);
    struct draft draft;
    bool done = file_start_draft(&draft, path, error);
    if (done) {
        digest_write(exchange->campaign_id, &search->branches, &search->counts, &search->corpus,
                     draft.stream);
        done = file_finish_draft(&draft, error);
    }
    exchange->published = state;
    free(path);
    return done;
}

/* ---- Taking cases ---- */

struct round {
    size_t cases_left;
    double taking_seconds;
    bool has_advice;
};

static bool is_news(const struct exchange *exchange, const struct digest *digest,
                    const struct digest_case *item)
{
    for (size_t i = item->first; i < item->end; i++) {
        struct trace claim = {digest->features + i, 1, 1};
        if (seen_would_grow(exchange->search->seen_coverage, &claim, item->is_valid) &&
            seen_would_grow(exchange->promised, &claim, item->is_valid))
            return true;
    }
    return item->has_more_features;
}

static void import_case(struct search *search, const char *path)
{
    struct casefile file = {0};
    size_t generators = registry_count();
    if (!seeds_read_case(&file, path, search->settings))
        return;
    if (registry_count() > generators)
        search->control->registry_version = ++search->registry_version;
    corpus_add(&search->imported, &file.choices, (struct features){0});
    search->control->imported_count = append_log_count(&search->imported.cases);
    casefile_free(&file);
}

/* NULL if it is not there. */
static char *locate(const char *folder, uint64_t name)
{
    static const char *const subfolders[] = {"corpus", "spare"};
    for (size_t i = 0; i < LENGTH(subfolders); i++) {
        char *path = corpus_path(folder, subfolders[i], name);
        if (file_exists(path))
            return path;
        free(path);
    }
    return NULL;
}

/* Fails if the file has not arrived yet, as rsync may bring the digest first. */
static bool take_case(struct exchange *exchange, const char *folder, uint64_t name)
{
    char *own = locate(exchange->search->settings->out, name);
    char *path = own ? NULL : locate(folder, name);
    bool is_here = own || path;
    if (path)
        import_case(exchange->search, path);
    free(path);
    free(own);
    return is_here;
}

/* Returns whether it has dealt with them all. */
static bool take_cases(struct exchange *exchange, const char *folder, const struct digest *digest,
                       struct round *round)
{
    bool is_complete = true;
    for (size_t i = 0; i < digest->case_count; i++) {
        const struct digest_case *item = &digest->cases[i];
        if (!is_news(exchange, digest, item) || hashset_get(&exchange->taken, item->name))
            continue;
        if (!round->cases_left)
            return false;
        double start = clock_seconds();
        if (!take_case(exchange, folder, item->name)) {
            is_complete = false;
            continue;
        }
        size_t count = item->end - item->first;
        if (count)
            seen_add(exchange->promised,
                     &(struct trace){digest->features + item->first, count, count}, item->is_valid,
                     NULL);
        hashset_put(&exchange->taken, item->name, 0, 1);
        round->cases_left--;
        round->taking_seconds += clock_seconds() - start;
    }
    return is_complete;
}

/* ---- Taking counts ---- */

static void take_advice(struct exchange *exchange, const char *folder, struct digest *digest)
{
    uint64_t name = hash_string(folder, 0) | 1;
    size_t seat = 0;
    while (seat < EXCHANGE_ADVISERS && exchange->advisers[seat].name != name)
        seat++;
    seat = seat < EXCHANGE_ADVISERS ? seat : exchange->next_adviser++ % EXCHANGE_ADVISERS;
    free(exchange->advisers[seat].counts);
    exchange->advisers[seat] = (struct adviser){name, digest->counts, digest->count_count};
    digest->counts = NULL;
}

static void add_up_advice(const struct exchange *exchange)
{
    const struct search *search = exchange->search;
    size_t end = branches_end(&search->branches);
    size_t seated = MIN(exchange->next_adviser, EXCHANGE_ADVISERS);
    double weight = MAX((double)exchange->peers / (double)seated, 1);
    struct abundance *sums = memory_zeroed(end, sizeof *sums);
    for (const struct adviser *adviser = exchange->advisers; adviser < exchange->advisers + seated;
         adviser++) {
        for (size_t i = 0; i < adviser->count; i++) {
            const struct digest_count *count = &adviser->counts[i];
            if (count->branch < end) {
                sums[count->branch].all += weight * count->all;
                sums[count->branch].valid += weight * count->valid;
            }
        }
    }
    for (size_t branch = 0; branch < end; branch++)
        search->peer_abundance[branch] = sums[branch];
    free(sums);
}

/* ---- Rounds ---- */

/* Both lists are in the order of the names. */
static void list_neighbours(struct exchange *exchange)
{
    struct strings entries = {0};
    if (!file_list(exchange->commons, "", &entries, &(struct error){0}))
        return;
    struct neighbour *known = exchange->neighbours;
    struct neighbour *listed = memory_zeroed(entries.count, sizeof *listed);
    size_t count = 0;
    for (size_t i = 0, old = 0; i < entries.count; i++) {
        const char *folder = entries.items[i];
        while (old < exchange->neighbour_count && strcmp(known[old].folder, folder) < 0)
            old++;
        if (strcmp(file_name(folder), exchange->search->settings->shard) == 0)
            continue;
        if (old < exchange->neighbour_count && strcmp(known[old].folder, folder) == 0)
            listed[count] = known[old];
        listed[count++].folder = text_format("%s", folder);
    }
    for (size_t i = 0; i < exchange->neighbour_count; i++)
        free(known[i].folder);
    free(known);
    exchange->neighbours = listed;
    exchange->neighbour_count = count;
    strings_free(&entries);
}

/* It changes with the file, whatever the machines' clocks say. 0 if there is no such file. */
static uint64_t stamp_of(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return 0;
    const uint64_t facts[] = {status.st_ino, (uint64_t)status.st_size,
                              (uint64_t)status.st_mtim.tv_sec, (uint64_t)status.st_mtim.tv_nsec};
    return hash_bytes(facts, sizeof facts, 0) | 1;
}

/* Returns whether there is nothing more to do until the digest changes. */
static bool read_digest(struct exchange *exchange, struct neighbour *neighbour, const char *path,
                        struct round *round)
{
    struct text file = {0};
    struct digest digest = {0};
    struct error error;
    bool is_read = file_read(path, DIGEST_MAX_SIZE, &file, &error);
    neighbour->is_peer = is_read && (digest_parse(&digest, text_view(&file), exchange->campaign_id,
                                                  &exchange->search->branches, &error) ||
                                     error_set(&error, "%s %s", path, error.message));
    if (!neighbour->is_peer && !neighbour->was_refused)
        warning_print("%s, so the shard %s is ignored until that changes", error.message,
                      file_name(neighbour->folder));
    neighbour->was_refused = !neighbour->is_peer;
    bool is_complete = is_read;
    if (neighbour->is_peer) {
        is_complete = take_cases(exchange, neighbour->folder, &digest, round);
        take_advice(exchange, neighbour->folder, &digest);
        round->has_advice = true;
    }
    digest_free(&digest);
    text_free(&file);
    return is_complete;
}

static void visit(struct exchange *exchange, struct neighbour *neighbour, struct round *round)
{
    char *path = text_format("%s/" SHARDS_DIGEST, neighbour->folder);
    uint64_t stamp = stamp_of(path);
    if (stamp && stamp != neighbour->stamp && read_digest(exchange, neighbour, path, round))
        neighbour->stamp = stamp;
    free(path);
}

/* The first round comes before any worker, and so takes all the cases that it finds. */
bool exchange_keep(struct exchange *exchange, double now, struct error *error)
{
    if (now < exchange->due)
        return true;
    double start = clock_seconds();
    struct round round = {exchange->due > 0 ? CASES_PER_STEP : SIZE_MAX};
    list_neighbours(exchange);
    for (size_t i = 0; i < MIN(exchange->neighbour_count, VISITS_PER_ROUND) && round.cases_left;
         i++) {
        visit(exchange, &exchange->neighbours[exchange->next % exchange->neighbour_count], &round);
        exchange->next += round.cases_left > 0;
    }
    exchange->peers = 0;
    for (size_t i = 0; i < exchange->neighbour_count; i++)
        exchange->peers += exchange->neighbours[i].is_peer;
    if (round.has_advice)
        add_up_advice(exchange);
    if (!round.cases_left)
        return true;
    bool done = exchange_publish(exchange, error);
    double taken = clock_seconds() - start;
    double period = MIN(MAX(SHARE_OF_AGE * now, SHORTEST_PERIOD), LONGEST_PERIOD);
    exchange->due = now + taken + MAX(period, TIME_BETWEEN_ROUNDS * (taken - round.taking_seconds));
    return done;
}
