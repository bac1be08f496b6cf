/* Decodes any bytes with libpng, within limits on size and memory. It knows nothing of bediv. */
#ifndef READER_H
#define READER_H

#include <stdbool.h>
#include <stddef.h>

struct reading {
    size_t width, height;
    size_t rgba_row_size; /* in bytes, once libpng has converted the image to 8-bit RGBA */
    char message[200];    /* libpng's error, or else its last warning, or else empty */
};

/* Returns false if libpng refuses the file. */
bool read_png(const void *data, size_t size, struct reading *reading);

#endif
