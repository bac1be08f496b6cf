/* A campaign's folder, which one campaign at a time may hold. */
#ifndef BEDIV_FOLDER_H
#define BEDIV_FOLDER_H

#include "base/error.h"
#include "base/text.h"

struct folder {
    const char *path;
    int lock; /* negative while it is not held */
};

/* Makes the folder if need be, and refuses one that is in use. */
bool folder_hold(struct folder *folder, const char *path, struct error *error);

/* Whether another process has done that. */
bool folder_is_held(const char *path);

/* Holds the folder, and readies it for a campaign. */
bool folder_open(struct folder *folder, const char *path, struct error *error);
void folder_close(struct folder *folder);

/* Moves the figures and the census to earlier/N/, and returns that path. NULL after an error. */
char *folder_set_figures_aside(const struct folder *folder, struct error *error);

/* How often that has been done. */
unsigned folder_count_earlier(const struct folder *folder);

/* Both free the text. */
bool folder_write(const struct folder *folder, const char *name, struct text *text,
                  struct error *error);
bool folder_append(const struct folder *folder, const char *name, struct text *text,
                   struct error *error);

#endif
