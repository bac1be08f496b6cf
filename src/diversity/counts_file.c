#include "diversity/counts_file.h"

#include "base/checksummed.h"
#include "case/choice.h"

#define KIND "bediv-census"
#define MAX_ESTIMATE 1e18

/* A branch's flags. Version 1 has only the first, and is otherwise the same. */
enum { BRANCH_NOISY = 1, BRANCH_SAVED_ONLY = 2 };

/* ---- Writing ---- */

/* Most of the table is zeros. A word's bits say which of the next 64 words are not, and only those
 * follow. */
static void put_sketches(struct checksummed_writer *out, const struct trace_counts *counts)
{
    size_t tiles = sketches_tiles_for(columns_end(&counts->columns));
    checksummed_put_word(out, tiles);
    uint64_t group[64];
    for (size_t at = 0; at < tiles * SKETCH_TILE_SIZE; at += sizeof group) {
        memcpy(group, counts->sketches.table + at, sizeof group);
        uint64_t present = 0;
        size_t count = 0;
        for (size_t i = 0; i < LENGTH(group); i++) {
            uint64_t word = group[count] = group[i];
            count += word != 0;
            present |= (uint64_t)(word != 0) << i;
        }
        checksummed_put_word(out, present);
        checksummed_put(out, group, count * sizeof *group);
    }
}

static void put_species(struct checksummed_writer *out, const struct trace_counts *counts,
                        size_t species)
{
    struct abundance abundance = trace_counts_abundance(counts, species);
    checksummed_put_word(out, double_bits(abundance.all));
    checksummed_put_word(out, double_bits(abundance.valid));
    checksummed_put_word(out, columns_find(&counts->columns, species));
}

static void put_module(struct checksummed_writer *out, const struct trace_counts *counts,
                       const struct branches *branches, const struct saved_coverage *saved,
                       const struct branch_range *range)
{
    checksummed_put_word(out, range->count);
    checksummed_put_word(out, range->key);
    checksummed_put_word(out, range->identity);
    checksummed_put_word(out, strlen(range->path));
    checksummed_put(out, range->path, strlen(range->path));
    for (uint32_t i = 0; i < range->count; i++)
        checksummed_put_half(out, range->places[i]);
    for (uint32_t i = 0; i < range->count; i++) {
        unsigned flags =
            (branches_is_noisy(branches, range->first + i) ? BRANCH_NOISY : 0) |
            (saved_coverage_is_only(saved, counts, range->first + i) ? BRANCH_SAVED_ONLY : 0);
        if (!flags && trace_counts_abundance(counts, range->first + i).all == 0)
            continue;
        checksummed_put_word(out, i + 1);
        checksummed_put_word(out, flags);
        put_species(out, counts, range->first + i);
    }
    checksummed_put_word(out, 0);
}

void counts_file_write(const struct trace_counts *counts, const struct branches *branches,
                       const struct saved_coverage *saved, uint64_t build, FILE *stream)
{
    struct checksummed_writer *out = checksummed_write(stream, KIND, COUNTS_FILE_VERSION);
    bool is_exact = trace_counts_is_exact(counts);
    checksummed_put_word(out, build);
    checksummed_put_word(out, is_exact);
    for (size_t stratum = BRANCH_LIMIT; stratum < TRACE_SPECIES; stratum++)
        put_species(out, counts, stratum);
    const struct branch_range *range = NULL;
    for (size_t cursor = 0; (range = branches_next(branches, &cursor));)
        if (range->count)
            put_module(out, counts, branches, saved, range);
    checksummed_put_word(out, 0);
    put_sketches(out, counts);
    uint64_t trace = 0;
    for (size_t cursor = 0; is_exact && (trace = trace_counts_next_trace(counts, &cursor));)
        checksummed_put_word(out, trace);
    checksummed_finish(out);
}

/* ---- Reading. One pass serves to check a file and, given a tally, to restore it ---- */

struct reader {
    struct checksummed_reader in;
    bool is_exact;
    bool checks_objects, skips_traces;
    uint64_t build;
    uint64_t counters;
    char rebuilt[PATH_MAX]; /* an object whose file has changed */
    const struct tally *tally;
    const struct branches *branches;
    const struct saved_coverage *saved; /* in place of a tally */
};

/* The bits of doubles that are not negative are in the order of their values. */
static double take_count(struct reader *reader)
{
    return double_from_bits(checksummed_take_word(
        &reader->in, double_bits(reader->is_exact ? UINT32_MAX : MAX_ESTIMATE)));
}

static void take_species(struct reader *reader, size_t species)
{
    struct abundance abundance;
    abundance.all = take_count(reader);
    abundance.valid = take_count(reader);
    uint32_t column = (uint32_t)checksummed_take_word(&reader->in, COLUMN_LIMIT - 1);
    if (reader->tally && species < TRACE_SPECIES)
        trace_counts_restore_species(reader->tally, species, column, abundance);
}

