#include "cli/libfuzzer/coverage_report.h"

#include "coverage/symbols.h"

struct edge {
    const struct symbol *function; /* the outermost at its address */
    const struct symbol *place;
    double hits;
};

struct coverage {
    const struct branches *branches;
    const struct seen_coverage *seen;
    const struct trace_counts *counts;
};

typedef void function_writer(const struct edge *edges, size_t count, struct text *out);

static void add_place(const struct symbol *symbol, struct text *out)
{
    text_show_line(out, symbol->file);
    text_printf(out, ":%u\n", symbol->line);
}

static void add_function(const struct edge *edges, size_t count, struct text *out)
{
    size_t covered = 0;
    double hits = 0;
    for (size_t i = 0; i < count; i++) {
        covered += edges[i].hits > 0;
        hits = MAX(hits, edges[i].hits);
    }
    text_printf(out, "%sCOVERED_FUNC: hits: %.0f edges: %zu/%zu ", covered ? "" : "UN", hits,
                covered, count);
    text_show_line(out, edges->function->function);
    text_puts(out, " ");
    add_place(edges->function, out);
    for (size_t i = 0; covered && i < count; i++) {
        if (edges[i].hits == 0) {
            text_puts(out, "  UNCOVERED_PC: ");
            add_place(edges[i].place, out);
        }
    }
}

static void add_lines(const struct edge *edges, size_t count, struct text *out)
{
    for (const char *mark = "UC"; *mark; mark++) {
        text_append(out, mark, 1);
        for (size_t i = 0; i < count; i++)
            if ((edges[i].hits > 0) == (*mark == 'C'))
                text_printf(out, " %u", edges[i].place->line);
        text_puts(out, "\n");
    }
}

static double hits_of(const struct coverage *self, uint32_t branch)
{
    double traces = self->counts ? (double)trace_counts_abundance(self->counts, branch).all : 0;
    return MAX(traces, self->seen->buckets[branch] || branches_is_noisy(self->branches, branch));
}

static bool is_of_system(const struct symbol *symbol)
{
    return !*symbol->file || strstr(symbol->file, "/usr/include/") ||
           strstr(symbol->file, "/include/c++/");
}

/* A function's counters lie together. */
static void add_module(const struct coverage *self, const struct branch_range *range,
                       function_writer *write_function, struct text *out)
{
    AUTO_FREE uint64_t *addresses = memory_zeroed(range->count, sizeof *addresses);
    AUTO_FREE struct edge *edges = memory_zeroed(range->count, sizeof *edges);
    for (size_t i = 0; i < range->count; i++)
        addresses[i] = range->places[i];
    CLEANUP(symbols_free)
    struct symbols symbols = symbols_look_up(range->path, addresses, range->count);
    for (size_t i = 0, cursor = 0; i < range->count; i++) {
        edges[i].place = symbols_take_place(&symbols, &cursor);
        edges[i].function = &symbols.items[cursor - 1];
        edges[i].hits = hits_of(self, range->first + (uint32_t)i);
    }
    for (size_t first = 0, end = 0; first < range->count; first = end) {
        const struct symbol *function = edges[first].function;
        while (end < range->count && strcmp(edges[end].function->function, function->function) == 0)
            end++;
        if (!is_of_system(function))
            write_function(edges + first, end - first, out);
    }
}

static void print(const struct coverage *self, const char *heading, function_writer *write_function)
{
    struct text out = {0};
    text_puts(&out, heading);
    const struct branch_range *range = NULL;
    for (size_t cursor = 0; (range = branches_next(self->branches, &cursor));)
        add_module(self, range, write_function, &out);
    text_flush(&out, stderr);
}

void coverage_report_print(const struct libfuzzer_flags *flags, const struct branches *branches,
                           const struct seen_coverage *seen, const struct trace_counts *counts)
{
    struct coverage self = {branches, seen, counts};
    if (flags->print_full_coverage)
        print(&self, "FULL COVERAGE:\n", add_lines);
    if (flags->print_coverage)
        print(&self, "COVERAGE:\n", add_function);
}
