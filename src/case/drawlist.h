/* Lists a case's draws as text, each with the call that made it, when the case keeps its notes. A
 * report shows the list if the property has named no input and made no note. */
#ifndef BEDIV_CASE_DRAWLIST_H
#define BEDIV_CASE_DRAWLIST_H

#include "case/case.h"

/* The choices between these two make a *whole value*, such as a ready generator's text, and are not
 * listed one by one. The calls nest. */
static inline void drawlist_begin_value(bd_case *c)
{
    if (!c->open_values++)
        c->value_first = c->record.state->choice_count;
}

static inline void drawlist_end_value(bd_case *c)
{
    c->open_values--;
}

static inline bool drawlist_is_on(const bd_case *c)
{
    return c->keep_notes && !c->open_values;
}

/* Lists the choice that was recorded last. */
void drawlist_add_choice(bd_case *c, uintptr_t caller);

/* These list the last whole value: what a ready generator made, or a value as it is printed. */
void drawlist_add_text(bd_case *c, uintptr_t caller, const char *generator, bd_slice text);
void drawlist_add_value(bd_case *c, uintptr_t caller, const char *value);

#endif
