#include "strategy/hill/eviction.h"

enum { PARTS_OF_QUOTA = 4 }; /* one of them is for the newest cases */

/* All that is read here may have been written over, so each number is checked before its use. */
struct eviction {
    const struct archive *archive;
    size_t case_count, novel_count;
    bool *is_kept;
    struct append_log_quota quota;
};

static void keep(struct eviction *self, uint32_t number)
{
    if (number < self->case_count)
        append_log_keep(&self->archive->cases, number, self->is_kept, &self->quota);
}

struct candidate {
    float log_count;
    uint32_t position; /* of its branch, in the order of discovery */
    uint32_t number;
};

/* Of two branches that are equally rare, the one that was found later is the harder to reach again.
 */
static int by_rarity(const void *a, const void *b)
{
    const struct candidate *x = a;
    const struct candidate *y = b;
    int order = COMPARE(x->log_count, y->log_count);
    order = order ? order : COMPARE(y->position, x->position);
    return order ? order : COMPARE(y->number, x->number);
}

static void keep_champions(struct eviction *self)
{
    AUTO_FREE struct candidate *all = NULL;
    size_t count = 0;
    for (size_t scope = 0; scope < CHAMPIONS_COUNT; scope++) {
        const struct champions *champions = &self->archive->champions[scope];
        for (uint32_t i = 0, end = (uint32_t)champions_count(champions); i < end; i++) {
            struct champion each = champions->of_branch[champions->branches[i] % BRANCH_LIMIT];
            APPEND(all, count, (struct candidate){each.log_count, i, each.number});
        }
    }
    if (count)
        qsort(all, count, sizeof *all, by_rarity);
    for (size_t i = 0; i < count; i++)
        keep(self, all[i].number);
}

static void keep_holders(struct eviction *self, enum objective_kind kind)
{
    const struct holders *holders = self->archive->holders;
    const struct holder_list *list = &holders->of_kind[kind];
    for (size_t i = list->count % OBJECTIVE_LIMIT; i--;)
        keep(self, holders->of_objective[list->objectives[i] % OBJECTIVE_LIMIT].number - 1);
}

static void keep_newest(struct eviction *self)
{
    for (size_t i = self->novel_count; i--;)
        keep(self, self->archive->novel[i]);
}

/* Few traces may go through a branch that is easy to reach, so rarity alone could evict the cases
 * that the search has only just got to. */
static void keep_very_newest(struct eviction *self)
{
    struct append_log_quota whole = self->quota;
    struct append_log_quota part = {whole.records / PARTS_OF_QUOTA, whole.bytes / PARTS_OF_QUOTA};
    self->quota = part;
    keep_newest(self);
    self->quota.records += whole.records - part.records;
    self->quota.bytes += whole.bytes - part.bytes;
}

/* For each case, its number from now on, or NO_CHAMPION. The array is on the heap. */
static uint32_t *new_numbers(const struct eviction *self)
{
    uint32_t *numbers = memory_zeroed(self->case_count, sizeof *numbers);
    uint32_t next = 0;
    for (size_t i = 0; i < self->case_count; i++)
        numbers[i] = self->is_kept[i] ? next++ : NO_CHAMPION;
    return numbers;
}

static void renumber_novel(const struct eviction *self, const uint32_t *numbers)
{
    const struct archive *archive = self->archive;
    size_t kept = 0;
    size_t logged = 0;
    size_t converted = 0;
    for (size_t i = 0; i < self->novel_count; i++) {
        uint32_t number = archive->novel[i];
        if (number >= self->case_count || !self->is_kept[number])
            continue;
        archive->novel[kept++] = numbers[number];
        logged += i < archive->state->next_for_cmp_log;
        converted += i < archive->state->next_to_convert;
    }
    archive->state->novel_count = kept;
    archive->state->next_for_cmp_log = logged;
    archive->state->next_to_convert = converted;
}

void eviction_run(const struct archive *archive)
{
    size_t count = append_log_count(&archive->cases);
    size_t novel_count = archive->state->novel_count;
    AUTO_FREE bool *is_kept = memory_zeroed(count, sizeof *is_kept);
    struct eviction self = {archive, count, MIN(novel_count, STORE_MAX_CASES), is_kept,
                            append_log_quota(&archive->cases)};
    keep_holders(&self, OBJECTIVE_MAXIMUM);
    keep_very_newest(&self);
    keep_champions(&self);
    keep_holders(&self, OBJECTIVE_EVENT);
    keep_holders(&self, OBJECTIVE_DEPTH);
    keep_holders(&self, OBJECTIVE_DISTANCE);
    keep_newest(&self);
    append_log_compact(&archive->cases, is_kept, count);

    AUTO_FREE uint32_t *numbers = new_numbers(&self);
    renumber_novel(&self, numbers);
    holders_renumber(archive->holders, numbers, count);
    archive->state->next_adopted = archive->state->adopted_end = archive->state->seed_count = 0;
    archive->state->fills_vacancies = false;
    for (size_t scope = 0; scope < CHAMPIONS_COUNT; scope++)
        archive->state->fills_vacancies |=
            champions_renumber(&archive->champions[scope], numbers, count);
}
