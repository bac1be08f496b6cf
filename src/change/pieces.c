#include "change/pieces.h"

#include "change/line_table.h"
#include "coverage/symbols.h"

/* In lines. A call whose callee is all inlined has no row of its own, so the symbolizer is asked
 * about each function that has code near a change. */
enum { NEAR_CHANGE = 40, NEAR_REMOVAL = 4 };

struct row {
    uint64_t address;
    uint32_t block;
    unsigned line;
    bool starts_statement;
    const char *name; /* of a changed file, or NULL */
};

struct finder {
    struct sources *sources;
    const struct blocks *blocks;
    struct pieces found;
    struct row *rows;
    size_t row_count;
    bool *is_near; /* for the first block of each function */
    char *last_name;
    const struct changed_file **namesakes; /* the files with that name */
    size_t namesake_count;
};

static bool is_near_removal(const struct changed_file *file, unsigned line, unsigned most)
{
    for (size_t i = 0; i < file->removal_count; i++)
        if (line + most >= file->removals[i] && line < file->removals[i] + most)
            return true;
    return false;
}

static bool is_near_change(const struct changed_file *file, unsigned line)
{
    size_t low = 0;
    for (size_t high = file->line_count; low < high;) {
        size_t middle = (low + high) / 2;
        if (file->lines[middle].number + NEAR_CHANGE < line)
            low = middle + 1;
        else
            high = middle;
    }
    return (low < file->line_count && file->lines[low].number <= line + NEAR_CHANGE) ||
           is_near_removal(file, line, NEAR_CHANGE);
}

/* ---- The addresses to ask about ---- */

static void find_namesakes(struct finder *self, const char *name)
{
    const struct diff *diff = self->sources->diff;
    free(self->last_name);
    self->last_name = text_format("%s", name);
    self->namesake_count = 0;
    for (size_t i = 0; i < diff->count; i++)
        if (strcmp(file_name(diff->files[i].path), name) == 0)
            self->namesakes[self->namesake_count++] = &diff->files[i];
}

/* A statement with no instructions may seem to start in the block after its own. */
static void take_row(void *context, const struct line_row *given)
{
    struct finder *self = context;
    struct row row = {given->address, blocks_find(self->blocks, given->address), given->line,
                      given->starts_statement};
    if (row.block == NO_NODE)
        return;
    if (!self->last_name || strcmp(self->last_name, given->name) != 0)
        find_namesakes(self, given->name);
    const struct block *block = &self->blocks->items[row.block];
    for (size_t i = 0; i < self->namesake_count && !self->is_near[block->function]; i++)
        self->is_near[block->function] = is_near_change(self->namesakes[i], row.line);
    row.name = self->namesake_count ? file_name(self->namesakes[0]->path) : NULL;
    for (size_t i = self->row_count; i-- && self->rows[i].address == row.address;)
        if (row.address == block->start && block->function != row.block &&
            self->rows[i].line != row.line)
            self->rows[i].starts_statement = false;
    APPEND(self->rows, self->row_count, row);
}

static bool list_rows(struct finder *self, const char *path, struct error *error)
{
    AUTO_FREE char *file = symbols_file_of(path);
    if (!line_table_read(file, take_row, self, error))
        return false;
    if (!self->row_count) {
        error_set(error,
                  "%s has no table of lines, so no change can be found in it. Build it with -g, "
                  "and do not strip it.",
                  file);
        if (!*path)
            return false;
        warning_print("%s", error->message);
    }
    size_t kept = 0;
    for (size_t i = 0; i < self->row_count; i++)
        if (self->is_near[self->blocks->items[self->rows[i].block].function])
            self->rows[kept++] = self->rows[i];
    self->row_count = kept;
    return true;
}

static void list_branches(struct finder *self, const struct branch_range *range)
{
    for (uint32_t branch = 0; branch < range->count; branch++)
        APPEND(self->rows, self->row_count, (struct row){range->places[branch], branch});
}

/* ---- Their lines ---- */

static void consider(struct finder *self, struct piece piece)
{
    if (diff_find_line(piece.file, piece.line) ||
        is_near_removal(piece.file, piece.line, NEAR_REMOVAL))
        APPEND(self->found.items, self->found.count, piece);
}

