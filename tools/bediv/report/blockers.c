#include "report/blockers.h"

#include "base/json.h"
#include "executor/stack.h"

enum { MOST_EXAMINED = 150, MOST_KEPT = 25, DOMINATORS_SEARCHED = 8, TARGETS_SEARCHED = 6 };

struct way {
    uint32_t from, to;
    double branches;
};

struct finder {
    const struct module_code *code;
    const struct blocks *blocks;
    const struct breakdown *breakdown;
    const struct blocker_evidence *evidence;
    size_t evidence_count;

    double *traces;             /* for each block, as are the next four */
    uint32_t *sharers, *visits; /* the second has the number of the last walk to come there */
    uint32_t *queue, *sizes;    /* the second has a function's branches, at its first block */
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

static int by_branches(const void *a, const void *b)
{
    const struct way *x = a;
    const struct way *y = b;
    return x->branches != y->branches ? COMPARE(y->branches, x->branches) : COMPARE(x->to, y->to);
}

/* A way that has no counter of its own and only joins others, as a sanitizer's does, is none. */
static bool is_untaken(const struct finder *self, uint32_t block)
{
    uint32_t witnesses[MOST_WITNESSES];
    return self->traces[block] == 0 && blocks_witnesses(self->blocks, block, witnesses);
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
                APPEND(*ways, count, (struct way){from, *to});
    }
    for (size_t i = 0; i < count; i++)
        for (size_t n = walk(self, (*ways)[i].to); n--;)
            self->sharers[self->queue[n]]++;
    for (size_t i = 0; i < count; i++)
        for (size_t n = walk(self, (*ways)[i].to); n--;)
            (*ways)[i].branches += (double)edges_count(&blocks->branches, self->queue[n]) /
                                   self->sharers[self->queue[n]];
    if (count)
        qsort(*ways, count, sizeof **ways, by_branches);
    return count;
}

/* ---- Describing a way ---- */

static struct source_place place_of(const char *file, const char *function, unsigned line)
{
    return (struct source_place){text_format("%s", file),
                                 memory_copy(function, breakdown_size_without_clone(function)),
                                 line};
}

static struct source_place place_at(const struct finder *self, uint64_t address)
{
    CLEANUP(symbols_free) struct symbols symbols = symbols_look_up(self->code->path, &address, 1);
    const struct symbol *symbol = symbols_take_place(&symbols, &(size_t){0});
    AUTO_FREE char *file = realpath(symbol->file, NULL);
    return place_of(file ? file : symbol->file, symbol->function, symbol->line);
}

static bool is_same_line(const struct source_place *one, const struct source_place *other)
{
    return one->line == other->line && strcmp(one->file, other->file) == 0;
}

static void place_free(struct source_place *place)
{
    free(place->file);
    free(place->function);
}

static const struct site *site_of(const struct finder *self, uint32_t block)
{
    const struct edges *branches = &self->blocks->branches;
    return edges_count(branches, block) ? self->sites[branches->ends[branches->first[block]]]
                                        : NULL;
}

/* Empty unless the block is the first of a function that is called. */
static const char *function_begun_by(const struct finder *self, uint32_t block)
{
    uint32_t witnesses[MOST_WITNESSES];
    return edges_count(&self->blocks->callers, block) &&
                   blocks_witnesses(self->blocks, block, witnesses) && self->sites[*witnesses]
               ? self->sites[*witnesses]->function
               : "";
}

/* The first code may be on the condition's own line, which would tell nothing. */
static struct source_place find_target(const struct finder *self, size_t walked,
                                       const struct source_place *condition)
{
    for (size_t i = 0; i < MIN(walked, TARGETS_SEARCHED); i++) {
        const struct site *site = site_of(self, self->queue[i]);
        if (site && site->line &&
            (site->line != condition->line || strcmp(site->file, condition->file) != 0))
            return place_of(site->file, site->function, site->line);
    }
    return place_of(condition->file, condition->function, condition->line);
}

