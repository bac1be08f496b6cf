#include "report/blockers.h"

#include "base/json.h"
#include "executor/stack.h"

enum { MOST_EXAMINED = 150, MOST_KEPT = 25, DOMINATORS_SEARCHED = 8, TARGETS_SEARCHED = 6 };

struct way {
    uint32_t from, to;
    double traces, lines;
};

struct finder {
    const struct module_code *code;
    const struct blocks *blocks;
    const struct breakdown *breakdown;
    const struct blocker_evidence *evidence;
    size_t evidence_count;
    const double *parts; /* of its line, for each site by its number */

    double *traces, *lines; /* for each block, as are the next three */
    uint32_t *owners;       /* 1 + the first block of the way that it counts for */
    uint32_t *visits;       /* the number of the last walk to come there */
    uint32_t *queue;
    uint32_t walks;
    const struct site **sites; /* for each branch; NULL if it has none */
};

/* ---- What lies behind a way ---- */

static size_t enqueue(struct finder *self, size_t end, uint32_t block)
{
    if (self->traces[block] > 0 || self->visits[block] == self->walks)
        return end;
    self->visits[block] = self->walks;
    self->queue[end] = block;
    return end + 1;
}

/* Leaves the blocks in the queue, and returns how many. */
static size_t walk(struct finder *self, uint32_t first)
{
    self->walks++;
    size_t end = enqueue(self, 0, first);
    for (size_t next = 0; next < end; next++) {
        EDGES_FOR_EACH(block, &self->blocks->next, self->queue[next])
            end = enqueue(self, end, *block);
        EDGES_FOR_EACH(block, &self->blocks->calls, self->queue[next])
            end = enqueue(self, end, *block);
    }
    return end;
}

static int by_lines(const void *a, const void *b)
{
    const struct way *x = a;
    const struct way *y = b;
    int order = COMPARE(y->lines, x->lines);
    order = order ? order : COMPARE(y->traces, x->traces);
    order = order ? order : COMPARE(x->to, y->to);
    return order ? order : COMPARE(x->from, y->from);
}

/* A way that has no counter of its own and only joins others, as a sanitizer's does, is none. */
static bool is_untaken(const struct finder *self, uint32_t block)
{
    uint32_t witnesses[MOST_WITNESSES];
    return self->traces[block] == 0 && blocks_witnesses(self->blocks, block, witnesses);
}

/* Returns the lines behind a way that no other has claimed. */
static double claim(struct finder *self, uint32_t first)
{
    double lines = 0;
    for (size_t n = walk(self, first); n--;) {
        uint32_t block = self->queue[n];
        if (!self->owners[block]) {
            self->owners[block] = first + 1;
            lines += self->lines[block];
        }
    }
    return lines;
}

static size_t find_ways(struct finder *self, struct way **ways)
{
    const struct blocks *blocks = self->blocks;
    size_t count = 0;
    for (uint32_t from = 0; from < blocks->count; from++) {
        if (self->traces[from] < self->breakdown->rare_below ||
            edges_count(&blocks->next, from) < 2)
            continue;
        EDGES_FOR_EACH(to, &blocks->next, from)
            if (is_untaken(self, *to))
                APPEND(*ways, count, (struct way){from, *to, self->traces[from]});
    }
    if (!count)
        return 0;
    for (struct way *way = *ways; way < *ways + count; way++)
        for (size_t n = walk(self, way->to); n--;)
            way->lines += self->lines[self->queue[n]];
    qsort(*ways, count, sizeof **ways, by_lines);
    for (struct way *way = *ways; way < *ways + count; way++)
        way->lines = claim(self, way->to);
    qsort(*ways, count, sizeof **ways, by_lines);
    return count;
}

/* ---- Describing a way ---- */

static struct source_place place_of(const struct symbol *symbol)
{
    char *file = realpath(symbol->file, NULL);
    return (struct source_place){
        file ? file : text_format("%s", symbol->file),
        memory_copy(symbol->function, breakdown_size_without_clone(symbol->function)),
        symbol->line};
}

static void place_free(struct source_place *place)
{
    free(place->file);
    free(place->function);
}

