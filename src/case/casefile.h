/* Reads and writes a .case file: a choice sequence and its outline, as versioned text.
 * docs/formats.md describes the format. */
#ifndef BEDIV_CASE_CASEFILE_H
#define BEDIV_CASE_CASEFILE_H

#include "base/error.h"
#include "case/record.h"

enum { CASEFILE_VERSION = 2, CASEFILE_MAX_FILE = 512 << 20 };

/* A parsed file owns its memory. One that is only to be formatted may borrow it. */
struct casefile {
    const char *property;
    struct choices choices;
    bool has_input_hash;
    uint64_t input_hash;
    struct outline outline;
    size_t input_at;  /* the number of choices before bd_input, which its hash vouches for */
    char finding[32]; /* the ID of the one that it was saved for, if any */
    unsigned version; /* of the file that it was read from, or 0 */
};

/* The case in a record, which it borrows. */
struct casefile casefile_of_record(const struct record *record, const char *property);

/* A hash of the property and the choices alone, which names the case in a corpus. */
uint64_t casefile_name(const struct casefile *file);

void casefile_format_choice(const struct choices *choices, size_t index, struct text *out);
void casefile_format(const struct casefile *file, struct text *out);

/* After a case's text: appends that of the file which it is to replace, as comments. */
void casefile_format_former(struct view former, const char *command, struct text *out);

bool casefile_write(const struct casefile *file, const char *path, struct error *error);

/* The first takes text as file_read_text gives it. After a failure there is nothing to free. */
bool casefile_parse(struct casefile *file, struct view text, struct error *error);
bool casefile_read(struct casefile *file, const char *path, struct error *error);

/* Whether a file is meant as a case, by its name or its first words. */
bool casefile_is_at(const char *path);

void casefile_free(struct casefile *file);

#endif
