/* Fuzzes an XML consumer with the ready generator and the consumer's own vocabulary. Every document
 * is well-formed, so the runs go to the plan's rules and not to the parser's errors. */
#include "plan.h"

#include <bediv.h>

static const char *const words[] = {"target",  "name",  "depends", "if",   "property",
                                    "default", "retry", "times",   "echo", NULL};

BD_PROPERTY(dependencies_run_first, c)
{
    bd_slice xml = bd_xml(c, &(bd_xml_options){.root = "project", .words = words});
    bd_input(c, xml.data, xml.size);

    struct plan *plan = BD_NEW(c, struct plan);
    int order[PLAN_MAX_ITEMS];
    bd_begin(c);
    const char *error = plan_load(plan, xml.data, xml.size);
    bd_note(c, "%s", error ? error : "the plan loads");
    BD_ASSUME(c, !error);
    int count = plan_schedule(plan, order);
    BD_ASSUME(c, count != PLAN_NONE);
    bd_end(c); /* the oracle below is not part of the subject */

    for (int i = 0; i < count; i++) {
        int needed = plan_find(plan, plan->targets[order[i]].depends);
        for (int later = i; later < count; later++)
            BD_CHECK(c, order[later] != needed);
    }
}
