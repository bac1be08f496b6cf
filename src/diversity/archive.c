#include "diversity/archive.h"

#include "base/hash.h"
#include "case/choice.h"

#include <endian.h>
#include <stdlib.h>

#define MAGIC "bediv-census "

/* The checksum is a chain of hashes, one for each block of this size. */
enum { BLOCK = 64 << 10 };

#define MOST_ESTIMATED 1e18

static uint64_t add_to_checksum(uint64_t checksum, struct view bytes)
{
    for (; bytes.size; bytes = view_skip(bytes, MIN(bytes.size, BLOCK)))
        checksum = hash_bytes(bytes.data, MIN(bytes.size, BLOCK), checksum);
    return checksum;
}

/* ---- Writing ---- */

struct writer {
    FILE *stream;
    uint64_t checksum;
    size_t size;
    char block[BLOCK];
};

static void flush(struct writer *writer)
{
    writer->checksum =
        add_to_checksum(writer->checksum, (struct view){writer->block, writer->size});
    fwrite(writer->block, 1, writer->size, writer->stream);
    writer->size = 0;
}

static inline void put(struct writer *writer, const void *data, size_t size)
{
    while (size >= BLOCK - writer->size) {
        size_t part = BLOCK - writer->size;
        memcpy(writer->block + writer->size, data, part);
        writer->size = BLOCK;
        flush(writer);
        data = (const char *)data + part;
        size -= part;
    }
    memcpy(writer->block + writer->size, data, size);
    writer->size += size;
}

static void put_word(struct writer *writer, uint64_t word)
{
    word = htole64(word);
    put(writer, &word, sizeof word);
}

/* Most of the table is zeros. A word's bits say which of the next 64 words are not, and only those
 * follow. */
static void put_sketches(struct writer *writer, const struct census *census)
{
    size_t tiles = sketches_tiles_for(columns_end(&census->columns));
    put_word(writer, tiles);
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
        put_word(writer, present);
        put(writer, group, count * sizeof *group);
    }
}

static void put_species(struct writer *writer, const struct tally *tally, size_t species)
{
    struct abundance counts = census_abundance(tally, species);
    put_word(writer, double_bits(counts.all));
    put_word(writer, double_bits(counts.valid));
    put_word(writer, columns_find(&tally->census->columns, species));
}

static void put_module(struct writer *writer, const struct tally *tally,
                       const struct branches *branches, const struct branch_range *range)
{
    put_word(writer, range->count);
    put_word(writer, range->key);
    put_word(writer, range->identity);
    put_word(writer, strlen(range->path));
    put(writer, range->path, strlen(range->path));
    for (uint32_t i = 0; i < range->count; i++)
        put(writer, &(uint32_t){htole32(range->places[i])}, sizeof(uint32_t));
    for (uint32_t i = 0; i < range->count; i++) {
        bool is_noisy = branches_is_noisy(branches, range->first + i);
        if (!is_noisy && census_abundance(tally, range->first + i).all == 0)
            continue;
        put_word(writer, i + 1);
        put_word(writer, is_noisy);
        put_species(writer, tally, range->first + i);
    }
    put_word(writer, 0);
}

void archive_write(const struct tally *tally, const struct branches *branches, uint64_t build,
                   FILE *stream)
{
    struct writer *writer = memory_zeroed(1, sizeof *writer);
    bool is_exact = census_is_exact(tally->census);
    writer->stream = stream;
    writer->size = (size_t)snprintf(writer->block, BLOCK, MAGIC "%d\n", ARCHIVE_VERSION);
    put_word(writer, build);
    put_word(writer, is_exact);
    for (size_t stratum = BRANCH_LIMIT; stratum < CENSUS_SPECIES; stratum++)
        put_species(writer, tally, stratum);
    const struct branch_range *range = NULL;
    for (size_t cursor = 0; (range = branches_next(branches, &cursor));)
        if (range->count)
            put_module(writer, tally, branches, range);
    put_word(writer, 0);
    put_sketches(writer, tally->census);
    uint64_t trace = 0;
    for (size_t cursor = 0; is_exact && (trace = census_next_trace(tally->census, &cursor));)
        put_word(writer, trace);
    flush(writer);
    put_word(writer, writer->checksum);
    flush(writer);
    free(writer);
}

/* ---- Reading. One pass serves to check a file and, given a tally, to restore it ---- */

struct reader {
    struct view rest;
    bool is_damaged;
    bool is_exact;
    bool checks_objects, skips_traces;
    uint64_t build;
    uint64_t counters;
    char rebuilt[PATH_MAX]; /* an object whose file has changed */
    const struct tally *tally;
    const struct branches *branches;
};

static void take(struct reader *reader, void *data, size_t size)
{
    reader->is_damaged |= size > reader->rest.size;
    if (reader->is_damaged)
        return;
    memcpy(data, reader->rest.data, size);
    reader->rest = view_skip(reader->rest, size);
}

/* After any damage all words are 0, which ends each list. */
static uint64_t take_word(struct reader *reader, uint64_t most)
{
    uint64_t word = 0;
    take(reader, &word, sizeof word);
    reader->is_damaged |= le64toh(word) > most;
    return reader->is_damaged ? 0 : le64toh(word);
}

