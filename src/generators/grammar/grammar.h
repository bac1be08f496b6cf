/* Grammars, as the rest of bediv sees them: load one, draw a sentence of it, or turn a sentence
 * back into choices. docs/grammars.md describes the two formats, and model.h the words that this
 * folder uses. */
#ifndef BEDIV_GENERATORS_GRAMMAR_GRAMMAR_H
#define BEDIV_GENERATORS_GRAMMAR_GRAMMAR_H

#include "base/error.h"
#include "bediv.h"
#include "case/choice.h"

enum { GRAMMAR_MAX_FILE = 16 << 20, GRAMMAR_VERSION = 2 };

struct grammar;

/* These return NULL after an error, which names the file and the line. `start` is the start rule's
 * name, or NULL. The files that a grammar imports are looked for beside `path`. */
struct grammar *grammar_load(const char *path, const char *start, struct error *error);
struct grammar *grammar_load_text(struct view text, const char *path, const char *start,
                                  struct error *error);
void grammar_free(struct grammar *grammar);

/* One message about all the parts of the grammar that were ignored, or NULL. */
const char *grammar_warning(const struct grammar *grammar);

/* The rule that its sentences start from, whether it was named or found. */
const char *grammar_start_name(const struct grammar *grammar);

/* The budget that its shortest sentence takes. */
size_t grammar_least_cost(const struct grammar *grammar);

/* Draws a sentence in the case that owns `out`, and leaves at least `reserve` of its budget. */
void grammar_generate(struct grammar *grammar, bd_buf *out, size_t reserve);

/* Parses `text`, and adds the choices from which grammar_generate makes the same tokens. An error
 * says where the text does not parse, and `choices`, which may be NULL, may have grown by then. */
bool grammar_parse(struct grammar *grammar, struct view text, struct choices *choices,
                   struct error *error);

#endif
