#include "strategy/hill/stages/operands/operands.h"

#include "base/hash.h"
#include "feedback/distance.h"
#include "strategy/hill/ablation.h"
#include "strategy/hill/stages/operands/matcher.h"

enum {
    SOLVED_SUBSTITUTIONS = 96, /* there are no more for comparisons that are solved elsewhere */
    MAX_WORK = 1 << 21,        /* choices and bytes looked at for one parent */
};

/* A substitution that has often been tried, and whose comparison is still unequal, is tried ever
 * more rarely. Returns its counter, or NULL to skip it this time. */
static uint8_t *tries_if_due(const struct matcher *self, uint32_t site, uint64_t wanted,
                             bool is_solved)
{
    uint64_t hash = rng_mix(rng_mix(wanted) + site + (self->twin_log != NULL));
    uint8_t *tries = &self->found->tried[hash % OPERANDS_REMEMBERED];
    uint32_t period = (uint32_t)*tries * (is_solved ? *tries : 1);
    return *tries < 2 || !rng_below(self->rng, period) ? tries : NULL;
}

static void count_try(const struct matcher *self, uint8_t *tries, size_t before)
{
    if (self->found->count > before && *tries < UINT8_MAX)
        ++*tries;
}

static uint16_t *twin_slot(const struct matcher *self, const struct number_pair *pair)
{
    uint64_t hash = rng_mix(distance_key_of_numbers(pair) + pair->visit);
    return &self->found->twin_pairs[hash % LENGTH(self->found->twin_pairs)];
}

/* The same comparison in the twin's run, or else the pair itself. */
static const struct number_pair *twin_of(const struct matcher *self, const struct number_pair *pair)
{
    size_t number = self->twin_log ? *twin_slot(self, pair) : 0;
    const struct number_pair *twin = number ? &self->twin_log->numbers[number - 1] : pair;
    return twin->site == pair->site && twin->visit == pair->visit ? twin : pair;
}

static void match_number_pair(struct matcher *self, const struct number_pair *pair, bool seeks_a,
                              bool is_solved)
{
    size_t before = self->found->count;
    uint8_t *tries = tries_if_due(self, pair->site, pair->is_a_constant ? pair->a : 0, is_solved);
    if (!tries)
        return;
    const struct number_pair *twin = twin_of(self, pair);
    uint64_t wanted = seeks_a ? pair->b : pair->a;
    bool is_unsigned = pair->relation == RELATION_BELOW || pair->relation == RELATION_AT_MOST;
    bool goes_up = (is_unsigned ? pair->a > pair->b : distance_difference(pair) > 0) != seeks_a;
    struct integer_goal goal = {
        seeks_a ? pair->a : pair->b,
        seeks_a ? twin->a : twin->b,
        {wanted, truncate_to(goes_up ? wanted + 1 : wanted - 1, pair->width)},
        pair->relation == RELATION_EQUAL || pair->is_among_many || WITHOUT(neighbours) ? 1 : 2,
        MIN(MAX(pair->width, 1U), sizeof wanted)};
    if (pair->is_real)
        match_real(self, pair, distance_real(pair, goal.found), distance_real(pair, wanted));
    else
        match_integer(self, &goal);
    count_try(self, tries, before);
}

static void match_text_pair(struct matcher *self, const struct text_pair *pair, size_t side,
                            bool is_solved)
{
    struct view found = {pair->bytes[side], MIN(pair->sizes[side], CMP_LOG_TEXT_SIZE)};
    struct view wanted = {pair->bytes[!side], MIN(pair->sizes[!side], CMP_LOG_TEXT_SIZE)};
    size_t before = self->found->count;
    uint8_t *tries =
        tries_if_due(self, pair->site, hash_bytes(wanted.data, wanted.size, 0), is_solved);
    if (!tries || view_equals(found, wanted))
        return;
    match_text(self, found, wanted);
    count_try(self, tries, before);
}

static bool is_done(const struct matcher *self, uint64_t key)
{
    const struct objective *objective = objectives_find(self->found->objectives, key);
    return !objective || objective->best == SCORE_DONE;
}

static void match_pairs(struct matcher *self, const struct cmp_log *log, bool of_solved,
                        size_t most)
{
    size_t texts = cmp_log_text_count(log);
    size_t count = self->choices.count ? texts + cmp_log_number_count(log) : 0;
    size_t at = rng_below(self->rng, (uint32_t)count);
    for (size_t left = count; left-- && self->found->count < most && self->work < MAX_WORK;
         at = at + 1 < count ? at + 1 : 0) {
        const struct number_pair *pair = &log->numbers[at < texts ? 0 : at - texts];
        self->work += BYTES_PER_STEP;
        if (at < texts && of_solved) {
            match_text_pair(self, &log->texts[at], 0, true);
            match_text_pair(self, &log->texts[at], 1, true);
        } else if (at >= texts && pair->a != pair->b &&
                   is_done(self, distance_key_of_numbers(pair)) == of_solved) {
            match_number_pair(self, pair, false, of_solved);
            if (!pair->is_a_constant)
                match_number_pair(self, pair, true, of_solved);
        }
    }
}

size_t operands_find(struct operands *self, struct logged_case own, struct logged_case twin,
                     struct rng *rng)
{
    struct matcher matcher = {self,
                              own.flat,
                              own.flat->bytes,
                              twin.flat->bytes,
                              case_tree_choices(own.flat->tree),
                              case_tree_choices(twin.flat->tree),
                              twin.flat == own.flat ? NULL : twin.log,
                              rng};
    self->count = self->number_count = 0;
    case_tree_get_fields(own.flat->tree, &matcher.fields);
    if (matcher.twin_log) {
        memset(self->twin_pairs, 0, sizeof self->twin_pairs);
        for (size_t i = cmp_log_number_count(twin.log); i--;)
            *twin_slot(&matcher, &twin.log->numbers[i]) = (uint16_t)(i + 1);
    }
    matcher_list_numbers(&matcher, ENCODING_DECIMAL);
    matcher_list_numbers(&matcher, ENCODING_HEX);
    match_pairs(&matcher, own.log, false, MAX_SUBSTITUTIONS - SOLVED_SUBSTITUTIONS);
    match_pairs(&matcher, own.log, true, self->count + SOLVED_SUBSTITUTIONS);
    return matcher.work / 4;
}
