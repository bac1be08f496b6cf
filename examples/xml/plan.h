/* A small XML consumer: it loads a build plan, and puts its targets in order.
 *
 *     <project default="test">
 *       <property name="cc" value="gcc"/>
 *       <target name="build"><echo>compiling</echo></target>
 *       <target name="test" depends="build" if="cc"><retry times="2"><echo/></retry></target>
 *     </project>
 */
#ifndef PLAN_H
#define PLAN_H

#include <stdbool.h>
#include <stddef.h>

enum { PLAN_MAX_ITEMS = 16, PLAN_MAX_NAME = 32, PLAN_NONE = -1 };

struct target {
    char name[PLAN_MAX_NAME], depends[PLAN_MAX_NAME], condition[PLAN_MAX_NAME];
    long steps;
};

struct plan {
    char goal[PLAN_MAX_NAME];
    char properties[PLAN_MAX_ITEMS][PLAN_MAX_NAME];
    struct target targets[PLAN_MAX_ITEMS];
    int property_count, target_count;
};

/* Returns NULL, or what is wrong with the document. `plan` starts as zeros. */
const char *plan_load(struct plan *plan, const char *xml, size_t size);

int plan_find(const struct plan *plan, const char *name);

/* Lists the targets to run, each after the one that it depends on. Returns how many there are, or
 * PLAN_NONE if a dependency is missing or circular. */
int plan_schedule(const struct plan *plan, int order[PLAN_MAX_ITEMS]);

#endif
