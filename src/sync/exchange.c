#include "sync/exchange.h"

#include "base/clock.h"
#include "base/hash.h"
#include "generators/registry.h"
#include "store/workdir.h"

#include <sys/stat.h>

/* In seconds. Between these, the period is a share of the time so far. */
#define SHORTEST_PERIOD 0.5
#define LONGEST_PERIOD 60.0
#define SHARE_OF_AGE 0.05
#define TIME_BETWEEN_ROUNDS 200 /* at least, as a multiple of what the last one took */

enum {
    VISITS_PER_ROUND = 64,
    CASES_PER_STEP = 500, /* so that a burst of them does not hold up the watchdog */
};

struct peer {
    char *folder;
    uint64_t stamp; /* of its digest, when all of that had been dealt with */
    bool is_valid, was_refused;
};

void exchange_open(struct exchange *exchange, struct search *search, const char *folder,
                   struct campaign_id id)
{
    const char *shard = file_name(folder);
    *exchange =
        (struct exchange){search, id, folder, memory_copy(folder, (size_t)(shard - 1 - folder))};
    exchange->next = (uint32_t)hash_string(shard, 0);
    exchange->promised = seen_create(search->setup.shared);
    exchange->taken = hashset_create(search->setup.shared, STORE_IMPORTED_NAMES, STORE_MAX_CASES);
    exchange->refused = hashset_create(search->setup.shared, STORE_OTHER, STORE_MAX_CASES);
}

void exchange_free(struct exchange *exchange)
{
    for (size_t i = 0; i < exchange->peer_count; i++)
        free(exchange->peers[i].folder);
    for (size_t i = 0; i < EXCHANGE_PEERS_SAMPLED; i++)
        free(exchange->sampled[i].counts);
    digest_free(&exchange->own);
    free(exchange->peers);
    free(exchange->parent);
}

/* ---- Publishing ---- */

void exchange_list_saved_cases(struct exchange *exchange)
{
    struct corpus *corpus = &exchange->search->corpus;
    for (; exchange->listed < corpus->saved; exchange->listed++)
        digest_add_case(&exchange->own, corpus->names[exchange->listed],
                        corpus_features_of(corpus, exchange->listed));
    while (corpus->removed_count)
        digest_drop_case(&exchange->own, corpus->removed[--corpus->removed_count]);
}

/* While the corpus is being run again, the last session's digest says more. */
bool exchange_publish(struct exchange *exchange, struct error *error)
{
    const struct search *search = exchange->search;
    exchange_list_saved_cases(exchange);
    struct abundances sum = trace_counts_sum(&search->counts, 0);
    uint64_t state = 1 + exchange->own.case_count + sum.traces + sum.valid_traces;
    abundances_free(&sum);
    if (state == exchange->published || (search->control->next_seed < search->seeds->count &&
                                         file_exists_in(exchange->folder, WORKDIR_DIGEST)))
        return true;
    AUTO_FREE char *path = workdir_path(exchange->folder, WORKDIR_DIGEST);
    struct draft draft;
    exchange->published = state;
    if (!file_start_draft(&draft, path, error))
        return false;
    digest_write(exchange->campaign_id, &search->branches, &search->counts, &exchange->own,
                 draft.stream);
    return file_finish_draft(&draft, error);
}

/* ---- Taking cases ---- */

struct round {
    size_t cases_left;
    double taking_seconds;
    bool has_counts;
};