/* The bits of doubles that are not negative are in the order of their values. */
static double take_count(struct reader *reader)
{
    return double_from_bits(
        take_word(reader, double_bits(reader->is_exact ? UINT32_MAX : MOST_ESTIMATED)));
}

static void take_species(struct reader *reader, size_t species)
{
    struct abundance counts;
    counts.all = take_count(reader);
    counts.valid = take_count(reader);
    uint32_t column = (uint32_t)take_word(reader, COLUMN_LIMIT - 1);
    if (reader->tally && species < CENSUS_SPECIES)
        census_restore_species(reader->tally, species, column, counts);
}

static void take_sketches(struct reader *reader)
{
    size_t size = take_word(reader, SKETCH_LIMIT / SKETCH_TILE_COLUMNS) * SKETCH_TILE_SIZE;
    for (size_t at = 0; at < size && !reader->is_damaged; at += 64 * sizeof(uint64_t)) {
        for (uint64_t present = take_word(reader, UINT64_MAX); present; present &= present - 1) {
            uint64_t word = 0;
            take(reader, &word, sizeof word);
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
    for (size_t i = 0; i < count && !reader->is_damaged; i++) {
        uint32_t place = 0;
        take(reader, &place, sizeof place);
        if (range)
            range->places[i] = le32toh(place);
    }
}

static void take_module(struct reader *reader, size_t count)
{
    char path[PATH_MAX] = {0};
    uint64_t key = take_word(reader, UINT64_MAX);
    uint64_t identity = take_word(reader, UINT64_MAX);
    take(reader, path, take_word(reader, sizeof path - 1));
    if (reader->checks_objects && !reader->is_damaged && is_rebuilt(key, identity, path))
        memcpy(reader->rebuilt, path, sizeof path);
    struct branch_range *range =
        reader->tally ? branches_reserve(reader->branches, key, count, path) : NULL;
    if (range)
        range->identity = identity;
    take_places(reader, range, count);
    for (size_t number; (number = take_word(reader, count));) {
        uint32_t branch = range ? range->first + (uint32_t)number - 1 : CENSUS_SPECIES;
        if (take_word(reader, 1) && range)
            branches_mark_noisy(reader->branches, branch);
        take_species(reader, branch);
    }
}

static void take_all(struct reader *reader)
{
    reader->build = take_word(reader, UINT64_MAX);
    reader->is_exact = take_word(reader, 1);
    if (reader->tally)
        reader->tally->census->state->has_lost_traces = !reader->is_exact;
    for (size_t stratum = BRANCH_LIMIT; stratum < CENSUS_SPECIES; stratum++)
        take_species(reader, stratum);
    for (size_t count; (count = take_word(reader, BRANCH_LIMIT - reader->counters));) {
        reader->counters += count;
        take_module(reader, count);
    }
    if (reader->skips_traces)
        return;
    take_sketches(reader);
    reader->is_damaged |= reader->rest.size % sizeof(uint64_t) != 0;
    while (reader->tally && reader->rest.size && !reader->is_damaged)
        census_restore_trace(reader->tally->census, take_word(reader, UINT64_MAX));
}

/* Returns what lies between the first line and the checksum, or nothing. */
static struct view body_of(struct view file, uint64_t *version)
{
    const char *newline = file.size ? memchr(file.data, '\n', MIN(file.size, 40)) : NULL;
    size_t size = newline ? (size_t)(newline - file.data) : 0;
    *version = 0;
    if (size <= strlen(MAGIC) || memcmp(file.data, MAGIC, strlen(MAGIC)) != 0 ||
        !view_to_number(view_skip((struct view){file.data, size}, strlen(MAGIC)), 10, version) ||
        file.size - size - 1 < sizeof(uint64_t))
        return view_of("");
    return (struct view){newline + 1, file.size - size - 1 - sizeof(uint64_t)};
}

static bool has_its_checksum(struct view file)
{
    uint64_t checksum = 0;
    file.size -= sizeof checksum;
    memcpy(&checksum, file.data + file.size, sizeof checksum);
    return le64toh(checksum) == add_to_checksum(0, file);
}

static bool check(struct reader *reader, struct view file, struct error *error)
{
    uint64_t version = 0;
    reader->rest = body_of(file, &version);
    if (version > ARCHIVE_VERSION)
        return error_set(error, "is in a newer format than this bediv reads");
    reader->is_damaged = !version || !reader->rest.size || !has_its_checksum(file);
    take_all(reader);
    return !reader->is_damaged || error_set(error, "is damaged");
}

bool archive_check(struct view file, uint64_t build, struct error *error)
{
    struct reader reader = {.checks_objects = true};
    if (!check(&reader, file, error))
        return false;
    if (reader.build != build)
        return error_set(error, "counts another build of the harness");
    return !*reader.rebuilt || error_set(error, "counts another build of %s", reader.rebuilt);
}

bool archive_read_counts(struct view file, const struct tally *tally,
                         const struct branches *branches, struct error *error)
{
    return check(&(struct reader){.skips_traces = true, .tally = tally, .branches = branches}, file,
                 error);
}

void archive_restore(struct view file, const struct tally *tally, const struct branches *branches)
{
    take_all(&(struct reader){
        .rest = body_of(file, &(uint64_t){0}), .tally = tally, .branches = branches});
}
