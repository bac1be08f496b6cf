/* What is read from a module's file: its branches' places in the source, and its blocks. The
 * properties of one harness share that. */
#ifndef BEDIV_TOOL_REPORT_MODULES_H
#define BEDIV_TOOL_REPORT_MODULES_H

#include "coverage/symbols.h"
#include "flow/blocks.h"

struct module_code {
    uint64_t key;
    char *path;
    size_t count; /* of branches */
    struct symbol *places;
    struct symbols symbols;
    struct blocks blocks;
};

/* The zero value is empty. */
struct modules {
    struct module_code **items;
    size_t count;
};

/* `path` is the module's very file. The result lasts as long as the modules. */
const struct module_code *modules_get(struct modules *modules, const struct branch_range *range,
                                      const char *path);
void modules_free(struct modules *modules);

#endif
