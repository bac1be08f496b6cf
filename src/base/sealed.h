/* Binary files of little-endian 64-bit words, between a line that names their kind and version and
 * a checksum of all before it. */
#ifndef BEDIV_SEALED_H
#define BEDIV_SEALED_H

#include "base/lines.h"

struct sealer *sealer_start(FILE *stream, const char *kind, unsigned version);
void sealer_put(struct sealer *sealer, const void *data, size_t size);
void sealer_put_word(struct sealer *sealer, uint64_t word);
void sealer_put_half(struct sealer *sealer, uint32_t half);

/* Adds the checksum, and frees the sealer. */
void sealer_finish(struct sealer *sealer);

/* After any damage all that is read is 0, which ends each list. */
struct unsealer {
    struct view rest;
    bool is_damaged;
};

/* Fails only on a version after `newest`. The error is the end of a sentence about the file. */
bool unsealer_start(struct unsealer *unsealer, struct view file, const char *kind, unsigned newest,
                    struct error *error);
void unsealer_take(struct unsealer *unsealer, void *data, size_t size);
uint64_t unsealer_take_word(struct unsealer *unsealer, uint64_t most);
uint32_t unsealer_take_half(struct unsealer *unsealer);

#endif
