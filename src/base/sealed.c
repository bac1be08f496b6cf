#include "base/sealed.h"

#include "base/hash.h"
#include "base/memory.h"

#include <endian.h>
#include <stdlib.h>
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

struct sealer {
    FILE *stream;
    uint64_t checksum;
    size_t size;
    char block[BLOCK];
};

struct sealer *sealer_start(FILE *stream, const char *kind, unsigned version)
{
    struct sealer *sealer = memory_zeroed(1, sizeof *sealer);
    sealer->stream = stream;
    sealer->size = (size_t)snprintf(sealer->block, BLOCK, "%s %u\n", kind, version);
    return sealer;
}

static void flush(struct sealer *sealer)
{
    sealer->checksum =
        add_to_checksum(sealer->checksum, (struct view){sealer->block, sealer->size});
    fwrite(sealer->block, 1, sealer->size, sealer->stream);
    sealer->size = 0;
}

void sealer_put(struct sealer *sealer, const void *data, size_t size)
{
    while (size >= BLOCK - sealer->size) {
        size_t part = BLOCK - sealer->size;
        memcpy(sealer->block + sealer->size, data, part);
        sealer->size = BLOCK;
        flush(sealer);
        data = (const char *)data + part;
        size -= part;
    }
    memcpy(sealer->block + sealer->size, data, size);
    sealer->size += size;
}

void sealer_put_word(struct sealer *sealer, uint64_t word)
{
    sealer_put(sealer, &(uint64_t){htole64(word)}, sizeof word);
}

void sealer_put_half(struct sealer *sealer, uint32_t half)
{
    sealer_put(sealer, &(uint32_t){htole32(half)}, sizeof half);
}

void sealer_finish(struct sealer *sealer)
{
    flush(sealer);
    sealer_put_word(sealer, sealer->checksum);
    flush(sealer);
    free(sealer);
}

/* ---- Reading ---- */

static bool has_its_checksum(struct view file)
{
    uint64_t checksum = 0;
    file.size -= sizeof checksum;
    memcpy(&checksum, file.data + file.size, sizeof checksum);
    return le64toh(checksum) == add_to_checksum(0, file);
}

bool unsealer_start(struct unsealer *unsealer, struct view file, const char *kind, unsigned newest,
                    struct error *error)
{
    const char *end = file.size ? memchr(file.data, '\n', MIN(file.size, LONGEST_HEADING)) : NULL;
    struct view heading = end ? (struct view){file.data, (size_t)(end - file.data)} : view_of("");
    size_t frame = heading.size + 1 + sizeof(uint64_t);
    uint64_t version = 0;
    bool has_heading =
        view_is(view_take_word(&heading), kind) && view_to_number(heading, 10, &version) && version;
    *unsealer = (struct unsealer){view_of(""), true};
    if (has_heading && version > newest)
        return error_set(error, "is in a newer format than this bediv reads");
    if (end && has_heading && file.size > frame && has_its_checksum(file))
        *unsealer = (struct unsealer){{end + 1, file.size - frame}};
    return true;
}

void unsealer_take(struct unsealer *unsealer, void *data, size_t size)
{
    unsealer->is_damaged |= size > unsealer->rest.size;
    if (unsealer->is_damaged)
        return;
    memcpy(data, unsealer->rest.data, size);
    unsealer->rest = (struct view){unsealer->rest.data + size, unsealer->rest.size - size};
}

uint64_t unsealer_take_word(struct unsealer *unsealer, uint64_t most)
{
    uint64_t word = 0;
    unsealer_take(unsealer, &word, sizeof word);
    unsealer->is_damaged |= le64toh(word) > most;
    return unsealer->is_damaged ? 0 : le64toh(word);
}

uint32_t unsealer_take_half(struct unsealer *unsealer)
{
    uint32_t half = 0;
    unsealer_take(unsealer, &half, sizeof half);
    return le32toh(half);
}
