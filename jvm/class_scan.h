/* The survey numbers the subject's branches and finds its target, before any worker starts. Java
 * does that, and the result is kept in the user's cache until a class changes. */
#ifndef BEDIV_JVM_CLASS_SCAN_H
#define BEDIV_JVM_CLASS_SCAN_H

#include "base/error.h"
#include "base/view.h"
#include "options.h"

/* It lasts as long as the process. */
struct survey {
    char *path; /* of the listing, from which reports take their places */
    struct text listing;
    struct text index;        /* its lines on classes, for the agent */
    char *descriptor, *owner; /* of the target, as JNI wants them */
};

bool survey_take(struct survey *survey, const struct request *request, struct error *error);

#endif
