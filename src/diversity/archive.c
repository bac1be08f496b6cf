#include "diversity/archive.h"

#include "base/sealed.h"
#include "case/choice.h"

#include <stdlib.h>

#define KIND "bediv-census"
#define MOST_ESTIMATED 1e18

/* ---- Writing ---- */

/* Most of the table is zeros. A word's bits say which of the next 64 words are not, and only those
 * follow. */
static void put_sketches(struct sealer *out, const struct census *census)
{
    size_t tiles = sketches_tiles_for(columns_end(&census->columns));
    sealer_put_word(out, tiles);
    uint64_t group[64];
    for (size_t at = 0; at < tiles * SKETCH_TILE_SIZE; at += sizeof group) {
        memcpy(group, census->sketches.table + at, sizeof group);
        uint64_t present = 0;
        size_t count = 0;
        for (size_t i = 0; i < LENGTH(group); i++) {
            uint64_t word = group[count] = group[i];
            count += word != 0;
            present |= (uint64_t)(word != 0) << i;
        }
        sealer_put_word(out, present);
        sealer_put(out, group, count * sizeof *group);
    }
}

static void put_species(struct sealer *out, const struct census *census, size_t species)
{
    struct abundance counts = census_abundance(census, species);
    sealer_put_word(out, double_bits(counts.all));
    sealer_put_word(out, double_bits(counts.valid));
    sealer_put_word(out, columns_find(&census->columns, species));
}

static void put_module(struct sealer *out, const struct census *census,
                       const struct branches *branches, const struct branch_range *range)
{
    sealer_put_word(out, range->count);
    sealer_put_word(out, range->key);
    sealer_put_word(out, range->identity);
    sealer_put_word(out, strlen(range->path));
    sealer_put(out, range->path, strlen(range->path));
    for (uint32_t i = 0; i < range->count; i++)
        sealer_put_half(out, range->places[i]);
    for (uint32_t i = 0; i < range->count; i++) {
        bool is_noisy = branches_is_noisy(branches, range->first + i);
        if (!is_noisy && census_abundance(census, range->first + i).all == 0)
            continue;
        sealer_put_word(out, i + 1);
        sealer_put_word(out, is_noisy);
        put_species(out, census, range->first + i);
    }
    sealer_put_word(out, 0);
}

void archive_write(const struct census *census, const struct branches *branches, uint64_t build,
                   FILE *stream)
{
    struct sealer *out = sealer_start(stream, KIND, ARCHIVE_VERSION);
    bool is_exact = census_is_exact(census);
    sealer_put_word(out, build);
    sealer_put_word(out, is_exact);
    for (size_t stratum = BRANCH_LIMIT; stratum < CENSUS_SPECIES; stratum++)
        put_species(out, census, stratum);
    const struct branch_range *range = NULL;
    for (size_t cursor = 0; (range = branches_next(branches, &cursor));)
        if (range->count)
            put_module(out, census, branches, range);
    sealer_put_word(out, 0);
    put_sketches(out, census);
    uint64_t trace = 0;
    for (size_t cursor = 0; is_exact && (trace = census_next_trace(census, &cursor));)
        sealer_put_word(out, trace);
    sealer_finish(out);
}

/* ---- Reading. One pass serves to check a file and, given a tally, to restore it ---- */

struct reader {
    struct unsealer in;
    bool is_exact;
    bool checks_objects, skips_traces;
    uint64_t build;
    uint64_t counters;
    char rebuilt[PATH_MAX]; /* an object whose file has changed */
    const struct tally *tally;
    const struct branches *branches;
};

/* The bits of doubles that are not negative are in the order of their values. */
static double take_count(struct reader *reader)
{
    return double_from_bits(unsealer_take_word(
        &reader->in, double_bits(reader->is_exact ? UINT32_MAX : MOST_ESTIMATED)));
}

static void take_species(struct reader *reader, size_t species)
{
    struct abundance counts;
    counts.all = take_count(reader);
    counts.valid = take_count(reader);
    uint32_t column = (uint32_t)unsealer_take_word(&reader->in, COLUMN_LIMIT - 1);
    if (reader->tally && species < CENSUS_SPECIES)
        census_restore_species(reader->tally, species, column, counts);
}