/* A compiler may load the value of one arm before the condition. */
static bool may_be_hoisted(const struct finder *self, const struct row *row)
{
    return self->blocks->count && !row->starts_statement &&
           edges_count(&self->blocks->next, row->block) > 1;
}

static bool look_up_rows(struct finder *self, const char *path, struct error *error)
{
    if (!self->rows)
        return true;
    AUTO_FREE uint64_t *addresses = memory_zeroed(self->row_count, sizeof *addresses);
    for (size_t i = 0; i < self->row_count; i++)
        addresses[i] = self->rows[i].address;
    CLEANUP(symbols_free)
    struct symbols symbols = symbols_look_up(path, addresses, self->row_count);
    bool has_line = false;
    for (const struct symbol *frame = symbols.items; frame != symbols.items + symbols.count;
         frame++) {
        const struct row *row = &self->rows[frame->address];
        const struct source_match *match =
            frame->line ? sources_match(self->sources, frame->file) : NULL;
        has_line |= frame->line;
        if (!match || !match->file)
            continue;
        bool is_call = frame > symbols.items && frame[-1].address == frame->address;
        if (is_call || !may_be_hoisted(self, row))
            consider(self, (struct piece){match->file, match->path, frame->line, row->block});
        if (row->starts_statement && row->name && strcmp(row->name, file_name(frame->file)) == 0)
            consider(self, (struct piece){match->file, match->path, row->line, row->block, true});
    }
    return has_line || !self->row_count ||
           error_set(error,
                     "no branch has a known line, so the changed ones cannot be found. Build "
                     "with -g, and install llvm-symbolizer or addr2line.");
}

/* ---- Which of those count ---- */

static int by_line(const void *a, const void *b)
{
    const struct piece *x = a;
    const struct piece *y = b;
    return x->file != y->file ? COMPARE(x->file, y->file) : COMPARE(x->line, y->line);
}

static int by_line_and_block(const void *a, const void *b)
{
    const struct piece *x = a;
    const struct piece *y = b;
    int order = by_line(a, b);
    order = order ? order : COMPARE(y->is_sure, x->is_sure);
    return order ? order : COMPARE(x->block, y->block);
}

/* The lines after the removal come first. */
static bool stands_for_removal(const struct pieces *all, const struct piece *piece)
{
    for (size_t i = 0; i < piece->file->removal_count; i++) {
        unsigned after = piece->file->removals[i];
        if (piece->line + NEAR_REMOVAL < after || piece->line >= after + NEAR_REMOVAL)
            continue;
        for (unsigned step = 0; step < 2 * NEAR_REMOVAL; step++) {
            struct piece nearer = {piece->file, .line = step < NEAR_REMOVAL
                                                            ? after + step
                                                            : after + NEAR_REMOVAL - 1 - step};
            if (nearer.line == piece->line)
                return true;
            if (bsearch(&nearer, all->items, all->count, sizeof nearer, by_line))
                break;
        }
    }
    return false;
}

static void keep_those_that_count(struct pieces *all, struct pieces *kept)
{
    if (all->count)
        qsort(all->items, all->count, sizeof *all->items, by_line_and_block);
    const struct piece *first = all->items;
    for (const struct piece *piece = all->items; piece != all->items + all->count; piece++) {
        first = by_line(first, piece) == 0 ? first : piece;
        if (piece->is_sure == first->is_sure &&
            (piece == first || piece->block != piece[-1].block) &&
            (diff_find_line(piece->file, piece->line) || stands_for_removal(all, piece)))
            APPEND(kept->items, kept->count, *piece);
    }
}

bool pieces_find(struct pieces *pieces, struct sources *sources, const char *path,
                 const struct branch_range *range, const struct blocks *blocks, struct error *error)
{
    struct finder self = {sources, blocks, .is_near = memory_zeroed(blocks->count, sizeof(bool))};
    self.namesakes = memory_zeroed(sources->diff->count, sizeof(const struct changed_file *));
    if (!blocks->count)
        list_branches(&self, range);
    bool done =
        (!blocks->count || list_rows(&self, path, error)) && look_up_rows(&self, path, error);
    keep_those_that_count(&self.found, pieces);
    free(self.found.items);
    free(self.rows);
    free(self.is_near);
    free(self.last_name);
    free(self.namesakes);
    return done && (!*sources->misfit.message || error_set(error, "%s", sources->misfit.message));
}
