/* SHA-1, as FIPS 180-4 defines it. libFuzzer's users expect files to be named by it. */
#ifndef BEDIV_BASE_SHA1_H
#define BEDIV_BASE_SHA1_H

#include "base/view.h"

struct sha1 {
    char digits[41];
};

struct sha1 sha1_of(struct view message);

#endif
