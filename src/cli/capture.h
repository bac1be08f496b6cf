/* Keeps what this process writes to a standard stream, for a while. */
#ifndef BEDIV_CLI_CAPTURE_H
#define BEDIV_CLI_CAPTURE_H

#include "base/text.h"

struct capture {
    int stream, original, file; /* descriptors; the last is -1 if the stream is left as it is */
};

struct capture capture_begin(int stream);

/* Gives the stream back, and adds what was written to `out`, if there is one. */
void capture_end(struct capture *capture, struct text *out);

#endif
