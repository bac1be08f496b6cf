/* Damages a well-formed text by a few edits of its bytes, to reach a subject's error handling. The
 * edits are choices like any other, so such a case replays and shrinks. */
#ifndef BEDIV_GENERATORS_DAMAGE_H
#define BEDIV_GENERATORS_DAMAGE_H

#include "bediv.h"

/* No NUL follows the result. */
bd_slice damage_draw(bd_case *c, bd_slice text);

#endif