/* A function that other blockers lead to says less of this one. */
static void find_functions(const struct finder *self, size_t walked, struct blocker *blocker)
{
    double sizes[BLOCKER_FUNCTIONS] = {0};
    for (const uint32_t *block = self->queue; block < self->queue + walked; block++) {
        double size = (double)self->sizes[*block] / self->sharers[*block];
        const char *name = function_begun_by(self, *block);
        for (size_t i = 0; *name && i < BLOCKER_FUNCTIONS; i++) {
            if (blocker->functions[i] && strcmp(blocker->functions[i], name) == 0)
                break;
            if (size > sizes[i]) {
                memmove(sizes + i + 1, sizes + i, (BLOCKER_FUNCTIONS - 1 - i) * sizeof *sizes);
                memmove(blocker->functions + i + 1, blocker->functions + i,
                        (BLOCKER_FUNCTIONS - 1 - i) * sizeof *blocker->functions);
                sizes[i] = size;
                blocker->functions[i] = name;
                break;
            }
        }
    }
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
    struct blocker blocker = {place_at(self, self->blocks->items[way.from].last),
                              .traces = self->traces[way.from], way.branches};
    size_t walked = walk(self, way.to);
    blocker.target = find_target(self, walked, &blocker.condition);
    bool is_wanted = blocker.condition.line && !stack_is_runtime_source(blocker.condition.file) &&
                     !leads_to_finding(self, &blocker);
    for (size_t i = 0; is_wanted && i < blockers->count; i++) {
        struct blocker *same = &blockers->items[i];
        is_wanted = !is_same_line(&same->condition, &blocker.condition) ||
                    !is_same_line(&same->target, &blocker.target);
        if (!is_wanted)
            same->branches =
                i < first ? MAX(same->branches, way.branches) : same->branches + way.branches;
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
    AUTO_FREE uint32_t *room = memory_zeroed(4 * blocks->count, sizeof *room);
    AUTO_FREE const struct site **of_branch =
        memory_zeroed(module->code->count, sizeof(struct site *));
    for (size_t i = 0; i < module->code->count; i++)
        of_branch[i] = module->numbers[i] ? sites->by_number[module->numbers[i] - 1] : NULL;
    self->code = module->code;
    self->sites = of_branch;
    self->sharers = room;
    self->visits = room + blocks->count;
    self->queue = room + 2 * blocks->count;
    self->sizes = room + 3 * blocks->count;
    for (uint32_t block = 0; block < blocks->count; block++)
        self->sizes[blocks->items[block].function] +=
            (uint32_t)edges_count(&blocks->branches, block);
    AUTO_FREE double *traces = self->traces = count_blocks(self);
    AUTO_FREE struct way *ways = NULL;
    size_t count = traces ? find_ways(self, &ways) : 0;
    for (size_t i = 0, first = blockers->count;
         i < MIN(count, MOST_EXAMINED) && ways[i].branches > 0; i++)
        add_blocker(self, ways[i], blockers, first);
}

static int by_rank(const void *a, const void *b)
{
    const struct blocker *x = a;
    const struct blocker *y = b;
    int order = COMPARE(y->branches, x->branches);
    order = order ? order : COMPARE(y->traces, x->traces);
    return order ? order : COMPARE(x->target.line, y->target.line);
}

struct blockers blockers_find(const struct sites *sites, const struct breakdown *breakdown,
                              const struct blocker_evidence *evidence, size_t count)
{
    struct blockers blockers = {0};
    struct finder self = {.breakdown = breakdown, evidence, count};
    for (size_t i = 0; i < sites->module_count; i++)
        search_module(&self, sites, &sites->modules[i], &blockers);
    if (blockers.count)
        qsort(blockers.items, blockers.count, sizeof *blockers.items, by_rank);
    while (blockers.count > MOST_KEPT)
        blocker_free(&blockers.items[--blockers.count]);
    return blockers;
}

void blockers_free(struct blockers *blockers)
{
    for (size_t i = 0; i < blockers->count; i++)
        blocker_free(&blockers->items[i]);
    free(blockers->items);
}
