#include "report/modules.h"

#include "coverage/symbolizer.h"

const struct module_code *modules_get(struct modules *modules, const struct branch_range *range,
                                      const char *path)
{
    for (size_t i = 0; i < modules->count; i++)
        if (modules->items[i]->key == range->key && modules->items[i]->count == range->count)
            return modules->items[i];
    symbolizers_keep();
    AUTO_FREE uint64_t *addresses = memory_zeroed(range->count, sizeof *addresses);
    for (size_t i = 0; i < range->count; i++)
        addresses[i] = range->places[i];
    struct module_code code = {range->key,
                               text_format("%s", path),
                               range->count,
                               memory_zeroed(range->count, sizeof *code.places),
                               symbols_look_up(path, addresses, range->count),
                               blocks_read(path, range)};
    for (size_t i = 0, cursor = 0; i < range->count; i++)
        code.places[i] = *symbols_take_place(&code.symbols, &cursor);
    modules->items = memory_grow(modules->items, modules->count, sizeof(struct module_code *));
    return modules->items[modules->count++] = memory_copy(&code, sizeof code);
}

void modules_free(struct modules *modules)
{
    symbolizers_end();
    for (size_t i = 0; i < modules->count; i++) {
        struct module_code *code = modules->items[i];
        free(code->path);
        free(code->places);
        symbols_free(&code->symbols);
        blocks_release(&code->blocks);
        free(code);
    }
    free(modules->items);
}
