/* WITHOUT(part) is false in an ordinary build. bench/search/ablation.h defines it so that parts of
 * `hill` can be switched off, to measure what each contributes. docs/hill.md describes the parts.
 */
#ifndef BEDIV_STRATEGY_HILL_ABLATION_H
#define BEDIV_STRATEGY_HILL_ABLATION_H

#ifndef WITHOUT
#define WITHOUT(part) false
#endif

#endif
