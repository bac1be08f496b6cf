/* WITHOUT(part) is false in an ordinary build. bench/search/ablation.h defines it so that parts of
 * `hill` can be switched off, to measure what each contributes. docs/hill.md describes the parts.
 */
#ifndef BEDIV_STRATEGY_HILL_ABLATION_H
#define BEDIV_STRATEGY_HILL_ABLATION_H

#ifndef WITHOUT
#define WITHOUT(part) false
#endif

#include <stdlib.h>
#include <string.h>
#define TUNE(name, value)                       \
    __extension__({                             \
        static int known;                       \
        static double it;                       \
        if (!known) {                           \
            const char *e = getenv("T_" #name); \
            it = e ? atof(e) : (double)(value); \
            known = 1;                          \
        }                                       \
        (__typeof__(value))it;                  \
    })

#endif
