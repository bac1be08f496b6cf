#include "base/checksummed.h"

#include "base/hash.h"

#include <endian.h>
#include <string.h>

/* The checksum is a chain of hashes, one for each block. */
enum { BLOCK = 64 << 10, LONGEST_HEADING = 40 };

static uint64_t add_to_checksum(uint64_t checksum, struct view bytes)
{
    for (; bytes.size; bytes = view_skip(bytes, MIN(bytes.size, BLOCK)))
        checksum = hash_bytes(bytes.data, MIN(bytes.size, BLOCK), checksum);
    return checksum;
}

/* ---- Writing ---- */

struct checksummed_writer {
    FILE *stream;
    uint64_t checksum;
    size_t size;
    char block[BLOCK];
};

struct checksummed_writer *checksummed_write(FILE *stream, const char *kind, unsigned version)
{
    struct checksummed_writer *writer = memory_zeroed(1, sizeof *writer);
    writer->stream = stream;
    writer->size = (size_t)snprintf(writer->block, BLOCK, "%s %u\n", kind, version);
    return writer;
}

static void flush(struct checksummed_writer *writer)
{
    writer->checksum =
        add_to_checksum(writer->checksum, (struct view){writer->block, writer->size});
    fwrite(writer->block, 1, writer->size, writer->stream);
    writer->size = 0;
}

void checksummed_put(struct checksummed_writer *writer, const void *data, size_t size)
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

void checksummed_put_word(struct checksummed_writer *writer, uint64_t word)
{
    checksummed_put(writer, &(uint64_t){htole64(word)}, sizeof word);
}

void checksummed_put_half(struct checksummed_writer *writer, uint32_t half)
{
    checksummed_put(writer, &(uint32_t){htole32(half)}, sizeof half);
}

void checksummed_finish(struct checksummed_writer *writer)
{
    flush(writer);
    checksummed_put_word(writer, writer->checksum);
    flush(writer);
    free(writer);
}

/* ---- Reading ---- */

static bool has_its_checksum(struct view file)
{
    uint64_t checksum = 0;
    file.size -= sizeof checksum;
    memcpy(&checksum, file.data + file.size, sizeof checksum);
    return le64toh(checksum) == add_to_checksum(0, file);
}

bool checksummed_read(struct checksummed_reader *reader, struct view file, const char *kind,
                      unsigned newest, struct error *error)
{
    const char *end = file.size ? memchr(file.data, '\n', MIN(file.size, LONGEST_HEADING)) : NULL;
    struct view heading = end ? (struct view){file.data, (size_t)(end - file.data)} : view_of("");
    size_t frame = heading.size + 1 + sizeof(uint64_t);
    uint64_t version = 0;
    bool has_heading =
        view_is(view_take_word(&heading), kind) && view_to_number(heading, 10, &version) && version;
    *reader = (struct checksummed_reader){view_of(""), true};
    if (has_heading && version > newest)
        return error_set(error, "is in a newer format than this bediv reads");
    if (end && has_heading && file.size > frame && has_its_checksum(file))
        *reader = (struct checksummed_reader){{end + 1, file.size - frame}};
    return true;
}

void checksummed_take(struct checksummed_reader *reader, void *data, size_t size)
{
    reader->is_damaged |= size > reader->rest.size;
    if (reader->is_damaged)
        return;
    memcpy(data, reader->rest.data, size);
    reader->rest = (struct view){reader->rest.data + size, reader->rest.size - size};
}

uint64_t checksummed_take_word(struct checksummed_reader *reader, uint64_t most)
{
    uint64_t word = 0;
    checksummed_take(reader, &word, sizeof word);
    reader->is_damaged |= le64toh(word) > most;
    return reader->is_damaged ? 0 : le64toh(word);
}

uint32_t checksummed_take_half(struct checksummed_reader *reader)
{
    uint32_t half = 0;
    checksummed_take(reader, &half, sizeof half);
    return le32toh(half);
}
