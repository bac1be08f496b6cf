/* A campaign's folder, which one campaign at a time may hold. */
#ifndef BEDIV_FOLDER_H
#define BEDIV_FOLDER_H

#include "base/error.h"
#include "base/text.h"

struct folder {
    const char *path;
    int lock; /* negative while it is not held */
    unsigned earlier_starts;
};

/* Makes the folder if need be, and refuses one that is in use or belongs to another property. The
 * figures of the last start move to earlier/N/, so that this start's do not mix with them. */
bool folder_open(struct folder *folder, const char *path, const char *property,
                 struct error *error);
void folder_close(struct folder *folder);

/* Both free the text. */
bool folder_write(const struct folder *folder, const char *name, struct text *text,
                  struct error *error);
bool folder_append(const struct folder *folder, const char *name, struct text *text,
                   struct error *error);

#endif
