/* WITHOUT(part) is false in an ordinary build. bench/ablation.h defines it so that parts of `hill`
 * can be switched off, to measure what each contributes. The parts `hints`, `echoes`, `leanings`
 * and `seeking` are input-to-state, the reuse of values, the biases and GOAL_FIND_VALID. */
#ifndef BEDIV_STRATEGY_HILL_ABLATION_H
#define BEDIV_STRATEGY_HILL_ABLATION_H

#ifndef WITHOUT
#define WITHOUT(part) false
#endif

#endif
