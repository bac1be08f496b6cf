#include "change/change.h"

#include "change/approach.h"
#include "coverage/symbols.h"

static void add_pieces(struct change *change, const struct pieces *pieces,
                       const struct branch_range *range, const struct blocks *blocks)
{
    AUTO_FREE bool *is_target = memory_zeroed(MAX(blocks->count, range->count), sizeof *is_target);
    for (const struct piece *piece = pieces->items; piece != pieces->items + pieces->count;
         piece++) {
        uint32_t witnesses[MOST_WITNESSES] = {piece->block};
        size_t count = blocks->count ? blocks_witnesses(blocks, piece->block, witnesses) : 1;
        for (size_t i = 0; i < count; i++)
            witnesses[i] += range->first;
        if (count)
            APPEND(change->pieces, change->piece_count,
                   (struct witnessed_piece){
                       *piece, memory_copy(witnesses, count * sizeof *witnesses), count});
        bool starts_line = piece == pieces->items || piece[-1].line != piece->line;
        if (is_target[piece->block] || !(count || starts_line))
            continue;
        approach_add_target(change->aim, range, blocks, piece->block);
        is_target[piece->block] = true;
    }
}

static void warn_if_outdated(const struct sources *sources, size_t first, const char *file)
{
    for (size_t i = first; i < sources->count; i++)
        if (sources->matches[i].file && file_time(sources->matches[i].path) > file_time(file))
            warning_print(
                "%s was written after the harness was built. If it has changed since, the "
                "wrong lines are aimed at and counted: build again.",
                sources->matches[i].path);
}

static bool search_module(struct change *change, const struct branch_range *range,
                          struct error *error)
{
    AUTO_FREE char *file = symbols_file_of(range->path);
    CLEANUP(blocks_release) struct blocks blocks = blocks_read(file, range);
    struct pieces pieces = {0};
    size_t known_sources = change->sources.count;
    bool done = pieces_find(&pieces, &change->sources, range->path, range, &blocks, error);
    add_pieces(change, &pieces, range, &blocks);
    free(pieces.items);
    if (done)
        warn_if_outdated(&change->sources, known_sources, file);
    return done;
}

bool change_locate(struct change *change, const struct branches *branches, struct error *error)
{
    const struct diff *diff = change->sources.diff;
    const struct branch_range *range = NULL;
    for (size_t cursor = 0; diff && diff->count && (range = branches_next(branches, &cursor));) {
        bool is_searched = false;
        for (size_t i = 0; i < change->module_count; i++)
            is_searched |= change->modules[i] == range->key;
        if (is_searched || !range->is_loaded)
            continue;
        APPEND(change->modules, change->module_count, range->key);
        if (!search_module(change, range, error))
            return false;
    }
    return true;
}

static struct tested_line measure_piece(const struct witnessed_piece *each,
                                        const struct trace_counts *counts,
                                        const struct saved_coverage *saved)
{
    const struct piece *piece = &each->piece;
    const struct added_line *added = diff_find_line(piece->file, piece->line);
    struct tested_line line = {
        piece->file->path, (char *)piece->source, added ? added->text : "", piece->line, !added,
        .pieces = 1};
    for (size_t i = 0; i < each->count; i++) {
        struct abundance abundance = trace_counts_abundance(counts, each->witnesses[i]);
        line.traces = MAX(line.traces, abundance.all);
        line.valid_traces = MAX(line.valid_traces, abundance.valid);
        line.covered |= abundance.all > 0 || saved->is_reached[each->witnesses[i]];
    }
    return line;
}

struct tested_lines change_measure(const struct change *change, const struct trace_counts *counts,
                                   const struct saved_coverage *saved)
{
    struct tested_lines lines = {0};
    for (size_t i = 0; i < change->piece_count; i++)
        tested_lines_add(&lines, measure_piece(&change->pieces[i], counts, saved));
    tested_lines_settle(&lines, JOIN_PIECES);
    return lines;
}

void change_free(struct change *change)
{
    for (size_t i = 0; i < change->piece_count; i++)
        free(change->pieces[i].witnesses);
    free(change->pieces);
    free(change->modules);
    sources_free(&change->sources);
}
