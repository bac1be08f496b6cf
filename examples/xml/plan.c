#include "plan.h"

#include <expat.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_DEPTH = 8, MAX_RETRIES = 5 };

struct loader {
    struct plan *plan;
    const char *error;
    int depth;
    enum element { DOCUMENT, PROJECT, PROPERTY, TARGET, RETRY, ECHO } open[MAX_DEPTH + 1];
    long repeats[MAX_DEPTH + 1];
};

static const char *attribute(const char **attributes, const char *name)
{
    for (; *attributes; attributes += 2)
        if (strcmp(attributes[0], name) == 0)
            return attributes[1];
    return "";
}

static bool copy_name(char *to, const char **attributes, const char *name)
{
    return snprintf(to, PLAN_MAX_NAME, "%s", attribute(attributes, name)) < PLAN_MAX_NAME;
}

int plan_find(const struct plan *plan, const char *name)
{
    for (int i = 0; i < plan->target_count; i++)
        if (strcmp(plan->targets[i].name, name) == 0)
            return i;
    return PLAN_NONE;
}

static const char *add_property(struct plan *plan, const char **attributes)
{
    if (plan->property_count == PLAN_MAX_ITEMS)
        return "too many properties";
    char *name = plan->properties[plan->property_count++];
    return copy_name(name, attributes, "name") && *name ? NULL : "a property needs a short name";
}

static const char *add_target(struct plan *plan, const char **attributes)
{
    if (plan->target_count == PLAN_MAX_ITEMS)
        return "too many targets";
    struct target *target = &plan->targets[plan->target_count];
    if (!copy_name(target->name, attributes, "name") || !*target->name)
        return "a target needs a short name";
    if (!copy_name(target->depends, attributes, "depends") ||
        !copy_name(target->condition, attributes, "if"))
        return "a name is too long";
    if (plan_find(plan, target->name) != PLAN_NONE)
        return "two targets have one name";
    plan->target_count++;
    return NULL;
}

static const char *add_retry(long *repeats, const char **attributes)
{
    char *end = NULL;
    long times = strtol(attribute(attributes, "times"), &end, 10);
    if (*end || times < 0 || times > MAX_RETRIES)
        return "times is not a small number";
    *repeats *= times + 1;
    return NULL;
}

static const char *enter(struct loader *loader, const char *name, const char **attributes)
{
    struct plan *plan = loader->plan;
    if (loader->depth == MAX_DEPTH)
        return "the plan is nested too deeply";
    enum element parent = loader->open[loader->depth++];
    enum element *element = &loader->open[loader->depth];
    long *repeats = &loader->repeats[loader->depth];
    bool in_target = parent == TARGET || parent == RETRY;
    *repeats = in_target ? repeats[-1] : 1;
    if (parent == DOCUMENT && strcmp(name, "project") == 0) {
        *element = PROJECT;
        return copy_name(plan->goal, attributes, "default") ? NULL : "a name is too long";
    }
    if (parent == PROJECT && strcmp(name, "property") == 0) {
        *element = PROPERTY;
        return add_property(plan, attributes);
    }
    if (parent == PROJECT && strcmp(name, "target") == 0) {
        *element = TARGET;
        return add_target(plan, attributes);
    }
    if (in_target && strcmp(name, "retry") == 0) {
        *element = RETRY;
        return add_retry(repeats, attributes);
    }
    if (in_target && strcmp(name, "echo") == 0) {
        *element = ECHO;
        plan->targets[plan->target_count - 1].steps += *repeats;
        return NULL;
    }
    return "an element is out of place";
}

static void on_start(void *argument, const char *name, const char **attributes)
{
    struct loader *loader = argument;
    if (!loader->error)
        loader->error = enter(loader, name, attributes);
}

static void on_end(void *argument, const char *name)
{
    (void)name;
    ((struct loader *)argument)->depth--;
}

/* Expat reads no external entity unless it is given a handler for them. */
const char *plan_load(struct plan *plan, const char *xml, size_t size)
{
    struct loader loader = {.plan = plan};
    XML_Parser parser = XML_ParserCreate(NULL);
    if (!parser)
        return "out of memory";
    XML_SetHashSalt(parser, 1); /* or each parser would ask the kernel for a random one */
    XML_SetUserData(parser, &loader);
    XML_SetElementHandler(parser, on_start, on_end);
    if (XML_Parse(parser, xml, (int)size, XML_TRUE) != XML_STATUS_OK)
        loader.error = "the document is not well-formed";
    XML_ParserFree(parser);
    return loader.error;
}

static bool is_set(const struct plan *plan, const char *property)
{
    for (int i = 0; i < plan->property_count; i++)
        if (strcmp(plan->properties[i], property) == 0)
            return true;
    return false;
}

struct walk {
    enum { UNSEEN, ON_PATH, DONE } marks[PLAN_MAX_ITEMS];
    int *order;
    int count;
};

static bool visit(const struct plan *plan, struct walk *walk, int index)
{
    if (index == PLAN_NONE || walk->marks[index] != UNSEEN)
        return index != PLAN_NONE && walk->marks[index] == DONE;
    const struct target *target = &plan->targets[index];
    walk->marks[index] = ON_PATH;
    if (*target->depends && !visit(plan, walk, plan_find(plan, target->depends)))
        return false;
    walk->marks[index] = DONE;
    if (!*target->condition || is_set(plan, target->condition))
        walk->order[walk->count++] = index;
    return true;
}

/* Without a default target, all of them run. */
int plan_schedule(const struct plan *plan, int order[PLAN_MAX_ITEMS])
{
    struct walk walk = {.order = order};
    if (*plan->goal)
        return visit(plan, &walk, plan_find(plan, plan->goal)) ? walk.count : PLAN_NONE;
    for (int i = 0; i < plan->target_count; i++)
        if (!visit(plan, &walk, i))
            return PLAN_NONE;
    return walk.count;
}
