/* Writes and reads binary files that start with a line naming their kind and version, and end with
 * a checksum of all before it. Numbers are little-endian: a word has 64 bits, and a half 32. */
#ifndef BEDIV_BASE_CHECKSUMMED_H
#define BEDIV_BASE_CHECKSUMMED_H

#include "base/error.h"
#include "base/view.h"

struct checksummed_writer *checksummed_write(FILE *stream, const char *kind, unsigned version);
void checksummed_put(struct checksummed_writer *writer, const void *data, size_t size);
void checksummed_put_word(struct checksummed_writer *writer, uint64_t word);
void checksummed_put_half(struct checksummed_writer *writer, uint32_t half);

/* Adds the checksum, and frees the writer. */
void checksummed_finish(struct checksummed_writer *writer);

/* Once the file proves damaged, every number reads as 0, which ends any list. So a caller need
 * check `is_damaged` only at the end. */
struct checksummed_reader {
    struct view rest;
    bool is_damaged;
};

/* Starts to read. It fails only on a version after `newest`, with an error that goes after the
 * file's name. Any other fault sets `is_damaged`. */
bool checksummed_read(struct checksummed_reader *reader, struct view file, const char *kind,
                      unsigned newest, struct error *error);
void checksummed_take(struct checksummed_reader *reader, void *data, size_t size);
uint64_t checksummed_take_word(struct checksummed_reader *reader, uint64_t most);
uint32_t checksummed_take_half(struct checksummed_reader *reader);

#endif
