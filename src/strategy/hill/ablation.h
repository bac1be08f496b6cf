/* bench/ablation.h defines this otherwise, to measure what each part of `hill` contributes. */
#ifndef BEDIV_STRATEGY_HILL_ABLATION_H
#define BEDIV_STRATEGY_HILL_ABLATION_H

#ifndef WITHOUT
#define WITHOUT(part) false
#endif

#endif