static struct source_place place_at(const struct finder *self, uint64_t address)
{
    CLEANUP(symbols_free) struct symbols symbols = symbols_look_up(self->code->path, &address, 1);
    return place_of(symbols_take_place(&symbols, &(size_t){0}));
}

/* clang gives no line to the jump through a switch's table. */
static struct source_place place_of_condition(const struct finder *self, uint32_t block)
{
    uint64_t last = self->blocks->items[block].last;
    uint32_t above = self->blocks->dominator[block];
    CLEANUP(symbols_free) struct symbols symbols = symbols_look_up(self->code->path, &last, 1);
    return symbols.items->line || above == NO_NODE
               ? place_of(symbols_take_place(&symbols, &(size_t){0}))
               : place_at(self, self->blocks->items[above].last);
}

static bool is_same_line(const struct source_place *one, const struct source_place *other)
{
    return one->line == other->line && strcmp(one->file, other->file) == 0;
}

static const struct site *site_of(const struct finder *self, uint32_t block)
{
    const struct edges *branches = &self->blocks->branches;
    return edges_count(branches, block) ? self->sites[branches->ends[branches->first[block]]]
                                        : NULL;
}

static size_t add_ends(const struct block *block, uint64_t *addresses, size_t count)
{
    addresses[count++] = block->start;
    addresses[count++] = block->last;
    return count;
}

/* The condition and the ways that were taken from it. */
static struct symbols look_up_taken(const struct finder *self, uint32_t from)
{
    uint64_t addresses[2 * (1 + TARGETS_SEARCHED)];
    size_t count = add_ends(&self->blocks->items[from], addresses, 0);
    EDGES_FOR_EACH(to, &self->blocks->next, from)
        if (self->traces[*to] > 0 && count < LENGTH(addresses))
            count = add_ends(&self->blocks->items[*to], addresses, count);
    return symbols_look_up(self->code->path, addresses, count);
}

static bool has_line_of(const struct symbols *symbols, const struct symbol *symbol)
{
    for (const struct symbol *each = symbols->items; each < symbols->items + symbols->count; each++)
        if (each->line == symbol->line && strcmp(each->file, symbol->file) == 0)
            return true;
    return false;
}

/* The first code may be on the condition's own line, or inlined at a call that the taken ways
 * share. Of the other lines, one of the same function tells the most, even if it only calls
 * another, and after that the outermost call. */
static struct source_place find_target(const struct finder *self, uint32_t from, size_t walked,
                                       const struct source_place *condition)
{
    uint64_t addresses[2 * TARGETS_SEARCHED];
    size_t count = 0;
    for (size_t i = 0; i < MIN(walked, TARGETS_SEARCHED); i++)
        count = add_ends(&self->blocks->items[self->queue[i]], addresses, count);
    CLEANUP(symbols_free)
    struct symbols symbols = symbols_look_up(self->code->path, addresses, count);
    CLEANUP(symbols_free) struct symbols taken = look_up_taken(self, from);
    struct source_place best = {0};
    size_t best_address = 0;
    for (const struct symbol *each = symbols.items; each < symbols.items + symbols.count; each++) {
        struct source_place place = place_of(each);
        bool tells = place.line && !is_same_line(&place, condition) && !has_line_of(&taken, each) &&
                     !stack_is_runtime_source(place.file);
        if (tells && strcmp(place.function, condition->function) == 0) {
            place_free(&best);
            return place;
        }
        if (tells && (!best.line || each->address == best_address)) {
            place_free(&best);
            best = place;
            best_address = each->address;
        } else {
            place_free(&place);
        }
    }
    return best.line ? best
                     : place_of(&(struct symbol){0, condition->function, condition->file,
                                                 condition->line});
}

struct part {
    const char *function;
    double lines;
};

static int by_function(const void *a, const void *b)
{
    return strcmp(((const struct part *)a)->function, ((const struct part *)b)->function);
}

static int by_size(const void *a, const void *b)
{
    int order = COMPARE(((const struct part *)b)->lines, ((const struct part *)a)->lines);
    return order ? order : by_function(a, b);
}

