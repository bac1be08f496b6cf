/* An input's *fields*: the numbers in it that hold the length of a stretch of it. An offset is a
 * field whose stretch begins at the input's start. An edit that changes an input's size moves its
 * fields and their stretches, and they are then written again. So a chunk can grow or shrink, and
 * the subject still finds what follows it. This is the idea of FrameShift. */
#ifndef BEDIV_INFERENCE_FIELDS_H
#define BEDIV_INFERENCE_FIELDS_H

#include "inference/encoding.h"

struct field {
    struct number_place place;
    uint32_t from, to;
};

enum { MAX_FIELDS = 64 };

struct fields {
    size_t count;
    struct field items[MAX_FIELDS];
};

/* Bytes that can be edited in place, with their fields. */
struct fielded_bytes {
    char *data;
    size_t size, max_size;
    struct fields *fields;
};

/* A range of bytes, and what takes its place. */
struct replacement {
    size_t at, size;
    struct view bytes; /* they lie outside those that are edited */
    size_t reach;      /* bytes that are put in at a stretch's end join it if it starts no later */
};

/* The range must lie within the bytes, and the result must fit. A field that is itself written over
 * is forgotten, so that an edit can still make a wrong length. */
void fields_replace(struct fielded_bytes *self, struct replacement replacement);

/* Writes each field's present length into the bytes. One that it does not fit is forgotten. */
void fields_write(struct fielded_bytes *self);

#endif
