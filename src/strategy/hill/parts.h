/* bench/ablation.h defines this otherwise, to measure what each part of `hill` contributes. */
#ifndef BEDIV_PARTS_H
#define BEDIV_PARTS_H

#ifndef WITHOUT
#define WITHOUT(part) false
#endif

#endif
