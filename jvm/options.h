/* What the user asked of bediv-jvm: a target, its classes, and the JDK to run it on. */
#ifndef BEDIV_JVM_OPTIONS_H
#define BEDIV_JVM_OPTIONS_H

#include "base/flags.h"

struct jvm_options {
    char *target;                /* pkg.Class.method */
    struct text classpath;       /* absolute, with no wildcard */
    struct strings prefixes;     /* with dots */
    struct strings vm_options;   /* for the JVM */
    char *home, *java, *library; /* the JDK, its launcher and its libjvm.so */
    char *host_jar, *agent_jar;  /* bediv's own */
};

extern const struct flag jvm_options_flags[];

/* Takes those flags as NAME=VALUE, and rewrites them so that they hold in any folder and
 * environment. The request lasts as long as the process. */
bool jvm_options_parse(struct jvm_options *options, struct strings *words, uint64_t memory,
                       struct error *error);

#endif
