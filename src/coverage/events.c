/* The public calls that steer the search. */
#include "case/case.h"
#include "coverage/event_log.h"

#include <math.h>

/* Where there is no case to blame, a label that is too long is cut. */
static struct view checked_label(bd_case *c, uintptr_t caller, const char *function,
                                 const char *label)
{
    struct view text = view_of(label ? label : "");
    c = c ? c : case_running;
    if (c && (!text.size || text.size >= EVENT_LABEL_SIZE))
        case_misuse(c, caller, "%s: a label has 1 to %d bytes, and \"%.*s\" has %zu", function,
                    EVENT_LABEL_SIZE - 1, VIEW_BRIEFLY(text), text.size);
    text.size = MIN(text.size, EVENT_LABEL_SIZE - 1);
    return text;
}

void bd_event(bd_case *c, const char *label, int64_t value)
{
    MSAN_IN_ENGINE;
    struct view text = checked_label(c, CALLER, "bd_event", label);
    event_log_add(text, false, (uint64_t)value);
}

void bd_maximize(bd_case *c, const char *label, double score)
{
    MSAN_IN_ENGINE;
    struct view text = checked_label(c, CALLER, "bd_maximize", label);
    event_log_add(text, true, isnan(score) ? 0 : event_rank_of(score));
}