static void take_sketches(struct reader *reader)
{
    size_t size =
        unsealer_take_word(&reader->in, SKETCH_LIMIT / SKETCH_TILE_COLUMNS) * SKETCH_TILE_SIZE;
    for (size_t at = 0; at < size && !reader->in.is_damaged; at += 64 * sizeof(uint64_t)) {
        for (uint64_t present = unsealer_take_word(&reader->in, UINT64_MAX); present;
             present &= present - 1) {
            uint64_t word = 0;
            unsealer_take(&reader->in, &word, sizeof word);
            if (reader->tally)
                memcpy(reader->tally->census->sketches.table + at +
                           (size_t)__builtin_ctzll(present) * sizeof word,
                       &word, sizeof word);
        }
    }
}

/* The build covers the objects that the program starts with. One that is loaded later can only be
 * known by its file. */
static bool is_rebuilt(uint64_t key, uint64_t identity, const char *path)
{
    for (size_t i = 0; i < module_count && module_get(i); i++)
        if (module_key(module_get(i)) == key)
            return false;
    return *path && object_identity_at(path) != identity;
}

static void take_places(struct reader *reader, struct branch_range *range, size_t count)
{
    for (size_t i = 0; i < count && !reader->in.is_damaged; i++) {
        uint32_t place = unsealer_take_half(&reader->in);
        if (range)
            range->places[i] = place;
    }
}

static void take_module(struct reader *reader, size_t count)
{
    char path[PATH_MAX] = {0};
    uint64_t key = unsealer_take_word(&reader->in, UINT64_MAX);
    uint64_t identity = unsealer_take_word(&reader->in, UINT64_MAX);
    unsealer_take(&reader->in, path, unsealer_take_word(&reader->in, sizeof path - 1));
    if (reader->checks_objects && !reader->in.is_damaged && is_rebuilt(key, identity, path))
        memcpy(reader->rebuilt, path, sizeof path);
    struct branch_range *range =
        reader->tally ? branches_reserve(reader->branches, key, count, path) : NULL;
    if (range)
        range->identity = identity;
    take_places(reader, range, count);
    for (size_t number; (number = unsealer_take_word(&reader->in, count));) {
        uint32_t branch = range ? range->first + (uint32_t)number - 1 : CENSUS_SPECIES;
        if (unsealer_take_word(&reader->in, 1) && range)
            branches_mark_noisy(reader->branches, branch);
        take_species(reader, branch);
    }
}

static void take_all(struct reader *reader)
{
    reader->build = unsealer_take_word(&reader->in, UINT64_MAX);
    reader->is_exact = unsealer_take_word(&reader->in, 1);
    if (reader->tally)
        reader->tally->census->state->has_lost_traces = !reader->is_exact;
    for (size_t stratum = BRANCH_LIMIT; stratum < CENSUS_SPECIES; stratum++)
        take_species(reader, stratum);
    for (size_t count;
         (count = unsealer_take_word(&reader->in, BRANCH_LIMIT - reader->counters));) {
        reader->counters += count;
        take_module(reader, count);
    }
    if (reader->skips_traces)
        return;
    take_sketches(reader);
    reader->in.is_damaged |= reader->in.rest.size % sizeof(uint64_t) != 0;
    while (reader->tally && reader->in.rest.size && !reader->in.is_damaged)
        census_restore_trace(reader->tally->census, unsealer_take_word(&reader->in, UINT64_MAX));
}

static bool read_file(struct reader *reader, struct view file, struct error *error)
{
    if (!unsealer_start(&reader->in, file, KIND, ARCHIVE_VERSION, error))
        return false;
    take_all(reader);
    return !reader->in.is_damaged || error_set(error, "is damaged");
}

static bool read_build(struct reader *reader, struct view file, uint64_t build, struct error *error)
{
    return read_file(reader, file, error) &&
           (reader->build == build || error_set(error, "counts another build of the harness"));
}

bool archive_check(struct view file, uint64_t build, struct error *error)
{
    struct reader reader = {.checks_objects = true};
    return read_build(&reader, file, build, error) &&
           (!*reader.rebuilt || error_set(error, "counts another build of %s", reader.rebuilt));
}

bool archive_read_counts(struct view file, const struct tally *tally,
                         const struct branches *branches, struct error *error)
{
    return read_file(&(struct reader){.skips_traces = true, .tally = tally, .branches = branches},
                     file, error);
}

bool archive_restore(struct view file, uint64_t build, const struct tally *tally,
                     const struct branches *branches, struct error *error)
{
    return read_build(&(struct reader){.tally = tally, .branches = branches}, file, build, error);
}