static void find_functions(const struct finder *self, size_t walked, struct blocker *blocker)
{
    AUTO_FREE struct part *parts = memory_zeroed(walked, sizeof *parts);
    size_t count = 0;
    for (const uint32_t *block = self->queue; block < self->queue + walked; block++) {
        const struct site *site = site_of(self, *block);
        if (site && self->owners[*block] == *self->queue + 1 && *site->function &&
            strcmp(site->function, blocker->condition.function) != 0)
            parts[count++] = (struct part){site->function, self->lines[*block]};
    }
    qsort(parts, count, sizeof *parts, by_function);
    size_t distinct = 0;
    for (size_t i = 0; i < count; i++)
        if (distinct && by_function(&parts[distinct - 1], &parts[i]) == 0)
            parts[distinct - 1].lines += parts[i].lines;
        else
            parts[distinct++] = parts[i];
    qsort(parts, distinct, sizeof *parts, by_size);
    for (size_t i = 0; i < MIN(distinct, BLOCKER_FUNCTIONS); i++)
        blocker->functions[i] = parts[i].function;
}

/* Texts tell more than the number that their comparison returns. */
static void add_operands(struct blocker *blocker, struct view json)
{
    char *value = json_string(json_member(json, "value"));
    char *against = json_string(json_member(json, "against"));
    if (!blocker->value) {
        blocker->value = text_format("%s", value);
        blocker->varies = view_is(json_member(json, "varies"), "true");
    }
    if ((*value == '"') == (*blocker->value == '"') && !strings_have(&blocker->against, against))
        strings_add(&blocker->against, text_format("%s", against));
    free(value);
    free(against);
}

static const struct comparison *first_after(const struct details *details, uint32_t site)
{
    size_t low = 0;
    for (size_t high = details->comparison_count; low < high;) {
        size_t middle = (low + high) / 2;
        if (details->comparisons[middle].site <= site)
            low = middle + 1;
        else
            high = middle;
    }
    return low < details->comparison_count ? &details->comparisons[low] : NULL;
}

/* Only one site of a block counts: the last on the condition's line, or that of a text before it.
 */
static void find_operands_in(const struct finder *self, const struct details *details,
                             const struct block *block, struct blocker *blocker)
{
    uint32_t start = blocks_site_of(self->blocks, block->start);
    const struct comparison *end = details->comparisons + details->comparison_count;
    uint32_t taken = 0;
    for (const struct comparison *each = first_after(details, start);
         each && each < end && each->site - start <= block->end - block->start; each++) {
        if (taken && each->site != taken)
            break;
        if (!taken) {
            CLEANUP(place_free)
            struct source_place place = place_at(self, block->start + (each->site - start) - 1);
            taken = is_same_line(&place, &blocker->condition) ? each->site : 0;
        }
        if (taken)
            add_operands(blocker, each->json);
    }
}

/* A switch is logged before the first of the jumps that it has become. */
static void find_operands(const struct finder *self, uint32_t block, struct blocker *blocker)
{
    for (size_t n = 0; n < DOMINATORS_SEARCHED && block != NO_NODE && !blocker->value; n++) {
        for (size_t i = 0; i < self->evidence_count && !blocker->value; i++)
            find_operands_in(self, self->evidence[i].details, &self->blocks->items[block], blocker);
        block =
            edges_count(&self->blocks->branches, block) ? NO_NODE : self->blocks->dominator[block];
    }
}

static bool leads_to_finding(const struct finder *self, const struct blocker *blocker)
{
    for (size_t i = 0; i < self->evidence_count; i++) {
        const struct findings *findings = self->evidence[i].findings;
        for (size_t j = 0; j < findings->count; j++)
            if (symbols_is_place(findings->items[j].failure.place, blocker->target.file,
                                 blocker->target.line))
                return true;
    }
    return false;
}

static void blocker_free(struct blocker *blocker)
{
    place_free(&blocker->condition);
    place_free(&blocker->target);
    free(blocker->value);
    strings_free(&blocker->against);
}

/* Inlined copies of one condition add up. Those of several harnesses have the same code behind
 * them.
 */
