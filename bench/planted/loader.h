/* A loader of configuration files.
 *
 *     [base]
 *     limit = 1.5MiB           # or B, kB, KiB, MB, GB, GiB
 *     timeout = 1h30m          # or d, s, ms
 *     hosts = ["a\tb", [0x1f, on, 2024-02-29]]
 *
 *     [web : base]             # inherits the keys that it does not set
 *     hosts += [$limit]        # adds to a number, size, duration, string or list
 *     limit ?= $base.limit     # sets a key unless it has a value, even an inherited one
 *     unset hosts              # removes the section's own value
 *
 * A reference gives the value that a key has at that line. A section may be opened again, but names
 * its parent, which must exist, only the first time. */
#ifndef LOADER_H
#define LOADER_H

#include "planted.h"

#include <stddef.h>
#include <stdint.h>

// clang-format off
#define LOADER_FAULTS(X)                                                                           \
    X(comments)    /* shallow: a quote after an escaped backslash is taken as escaped */           \
    X(calendar)    /* medium: no year that ends a century is a leap year */                        \
    X(aliasing)    /* medium: two lists that share their items both grow into the same room */     \
    X(inheritance) /* deep: a new key resets the caches of children but not of their heirs */      \
    X(growth)      /* deep: `+=` keeps a slot of the table while the table grows */
// clang-format on

enum { FAULT_sound, LOADER_FAULTS(PLANTED_ENUMERATOR) };

enum loader_type {
    LOADER_INTEGER,
    LOADER_SIZE,     /* in bytes, rounded down */
    LOADER_DURATION, /* in milliseconds */
    LOADER_STRING,
    LOADER_LIST,
    LOADER_FLAG,
    LOADER_DATE /* in days since 1970-01-01 */
};

struct loader_value {
    enum loader_type type;
    int64_t number;
    size_t length; /* of a string or a list */
    const char *text;
    const struct loader_value *items;
};

struct loader;

struct loader *loader_new(void);
void loader_free(struct loader *l);

/* Returns NULL, or what is wrong with the text. */
const char *loader_read(struct loader *l, const char *text);

/* Returns NULL if the key has no value. */
const struct loader_value *loader_get(struct loader *l, const char *section, const char *key);

#endif