static bool is_new(const struct exchange *exchange, const struct digest *digest,
                   const struct digest_case *item)
{
    for (size_t i = item->first; i < item->end; i++) {
        struct trace feature = {digest->features + i, 1, 1};
        if (seen_would_grow(exchange->search->feedback.seen_coverage, &feature, item->is_valid) &&
            seen_would_grow(exchange->promised, &feature, item->is_valid))
            return true;
    }
    return item->has_more_features;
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

/* NULL if it is not there. */
static char *locate(const char *folder, uint64_t name)
{
    static const char *const subfolders[] = {WORKDIR_CORPUS, WORKDIR_SPARE};
    for (size_t i = 0; i < LENGTH(subfolders); i++) {
        char *path = workdir_case_path(folder, subfolders[i], name);
        if (file_exists(path))
            return path;
        free(path);
    }
    return NULL;
}

/* A case's name is a hash of its choices, so this finds damage that still parses. */
static bool is_intact(const char *path, uint64_t name)
{
    CLEANUP(casefile_free) struct casefile file = {0};
    return casefile_read(&file, path, &(struct error){0}) && casefile_name(&file) == name;
}

enum import_result {
    IMPORT_DONE,      /* this shard has the case, and so will have its features */
    IMPORT_TOO_LARGE, /* as any other copy would be */
    IMPORT_REFUSED,   /* the file is not the case that was listed, or does not load */
    IMPORT_LATER,
};

static enum import_result add_to_list(struct search *search, const struct choices *choices)
{
    const struct append_log *list = &search->imported.cases;
    size_t before = append_log_count(list);
    corpus_add(&search->imported, &(struct casefile){.choices = *choices}, (struct features){0});
    if (append_log_count(list) == before)
        return append_log_is_full(list) ? IMPORT_LATER : IMPORT_TOO_LARGE;
    search->control->imported_count++;
    return IMPORT_DONE;
}

/* A file that has changed but still loads is run, as someone may have edited it. */
static enum import_result import_file(struct search *search, const char *path, uint64_t name)
{
    CLEANUP(casefile_free) struct casefile file = {0};
    size_t generators = registry_count();
    if (!seeds_read_case(&file, path, search->searchers->worker.context.settings))
        return IMPORT_REFUSED;
    if (registry_count() > generators)
        search->control->registry_version = ++search->registry_version;
    enum import_result result = add_to_list(search, &file.choices);
    if (casefile_name(&file) == name || result == IMPORT_LATER)
        return result;
    warning_print("%s has changed since its shard saved it, so other copies are looked for.", path);
    return IMPORT_REFUSED;
}

/* The file may not have arrived yet, as rsync can bring the digest first. One that was refused is
 * opened again only once it has changed. A damaged copy of this shard's own counts as none, and was
 * told of when the corpus was loaded. */
static enum import_result take_case(struct exchange *exchange, const char *folder, uint64_t name)
{
    AUTO_FREE char *own = locate(exchange->folder, name);
    if (own && is_intact(own, name))
        return IMPORT_DONE;
    AUTO_FREE char *path = locate(folder, name);
    uint64_t key = path ? hash_string(path, stamp_of(path)) : 0;
    if (!path || hashset_get(&exchange->refused, key))
        return IMPORT_LATER;
    enum import_result result = import_file(exchange->search, path, name);
    if (result == IMPORT_REFUSED)
        hashset_put(&exchange->refused, key, 0, 1);
    return result;
}

static void promise(struct exchange *exchange, const struct digest *digest,
                    const struct digest_case *item)
{
    size_t count = item->end - item->first;
    if (count)
        seen_add(exchange->promised, &(struct trace){digest->features + item->first, count, count},
                 item->is_valid, NULL);
}

/* Returns whether it has dealt with them all. */
static bool take_cases(struct exchange *exchange, const char *folder, const struct digest *digest,
                       struct round *round)
{
    bool is_complete = true;
    for (size_t i = 0; i < digest->case_count; i++) {
        const struct digest_case *item = &digest->cases[i];
        if (!is_new(exchange, digest, item) || hashset_get(&exchange->taken, item->name))
            continue;
        if (!round->cases_left || append_log_is_full(&exchange->search->imported.cases))
            return false;
        double start = clock_seconds();
        enum import_result result = take_case(exchange, folder, item->name);
        if (result == IMPORT_DONE)
            promise(exchange, digest, item);
        if (result == IMPORT_DONE || result == IMPORT_TOO_LARGE)
            hashset_put(&exchange->taken, item->name, 0, 1);
        else
            is_complete = false;
        round->cases_left -= result != IMPORT_LATER;
        round->taking_seconds += clock_seconds() - start;
    }
    return is_complete;
}

/* ---- Taking counts ---- */

static void take_counts(struct exchange *exchange, const char *folder, struct digest *digest)
{
    uint64_t name = hash_string(folder, 0) | 1;
    size_t at = 0;
    while (at < EXCHANGE_PEERS_SAMPLED && exchange->sampled[at].name != name)
        at++;
    at = at < EXCHANGE_PEERS_SAMPLED ? at : exchange->next_sampled++ % EXCHANGE_PEERS_SAMPLED;
    free(exchange->sampled[at].counts);
    exchange->sampled[at] = (struct peer_counts){name, digest->counts, digest->count_count};
    digest->counts = NULL;
}

static void add_up_counts(const struct exchange *exchange)
{
    const struct search *search = exchange->search;
    size_t end = branches_end(&search->branches);
    size_t filled = MIN(exchange->next_sampled, EXCHANGE_PEERS_SAMPLED);
    double weight = MAX((double)exchange->valid_peers / (double)filled, 1);
    AUTO_FREE struct abundance *sums = memory_zeroed(end, sizeof *sums);
    for (const struct peer_counts *each = exchange->sampled; each < exchange->sampled + filled;
         each++) {
        for (size_t i = 0; i < each->count; i++) {
            const struct digest_count *count = &each->counts[i];
            if (count->branch < end) {
                sums[count->branch].all += weight * count->all;
                sums[count->branch].valid += weight * count->valid;
            }
        }
    }
    for (size_t branch = 0; branch < end; branch++)
        search->peer_abundance[branch] = sums[branch];
}

/* ---- Rounds ---- */

/* Both lists are in the order of the names. */
static void list_peers(struct exchange *exchange)
{
    CLEANUP(strings_free) struct strings entries = {0};
    if (!file_list(exchange->parent, "", &entries, &(struct error){0}))
        return;
    struct peer *known = exchange->peers;
    struct peer *listed = memory_zeroed(entries.count, sizeof *listed);
    size_t count = 0;
    for (size_t i = 0, old = 0; i < entries.count; i++) {
        const char *folder = entries.items[i];
        while (old < exchange->peer_count && strcmp(known[old].folder, folder) < 0)
            old++;
        if (strcmp(file_name(folder), file_name(exchange->folder)) == 0)
            continue;
        if (old < exchange->peer_count && strcmp(known[old].folder, folder) == 0)
            listed[count] = known[old];
        listed[count++].folder = text_format("%s", folder);
    }
    for (size_t i = 0; i < exchange->peer_count; i++)
        free(known[i].folder);
    free(known);
    exchange->peers = listed;
    exchange->peer_count = count;
}

/* Returns whether there is nothing more to do until the digest changes. */
static bool read_digest(struct exchange *exchange, struct peer *peer, const char *path,
                        struct round *round)
{
    CLEANUP(text_free) struct text file = {0};
    CLEANUP(digest_free) struct digest digest = {0};
    struct error error;
    bool is_read = file_read(path, DIGEST_MAX_SIZE, &file, &error);
    peer->is_valid = is_read && (digest_parse(&digest, text_view(&file), exchange->campaign_id,
                                              &exchange->search->branches, &error) ||
                                 error_set(&error, "%s %s", path, error.message));
    if (!peer->is_valid && !peer->was_refused)
        warning_print("%s, so the shard %s is ignored until that changes", error.message,
                      file_name(peer->folder));
    peer->was_refused = !peer->is_valid;
    bool is_complete = is_read;
    if (peer->is_valid) {
        is_complete = take_cases(exchange, peer->folder, &digest, round);
        take_counts(exchange, peer->folder, &digest);
        round->has_counts = true;
    }
    return is_complete;
}

static void visit(struct exchange *exchange, struct peer *peer, struct round *round)
{
    AUTO_FREE char *path = workdir_path(peer->folder, WORKDIR_DIGEST);
    uint64_t stamp = stamp_of(path);
    if (stamp && stamp != peer->stamp && read_digest(exchange, peer, path, round))
        peer->stamp = stamp;
}

/* The first round comes before any worker, and so takes all the cases that fit. */
bool exchange_tick(struct exchange *exchange, double now, struct error *error)
{
    if (now < exchange->due)
        return true;
    double start = clock_seconds();
    struct round round = {exchange->due > 0 ? CASES_PER_STEP : SIZE_MAX};
    list_peers(exchange);
    for (size_t i = 0; i < MIN(exchange->peer_count, VISITS_PER_ROUND) && round.cases_left; i++) {
        visit(exchange, &exchange->peers[exchange->next % exchange->peer_count], &round);
        exchange->next += round.cases_left > 0;
    }
    exchange->valid_peers = 0;
    for (size_t i = 0; i < exchange->peer_count; i++)
        exchange->valid_peers += exchange->peers[i].is_valid;
    if (round.has_counts)
        add_up_counts(exchange);
    if (!round.cases_left)
        return true;
    bool done = exchange_publish(exchange, error);
    double taken = clock_seconds() - start;
    double period = MIN(MAX(SHARE_OF_AGE * now, SHORTEST_PERIOD), LONGEST_PERIOD);
    exchange->due = now + taken + MAX(period, TIME_BETWEEN_ROUNDS * (taken - round.taking_seconds));
    return done;
}
