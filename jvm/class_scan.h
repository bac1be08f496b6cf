/* The class scan numbers the subject's branches and finds its target, before any worker starts.
 * Java does that, and the result is kept in the user's cache until a class changes. */
#ifndef BEDIV_JVM_CLASS_SCAN_H
#define BEDIV_JVM_CLASS_SCAN_H

#include "base/error.h"
#include "base/view.h"
#include "options.h"

/* It lasts as long as the process. */
struct class_scan {
    char *path; /* of the listing, from which reports take their places */
    struct text listing;
    struct text index;        /* its lines on classes, for the agent */
    char *descriptor, *owner; /* of the target, as JNI wants them */
};

bool class_scan_load(struct class_scan *scan, const struct jvm_options *options,
                     struct error *error);

#endif
