/* An ELF file's segments, mapped as the loader would lay them out, but only to be read. */
#ifndef BEDIV_FLOW_IMAGE_H
#define BEDIV_FLOW_IMAGE_H

#include "coverage/object.h"

struct image {
    struct object object; /* its segment is that of the code */
    void *memory;
    size_t size;
};

/* Fails unless the file is x86-64 code with that identity (coverage/object.h). Close it whatever
 * the result. */
bool image_open(struct image *image, const char *path, uint64_t identity);
void image_close(struct image *image);

#endif
