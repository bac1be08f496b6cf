/* Binary files of little-endian 64-bit words, between a line that names their kind and version and
 * a checksum of all before it. */
#ifndef BEDIV_BASE_CHECKSUMMED_H
#define BEDIV_BASE_CHECKSUMMED_H

#include "base/error.h"
#include "base/view.h"

struct checksummed_writer *checksummed_write(FILE *stream, const char *kind, unsigned version);
void checksummed_put(struct checksummed_writer *writer, const void *data, size_t size);
void checksummed_put_word(struct checksummed_writer *writer, uint64_t word);
void checksummed_put_half(struct checksummed_writer *writer, uint32_t half);

/* Adds the checksum, and frees the sealer. */
void checksummed_finish(struct checksummed_writer *writer);

/* After any damage all that is read is 0, which ends each list. */
struct checksummed_reader {
    struct view rest;
    bool is_damaged;
};

/* Fails only on a version after `newest`. The error is the end of a sentence about the file. */
bool checksummed_read(struct checksummed_reader *reader, struct view file, const char *kind,
                      unsigned newest, struct error *error);
void checksummed_take(struct checksummed_reader *reader, void *data, size_t size);
uint64_t checksummed_take_word(struct checksummed_reader *reader, uint64_t most);
uint32_t checksummed_take_half(struct checksummed_reader *reader);

#endif
