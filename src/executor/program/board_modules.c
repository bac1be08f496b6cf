#include "executor/program/board_modules.h"

#include "coverage/module.h"
#include "coverage/scan.h"

#include <string.h>

static bool is_listed_as(const struct board_module *listed, const struct module *module)
{
    return listed->identity == module_identity(module) && listed->kind == module->kind &&
           strcmp(listed->path, module->object.path) == 0;
}

const struct board_module *board_modules_add(struct board *board, size_t index)
{
    const struct module *module = module_examine(index);
    size_t count = board->module_count;
    for (size_t i = 0; module && i < MIN(count, MODULE_LIMIT); i++)
        if (is_listed_as(&board->modules[i], module))
            return &board->modules[i];
    const struct board_module *last = count - 1 < MODULE_LIMIT ? &board->modules[count - 1] : NULL;
    size_t first =
        last ? ((size_t)last->first + last->count + SCAN_BLOCK) / SCAN_BLOCK * SCAN_BLOCK : 0;
    if (!module || count >= MODULE_LIMIT || first + module->branches.count >= BRANCH_LIMIT) {
        board->has_overflowed = true;
        return NULL;
    }
    struct board_module *listed = &board->modules[count];
    *listed = (struct board_module){module_identity(module), module->kind, (uint32_t)first,
                                    (uint32_t)module->branches.count};
    snprintf(listed->path, sizeof listed->path, "%s", module->object.path);
    for (size_t i = 0; i < listed->count; i++) {
        uintptr_t place = module_place(module, i);
        board->places[first + i] = place <= UINT32_MAX ? (uint32_t)place : 0;
    }
    board->module_count = count + 1;
    return listed;
}

/* A counter that is no branch's goes to the spare one after the module's last. */
__attribute__((no_sanitize("address"))) void
board_modules_move_hits(struct board *board, uint32_t first, size_t index, uint8_t *counters)
{
    typedef uint64_t any_word __attribute__((aligned(1), may_alias));
    const struct module *module = module_get(index);
    const uint32_t *branch_of = module->branches.of_counter;
    uint8_t *sums = board->counters + first;
    size_t count = module->counter_count;
    for (size_t start = 0; start < count; start += sizeof(any_word)) {
        size_t end = MIN(start + sizeof(any_word), count);
        if (end < count && !*(const any_word *)(counters + start))
            continue;
        for (size_t i = start; i < end; i++) {
            sums[branch_of ? branch_of[i] : i] += counters[i];
            counters[i] = 0;
        }
    }
}