static void take_sketches(struct reader *reader)
{
    size_t size =
        checksummed_take_word(&reader->in, SKETCH_LIMIT / SKETCH_TILE_COLUMNS) * SKETCH_TILE_SIZE;
    for (size_t at = 0; at < size && !reader->in.is_damaged; at += 64 * sizeof(uint64_t)) {
        for (uint64_t present = checksummed_take_word(&reader->in, UINT64_MAX); present;
             present &= present - 1) {
            uint64_t word = 0;
            checksummed_take(&reader->in, &word, sizeof word);
            if (reader->tally)
                memcpy(reader->tally->counts->sketches.table + at +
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
        uint32_t place = checksummed_take_half(&reader->in);
        if (range)
            range->places[i] = place;
    }
}

/* A branch that is not to be restored has no range. */
static void take_branches(struct reader *reader, const struct branch_range *range, size_t count)
{
    for (size_t number; (number = checksummed_take_word(&reader->in, count));) {
        uint32_t branch = range ? range->first + (uint32_t)number - 1 : TRACE_SPECIES;
        uint64_t flags = checksummed_take_word(&reader->in, BRANCH_NOISY | BRANCH_SAVED_ONLY);
        if (flags & BRANCH_NOISY && range)
            branches_mark_noisy(reader->branches, branch);
        if (flags & BRANCH_SAVED_ONLY && range && reader->saved)
            reader->saved->is_reached[branch] = true;
        take_species(reader, branch);
    }
}

static void take_module(struct reader *reader, size_t count)
{
    char path[PATH_MAX] = {0};
    uint64_t key = checksummed_take_word(&reader->in, UINT64_MAX);
    uint64_t identity = checksummed_take_word(&reader->in, UINT64_MAX);
    checksummed_take(&reader->in, path, checksummed_take_word(&reader->in, sizeof path - 1));
    if (reader->checks_objects && !reader->in.is_damaged && is_rebuilt(key, identity, path))
        memcpy(reader->rebuilt, path, sizeof path);
    struct branch_range *range =
        reader->branches ? branches_reserve(reader->branches, key, count, path) : NULL;
    if (range)
        range->identity = identity;
    take_places(reader, range, count);
    take_branches(reader, range, count);
}

static void take_all(struct reader *reader)
{
    reader->build = checksummed_take_word(&reader->in, UINT64_MAX);
    reader->is_exact = checksummed_take_word(&reader->in, 1);
    if (reader->tally)
        reader->tally->counts->state->has_lost_traces = !reader->is_exact;
    for (size_t stratum = BRANCH_LIMIT; stratum < TRACE_SPECIES; stratum++)
        take_species(reader, stratum);
    for (size_t count;
         (count = checksummed_take_word(&reader->in, BRANCH_LIMIT - reader->counters));) {
        reader->counters += count;
        take_module(reader, count);
    }
    if (reader->skips_traces)
        return;
    take_sketches(reader);
    reader->in.is_damaged |= reader->in.rest.size % sizeof(uint64_t) != 0;
    while (reader->tally && reader->in.rest.size && !reader->in.is_damaged)
        trace_counts_restore_trace(reader->tally->counts,
                                   checksummed_take_word(&reader->in, UINT64_MAX));
}

static bool read_file(struct reader *reader, struct view file, struct error *error)
{
    if (!checksummed_read(&reader->in, file, KIND, COUNTS_FILE_VERSION, error))
        return false;
    take_all(reader);
    return !reader->in.is_damaged || error_set(error, "is damaged");
}

static bool read_build(struct reader *reader, struct view file, uint64_t build, struct error *error)
{
    return read_file(reader, file, error) &&
           (reader->build == build || error_set(error, "counts another build of the harness"));
}

bool counts_file_is_of(struct view file, uint64_t build)
{
    return read_build(&(struct reader){0}, file, build, &(struct error){0});
}

bool counts_file_check(struct view file, uint64_t build, struct error *error)
{
    struct reader reader = {.checks_objects = true};
    return read_build(&reader, file, build, error) &&
           (!*reader.rebuilt || error_set(error, "counts another build of %s", reader.rebuilt));
}

bool counts_file_read_counts(struct view file, const struct tally *tally,
                             const struct branches *branches, struct error *error)
{
    return read_file(&(struct reader){.skips_traces = true, .tally = tally, .branches = branches},
                     file, error);
}

bool counts_file_restore(struct view file, uint64_t build, const struct tally *tally,
                         const struct branches *branches, struct error *error)
{
    return read_build(&(struct reader){.tally = tally, .branches = branches}, file, build, error);
}

void counts_file_add_saved(struct view file, const struct branches *branches,
                           const struct saved_coverage *saved)
{
    read_file(&(struct reader){.skips_traces = true, .branches = branches, .saved = saved}, file,
              &(struct error){0});
}
