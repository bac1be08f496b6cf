#include "store/branches_csv.h"

#include "base/file.h"
#include "coverage/symbols.h"
#include "store/workdir.h"

#include <string.h>

/* The object's file name, with a few digits of its key if another module has that name too. */
static char *module_name(const struct branches *branches, const struct branch_range *range)
{
    const char *name = *range->path ? file_name(range->path) : "program";
    const struct branch_range *other = NULL;
    for (size_t cursor = 0; (other = branches_next(branches, &cursor));)
        if (other != range && strcmp(file_name(other->path), file_name(range->path)) == 0)
            return text_format("%s@%04x", name, (unsigned)(range->key & 0xffff));
    return text_format("%s", name);
}

static void add_row(const char *module, size_t index, double traces, double valid_traces,
                    const struct symbol *symbol, struct text *out)
{
    AUTO_FREE char *branch = text_format("%s:%zu", module, index);
    text_csv(out, branch);
    text_printf(out, ",%.0f,%.0f,", traces, valid_traces);
    text_csv(out, symbol->file);
    text_printf(out, ",%.0u,", symbol->line);
    text_csv(out, symbol->function);
    text_puts(out, "\n");
}

static void add_module(const char *name, const struct branch_range *range,
                       const struct abundances *abundances, const struct saved_coverage *saved,
                       const char *program, struct text *out)
{
    const double *all = abundances->all + range->first;
    const bool *is_reached = saved->is_reached + range->first;
    AUTO_FREE uint64_t *addresses = memory_zeroed(range->count, sizeof *addresses);
    size_t count = 0;
    for (size_t i = 0; i < range->count; i++)
        if (all[i] > 0 || is_reached[i])
            addresses[count++] = range->places[i];
    const char *path = *range->path ? range->path : program;
    bool has_places = !*path || object_identity_at(path) == range->identity;
    CLEANUP(symbols_free)
    struct symbols symbols = symbols_look_up(path, addresses, has_places ? count : 0);
    for (size_t i = 0, cursor = 0; i < range->count; i++)
        if (all[i] > 0 || is_reached[i])
            add_row(name, i, all[i], abundances->valid[range->first + i],
                    has_places ? symbols_take_place(&symbols, &cursor)
                               : &(struct symbol){0, "", ""},
                    out);
}

bool branches_csv_write(const char *folder, const struct trace_counts *counts,
                        const struct branches *branches, const struct saved_coverage *saved,
                        const char *program, struct error *error)
{
    CLEANUP(abundances_free)
    struct abundances sum = trace_counts_sum(counts, branches_end(branches));
    struct text csv = {0};
    text_puts(&csv, "branch,traces,valid_traces,file,line,function\n");
    const struct branch_range *range = NULL;
    for (size_t cursor = 0; (range = branches_next(branches, &cursor));) {
        AUTO_FREE char *name = module_name(branches, range);
        if (range->first + range->count <= sum.end)
            add_module(name, range, &sum, saved, program, &csv);
    }
    return workdir_write(folder, WORKDIR_BRANCHES, &csv, error);
}
