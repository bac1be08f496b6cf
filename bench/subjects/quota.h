/* What one script may spend. The amounts follow the Duktape example, whose engine counts its own
 * instructions and memory. The state is global, as MuJS's matcher has no context to hold it. */
#ifndef QUOTA_H
#define QUOTA_H

#include <stdbool.h>
#include <stddef.h>

/* The work that each kind of step costs. A small one is a matcher's, or a look at one element. */
enum quota_step { QUOTA_SMALL_STEP = 1, QUOTA_STEP = 10 };

/* Starts an input. Blocks from before it no longer count, so they must not be resized or freed. */
void quota_renew(void);

/* Once this has refused a step it refuses all, so a script that catches the error still ends. */
bool quota_allows(enum quota_step step);

/* Like realloc, but within the limits on memory. A size of 0 frees the block. */
void *quota_resize(void *block, size_t size);

/* The size that was asked for. malloc's own would vary with the heap's history. */
size_t quota_size_of(const void *block);

#endif