static void add_blocker(struct finder *self, struct way way, struct blockers *blockers,
                        size_t first)
{
    struct blocker blocker = {place_of_condition(self, way.from), .traces = self->traces[way.from],
                              way.lines};
    size_t walked = walk(self, way.to);
    blocker.target = find_target(self, way.from, walked, &blocker.condition);
    bool is_wanted = blocker.condition.line && !stack_is_runtime_source(blocker.condition.file) &&
                     !leads_to_finding(self, &blocker);
    for (size_t i = 0; is_wanted && i < blockers->count; i++) {
        struct blocker *same = &blockers->items[i];
        is_wanted = !is_same_line(&same->condition, &blocker.condition) ||
                    !is_same_line(&same->target, &blocker.target);
        if (!is_wanted)
            same->lines = i < first ? MAX(same->lines, way.lines) : same->lines + way.lines;
    }
    if (!is_wanted) {
        blocker_free(&blocker);
        return;
    }
    find_functions(self, walked, &blocker);
    find_operands(self, way.from, &blocker);
    APPEND(blockers->items, blockers->count, blocker);
}

/* ---- All modules ---- */

/* What only saved cases reach is covered, though by no trace. */
static double *count_blocks(const struct finder *self)
{
    AUTO_FREE double *of_branch = memory_zeroed(self->code->count, sizeof *of_branch);
    for (size_t i = 0; i < self->code->count; i++)
        if (self->sites[i])
            of_branch[i] = self->sites[i]->is_saved_only ? 0.5 : self->sites[i]->traces;
    return blocks_spread(self->blocks, of_branch);
}

static void search_module(struct finder *self, const struct sites *sites,
                          const struct module_sites *module, struct blockers *blockers)
{
    const struct blocks *blocks = self->blocks = &module->code->blocks;
    AUTO_FREE uint32_t *room = memory_zeroed(3 * blocks->count, sizeof *room);
    AUTO_FREE double *lines = memory_zeroed(blocks->count, sizeof *lines);
    AUTO_FREE const struct site **of_branch =
        memory_zeroed(module->code->count, sizeof(struct site *));
    for (size_t i = 0; i < module->code->count; i++)
        of_branch[i] = module->numbers[i] ? sites->by_number[module->numbers[i] - 1] : NULL;
    self->code = module->code;
    self->sites = of_branch;
    self->owners = room;
    self->visits = room + blocks->count;
    self->queue = room + 2 * blocks->count;
    self->lines = lines;
    for (uint32_t block = 0; block < blocks->count; block++)
        EDGES_FOR_EACH(branch, &blocks->branches, block)
            lines[block] += of_branch[*branch] ? self->parts[of_branch[*branch]->number] : 0;
    AUTO_FREE double *traces = self->traces = count_blocks(self);
    AUTO_FREE struct way *ways = NULL;
    size_t count = traces ? find_ways(self, &ways) : 0;
    double least = blockers->count == MOST_KEPT ? blockers->items[MOST_KEPT - 1].lines : 0;
    for (size_t i = 0, first = blockers->count;
         i < MIN(count, MOST_EXAMINED) && ways[i].lines > least; i++)
        add_blocker(self, ways[i], blockers, first);
}

static int by_rank(const void *a, const void *b)
{
    const struct blocker *x = a;
    const struct blocker *y = b;
    int order = COMPARE(y->lines, x->lines);
    order = order ? order : COMPARE(y->traces, x->traces);
    return order ? order : COMPARE(x->target.line, y->target.line);
}

struct blockers blockers_find(const struct sites *sites, const struct breakdown *breakdown,
                              const struct blocker_evidence *evidence, size_t count)
{
    struct blockers blockers = {0};
    AUTO_FREE double *parts = memory_zeroed(sites->count, sizeof *parts);
    for (const struct breakdown_line *line = breakdown->lines;
         line != breakdown->lines + breakdown->line_count; line++)
        for (size_t i = 0; i < line->total.branches; i++)
            parts[line->sites[i].number] = 1 / (double)line->total.branches;
    struct finder self = {.breakdown = breakdown, evidence, count, parts};
    for (size_t i = 0; i < sites->module_count; i++) {
        search_module(&self, sites, &sites->modules[i], &blockers);
        if (blockers.count)
            qsort(blockers.items, blockers.count, sizeof *blockers.items, by_rank);
        while (blockers.count > MOST_KEPT)
            blocker_free(&blockers.items[--blockers.count]);
    }
    return blockers;
}

void blockers_free(struct blockers *blockers)
{
    for (size_t i = 0; i < blockers->count; i++)
        blocker_free(&blockers->items[i]);
    free(blockers->items);
}
