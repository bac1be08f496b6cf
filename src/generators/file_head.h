/* The head of a file that a reversible generator makes: its byte-order mark and any declaration. It
 * is one choice with the name of the file's encoding, as in `UTF-8 <?xml version="1.0"?>`, so that
 * the two are dropped only together. All the choices hold UTF-8, whatever that encoding. */
#ifndef BEDIV_GENERATORS_FILE_HEAD_H
#define BEDIV_GENERATORS_FILE_HEAD_H

#include "generators/reversible.h"

/* The size of the declaration that starts a text, or 0. It sets the encoding that it names, if any.
 */
typedef size_t declaration_scanner(struct view text, struct view *encoding);

/* Comes first, and returns the encoding. `scan` may be NULL. */
const char *file_head_put(struct reversible *self, declaration_scanner *scan);

/* Comes last. A character that the encoding lacks becomes an underscore. */
void file_head_encode(struct reversible *self, const char *encoding);

#endif
