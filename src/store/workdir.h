/* A campaign's folder, which one campaign at a time may hold. */
#ifndef BEDIV_STORE_WORKDIR_H
#define BEDIV_STORE_WORKDIR_H

#include "base/error.h"
#include "base/text.h"

struct workdir {
    const char *path;
    int lock; /* negative while it is not held */
};

/* Makes the folder if need be, and refuses one that is in use. */
bool workdir_hold(struct workdir *folder, const char *path, struct error *error);

/* Whether another process has done that. */
bool workdir_is_held(const char *path);

/* Holds the folder, and readies it for a campaign. */
bool workdir_open(struct workdir *folder, const char *path, struct error *error);
void workdir_close(struct workdir *folder);

/* Moves the figures and the census to earlier/N/, and returns that path. NULL after an error. */
char *workdir_set_figures_aside(const struct workdir *folder, struct error *error);

/* How often that has been done. */
unsigned workdir_count_earlier(const struct workdir *folder);

/* Both free the text. */
bool workdir_write(const struct workdir *folder, const char *name, struct text *text,
                   struct error *error);
bool workdir_append(const struct workdir *folder, const char *name, struct text *text,
                    struct error *error);

#endif
