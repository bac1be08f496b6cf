/* A compiler's @FILE, which stands for the arguments in that file. */
#ifndef BEDIV_CC_RESPONSE_FILE_H
#define BEDIV_CC_RESPONSE_FILE_H

#include "base/error.h"
#include "base/strings.h"
#include "base/text.h"

/* Adds the words of such a file's text. They are split at blanks, outside quotes. */
void response_file_parse(const char *text, struct strings *words);
void response_file_format(const struct strings *words, struct text *out);

/* Replaces each @FILE by its words, and returns whether there was one. A file that cannot be read
 * is left for the compiler to report. */
bool response_file_expand(struct strings *words);

/* Replaces all the words by one @FILE, which lasts through exec and has no name on disk. */
bool response_file_collapse(struct strings *words, struct error *error);

#endif
