/* Reads and writes a .case file: a choice sequence as versioned text. docs/formats.md describes the
 * format. */
#ifndef BEDIV_CASE_CASEFILE_H
#define BEDIV_CASE_CASEFILE_H

#include "base/error.h"
#include "base/view.h"
#include "case/choice.h"

enum { CASEFILE_VERSION = 1, CASEFILE_MAX_FILE = 512 << 20 };

/* A parsed file owns its memory. One that is only to be formatted may borrow it. */
struct casefile {
    const char *property;
    struct choices choices;
    bool has_input_hash;
    uint64_t input_hash;
};

void casefile_format_choice(const struct choices *choices, size_t index, struct text *out);
void casefile_format(const struct casefile *file, struct text *out);
bool casefile_write(const struct casefile *file, const char *path, struct error *error);

/* The first takes text as file_read_text gives it. After a failure there is nothing to free. */
bool casefile_parse(struct casefile *file, struct view text, struct error *error);
bool casefile_read(struct casefile *file, const char *path, struct error *error);
void casefile_free(struct casefile *file);

#endif
