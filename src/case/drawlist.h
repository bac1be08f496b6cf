/* Lists a case's draws as text, each with the call that made it, when the case keeps its notes. A
 * report shows the list if the property has named no input and made no note. */
#ifndef BEDIV_CASE_DRAWLIST_H
#define BEDIV_CASE_DRAWLIST_H

#include "case/case.h"

/* Lists the choice that was recorded last. */
void drawlist_add_choice(bd_case *c, uintptr_t caller);

/* Lists what a ready generator made, in place of its choices. */
void drawlist_add_text(bd_case *c, uintptr_t caller, const char *generator, bd_slice text);

#endif
