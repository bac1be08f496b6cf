/* Grammars, as the rest of bediv sees them. docs/grammars.md describes the two formats. */
#ifndef BEDIV_GENERATORS_GRAMMAR_GRAMMAR_H
#define BEDIV_GENERATORS_GRAMMAR_GRAMMAR_H

#include "base/error.h"
#include "bediv.h"
#include "case/choice.h"

enum { GRAMMAR_MAX_FILE = 16 << 20, GRAMMAR_VERSION = 1 };

struct grammar;

/* NULL after an error, which names the file and the line. `start` may be NULL. The files that a
 * grammar imports are looked for beside its path. */
struct grammar *grammar_load(const char *path, const char *start, struct error *error);
struct grammar *grammar_load_text(struct view text, const char *path, const char *start,
                                  struct error *error);
void grammar_free(struct grammar *grammar);

/* On all that was ignored, or NULL. */
const char *grammar_warning(const struct grammar *grammar);

/* Draws a sentence, and leaves at least `reserve` of the case's budget. */
void grammar_generate(struct grammar *grammar, bd_buf *out, size_t reserve);

/* Adds the choices with which that makes the tokens of `text` again. An error says where the text
 * does not parse, and the script may then have grown. */
bool grammar_derive(struct grammar *grammar, struct view text, struct choices *choices,
                    struct error *error);

#endif
