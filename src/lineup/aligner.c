#include "lineup/aligner.h"

#include "base/hash.h"

enum { MOST_SKIPPED = 4 };

/* A span of the running case, or the whole case. */
struct scope {
    struct scope *outer;
    uint32_t number; /* in the record */
    size_t end;      /* of the saved choices that its draws may take */
    bool is_paired;  /* with a saved span, whose rest is skipped when it closes */
    bool is_new;     /* its draws take nothing */

    uint64_t last, before; /* stand for its last draw, and the last one unlike that */
    uint32_t repeats;      /* of the last, in a row */
    bool is_repeated;      /* the last is like the one before */

    size_t skipped[MOST_SKIPPED], skipped_count; /* the scope's own choices, which may have moved */
};

/* From the widest class of draws to the narrowest. */
enum { KEY_SITE, KEY_DOMAIN, KEY_CONTEXT, KEY_INDEX, KEY_COUNT };

static const struct record *record_of(const struct aligner *self)
{
    return &self->source.owner->record;
}

static void note_doubt(struct aligner *self, size_t *count, size_t amount)
{
    *count += amount;
    if (amount)
        self->result.first_doubt =
            MIN(self->result.first_doubt, record_of(self)->state->choice_count);
}

/* ---- The saved case ---- */

/* The saved span that starts at a choice and has not been entered, or 0. */
static size_t span_at(const struct aligner *self, size_t index)
{
    const struct spans *spans = &self->saved->outline.spans;
    size_t low = self->next_span;
    for (size_t high = spans->count + 1; low < high;) {
        size_t middle = (low + high) / 2;
        if (spans->items[middle].first < index)
            low = middle + 1;
        else
            high = middle;
    }
    bool exists = low <= spans->count && spans->items[low].first == index;
    return exists && !self->plan.ignores_spans ? low : 0;
}

static bool is_round(const struct aligner *self, size_t span)
{
    return span && outline_is_round(&self->saved->outline, &self->saved->choices, span);
}

/* Whether the choice is the scope's own, and not in a span below it. */
static bool is_direct(const struct aligner *self, size_t index)
{
    size_t span = span_at(self, index);
    return index < self->scope->end && (!span || is_round(self, span));
}

/* The end of the choice, the span or the whole loop that starts at an index. */
static size_t end_of_item(const struct aligner *self, size_t index)
{
    const struct span *spans = self->saved->outline.spans.items;
    size_t span = span_at(self, index);
    if (!is_round(self, span))
        return span ? spans[span].end : index + 1;
    for (; index < self->scope->end && is_round(self, span); span = span_at(self, index))
        index = spans[span].end;
    return index +
           (is_direct(self, index) && self->saved->choices.items[index].kind == CHOICE_REPEAT);
}

static void note_lost(struct aligner *self, size_t first, size_t end)
{
    note_doubt(self, &self->result.lost, end - first);
    self->result.lost_after_input += end - MIN(end, MAX(first, self->saved->input_at));
}

static void skip_to(struct aligner *self, size_t index)
{
    struct scope *scope = self->scope;
    index = MAX(self->next, MIN(index, scope->end));
    if (index == self->next + 1 && is_direct(self, self->next) && self->saved->version > 1 &&
        self->saved->choices.items[self->next].kind != CHOICE_REPEAT &&
        scope->skipped_count < MOST_SKIPPED)
        scope->skipped[scope->skipped_count++] = self->next;
    note_lost(self, self->next, index);
    self->next = index;
}

static bool has_kind(const struct aligner *self, size_t index, const struct domain *domain)
{
    return index < self->scope->end && self->saved->choices.items[index].kind == domain->kind;
}

static bool has_domain(const struct aligner *self, size_t index, const struct domain *domain)
{
    if (!has_kind(self, index, domain))
        return false;
    struct draw_range range = outline_range(&self->saved->outline, index);
    return !range_is_known(range) || (range.lo == domain->lo && range.hi == domain->hi);
}

/* ---- Spans ---- */

static void push_scope(struct aligner *self, uint32_t number, size_t saved_span, bool is_new)
{
    struct scope *outer = self->scope;
    self->scope = case_take(self->source.owner, sizeof *self->scope);
    *self->scope = (struct scope){outer, number, outer ? outer->end : self->saved->choices.count,
                                  saved_span, is_new || (outer && outer->is_new)};
    if (saved_span) {
        self->scope->end = MIN(self->scope->end, self->saved->outline.spans.items[saved_span].end);
        self->next_span = saved_span + 1;
    }
}

static void close_scopes(struct aligner *self)
{
    const struct span *spans = record_of(self)->spans;
    if (!self->scope)
        push_scope(self, 0, 0, false);
    for (struct scope *scope = self->scope;
         scope->number && (scope->number > record_of(self)->state->span_count ||
                           spans[scope->number].end > spans[scope->number].first);
         scope = self->scope = scope->outer)
        if (scope->is_paired)
            skip_to(self, scope->end);
}

/* The saved span for one that opens with this draw. A draw before it may have been dropped. */
static size_t pair_span(struct aligner *self, const struct domain *domain)
{
    if (self->scope->is_new || self->next == self->scope->end)
        return 0;
    size_t after = end_of_item(self, self->next);
    if (is_direct(self, self->next) && !has_domain(self, self->next, domain) &&
        !is_direct(self, after) && has_domain(self, after, domain))
        skip_to(self, after);
    return is_direct(self, self->next) ? 0 : span_at(self, self->next);
}

/* Spans know only their parents, so those that have just opened are listed from the inside out. */
static void open_scopes(struct aligner *self, const struct domain *domain, bool are_new)
{
    bd_case *c = self->source.owner;
    size_t count = 0;
    for (uint32_t at = c->open_span; at > self->scope->number; at = c->record.spans[at].parent)
        count++;
    uint32_t *numbers = count ? case_take(c, count * sizeof *numbers) : NULL;
    for (uint32_t at = c->open_span, i = (uint32_t)count; i; at = c->record.spans[at].parent)
        numbers[--i] = at;
    for (size_t i = 0; i < count; i++)
        push_scope(self, numbers[i], are_new ? 0 : pair_span(self, domain), are_new);
}

/* ---- Keys ---- */

static void make_keys(const bd_case *c, struct scope *scope, const struct domain *domain,
                      uint64_t keys[KEY_COUNT])
{
    bool has_range = outline_has_range(domain->kind);
    keys[KEY_SITE] = rng_mix(rng_mix(c->caller - (uintptr_t)bd_maybe) + domain->kind);
    keys[KEY_DOMAIN] = rng_mix(keys[KEY_SITE] + has_range * (rng_mix(domain->lo) + domain->hi));
    bool is_repeated = scope->last == keys[KEY_DOMAIN];
    scope->repeats = is_repeated ? scope->repeats + (domain->kind != CHOICE_REPEAT) : 0;
    scope->is_repeated = is_repeated;
    scope->before = is_repeated ? scope->before : scope->last;
    scope->last = keys[KEY_DOMAIN];
    uint64_t origin = c->open_span ? c->record.spans[c->open_span].origin : 0;
    keys[KEY_CONTEXT] =
        rng_mix(rng_mix(rng_mix(scope->before + origin) + scope->repeats) + scope->last);
    keys[KEY_INDEX] = rng_mix(keys[KEY_DOMAIN] + c->record.state->choice_count + 1);
}

static enum move planned_move(const struct lineup_plan *plan, const uint64_t keys[KEY_COUNT])
{
    for (size_t rule = plan->count; rule--;)
        for (size_t i = 0; i < KEY_COUNT; i++)
            if (plan->rules[rule].key == keys[i])
                return plan->rules[rule].move;
    return MOVE_GUESS;
}

/* An edit lies near the first doubt, so a table that fills before any starts again. */
static void note_class(struct aligner *self, uint64_t key, unsigned moves)
{
    struct alignment *result = &self->result;
    if (result->class_count >= ALIGNER_SLOTS / 2 && result->first_doubt == UINT32_MAX) {
        memset(result->classes, 0, sizeof result->classes);
        result->class_count = 0;
    }
    size_t at = key % ALIGNER_SLOTS;
    while (result->classes[at].count && result->classes[at].key != key)
        at = (at + 1) % ALIGNER_SLOTS;
    struct draw_class *class = &result->classes[at];
    if (!class->count && result->class_count >= (size_t)ALIGNER_SLOTS / 4 * 3)
        return;
    if (!class->count) {
        *class = (struct draw_class){key, record_of(self)->state->choice_count};
        result->class_count++;
    }
    class->count++;
    class->moves |= moves;
}

/* ---- Draws ---- */

/* Its place in the scope's list, or the list's length. */
static size_t find_skipped(const struct aligner *self, const struct domain *domain)
{
    size_t at = 0;
    while (at < self->scope->skipped_count && !has_domain(self, self->scope->skipped[at], domain))
        at++;
    return at;
}

/* Format 1 has no outline, and its choices are taken in order. */
static enum move guess(struct aligner *self, const struct domain *domain)
{
    size_t next = self->next;
    if (self->scope->is_new)
        return MOVE_NEW;
    if (self->saved->version < 2 || (is_direct(self, next) && has_domain(self, next, domain)))
        return MOVE_TAKE;
    if (find_skipped(self, domain) < self->scope->skipped_count)
        return MOVE_BACK;
    if (next == self->scope->end)
        return MOVE_NEW;
    size_t after = end_of_item(self, next);
    if (is_direct(self, after) && has_domain(self, after, domain)) {
        skip_to(self, after);
        return MOVE_TAKE;
    }
    return is_direct(self, next) && has_kind(self, next, domain) ? MOVE_TAKE : MOVE_NEW;
}

static uint64_t answer_new(struct aligner *self, const struct domain *domain, bool is_highest)
{
    bool has_run_out = self->next == self->saved->choices.count;
    note_doubt(self, has_run_out ? &self->result.trailing : &self->result.added, 1);
    is_highest &= domain->kind != CHOICE_REPEAT && choice_form(domain->kind) != FORM_TEXT &&
                  domain_has_value(domain, domain->hi);
    uint64_t answer = is_highest ? domain->hi : domain_simplest(domain);
    if (domain->kind == CHOICE_REPEAT && answer)
        push_scope(self, record_of(self)->state->span_count + 1, 0, true);
    return answer;
}

static uint64_t wrap(struct aligner *self, const struct domain *domain)
{
    if (self->scope->is_repeated || !domain->hi)
        return answer_new(self, domain, false);
    note_doubt(self, &self->result.added, 1);
    push_scope(self, record_of(self)->state->span_count + 1, 0, false);
    return true;
}

static uint64_t take_skipped(struct aligner *self, const struct domain *domain)
{
    struct scope *scope = self->scope;
    size_t *place = &scope->skipped[find_skipped(self, domain)];
    size_t index = *place;
    uint64_t answer = 0;
    memmove(place, place + 1,
            (size_t)(scope->skipped + --scope->skipped_count - place) * sizeof *place);
    if (!replay_answer(&self->saved->choices, index, domain, &answer))
        return answer_new(self, domain, false);
    self->result.lost--;
    self->result.lost_after_input -= index >= self->saved->input_at;
    self->result.moved++;
    return answer;
}

static bool is_of_sentence(const struct aligner *self, size_t index)
{
    const struct outline *outline = &self->saved->outline;
    return self->next_sentence < outline->sentence_count &&
           outline->sentences[self->next_sentence].first <= index &&
           index < outline->sentences[self->next_sentence].end;
}

/* A loop with new bounds gains its rounds at the end, or loses them there. */
static uint64_t take_repeat(struct aligner *self, const struct domain *domain)
{
    bool goes_on = self->saved->choices.items[self->next].value;
    if (!goes_on && domain->lo)
        return answer_new(self, domain, false);
    if (goes_on && !domain->hi) {
        skip_to(self, end_of_item(self, self->next));
        return false;
    }
    size_t span = span_at(self, self->next++);
    if (goes_on)
        push_scope(self, record_of(self)->state->span_count + 1, is_round(self, span) ? span : 0,
                   false);
    return goes_on;
}

static bool is_number(enum choice_kind kind)
{
    return choice_form(kind) == FORM_UNSIGNED || choice_form(kind) == FORM_SIGNED;
}

static uint64_t take(struct aligner *self, const struct domain *domain, bool is_shifted)
{
    const struct casefile *saved = self->saved;
    size_t index = self->next;
    self->result.lacks_sentence |= self->is_in_sentence && is_of_sentence(self, index);
    if (domain->kind == CHOICE_REPEAT && has_kind(self, index, domain) && saved->version > 1)
        return take_repeat(self, domain);
    note_doubt(self, &self->result.altered, !has_domain(self, index, domain));
    self->next++;
    uint64_t answer =
        saved->choices.items[index].value + domain->hi - outline_range(&saved->outline, index).hi;
    is_shifted &= is_number(domain->kind) && has_kind(self, index, domain) &&
                  domain_has_value(domain, answer);
    is_shifted &= answer != saved->choices.items[index].value;
    if (!is_shifted && replay_answer(&saved->choices, index, domain, &answer))
        return answer;
    /* Only the input or a failure can show that a shift is right. */
    note_lost(self, index, index + 1);
    return is_shifted ? answer : domain_simplest(domain);
}

static uint64_t answer_saved(struct aligner *self, const struct domain *domain)
{
    const struct source *source = &self->source;
    close_scopes(self);
    uint64_t keys[KEY_COUNT];
    bool opens = source->owner->open_span > self->scope->number;
    make_keys(source->owner, opens ? &(struct scope){0} : self->scope, domain, keys);
    enum move move = planned_move(&self->plan, keys);
    if (move == MOVE_SKIP_BEFORE_SPAN && opens && !self->scope->is_new)
        skip_to(self, end_of_item(self, self->next));
    open_scopes(self, domain, move == MOVE_NEW_SPAN);
    self->scope->last = keys[KEY_DOMAIN];
    if (move == MOVE_SKIP && !self->scope->is_new)
        skip_to(self, end_of_item(self, self->next));

    size_t before = self->next;
    bool is_plain = is_direct(self, before) && has_domain(self, before, domain);
    if (move >= MOVE_SKIP)
        move = guess(self, domain);
    bool takes = (move == MOVE_TAKE || move == MOVE_SHIFT) && !self->scope->is_new &&
                 self->next < self->scope->end;
    unsigned moves = 1U << MOVE_SKIP |
                     (takes || move == MOVE_BACK ? 1U << MOVE_NEW : 1U << MOVE_HIGHEST) |
                     (opens ? 1U << MOVE_NEW_SPAN | 1U << MOVE_SKIP_BEFORE_SPAN : 0) |
                     (!takes || self->next != before ? 1U << MOVE_TAKE : 0) |
                     (!is_plain && is_number(domain->kind) ? 1U << MOVE_SHIFT : 0) |
                     (domain->kind == CHOICE_REPEAT ? 1U << MOVE_WRAP : 0);
    for (size_t i = 0; i < (is_plain ? KEY_INDEX : KEY_COUNT); i++)
        note_class(self, keys[i], moves);
    if (move == MOVE_BACK)
        return take_skipped(self, domain);
    if (move == MOVE_WRAP && domain->kind == CHOICE_REPEAT)
        return wrap(self, domain);
    return takes ? take(self, domain, move == MOVE_SHIFT)
                 : answer_new(self, domain, move == MOVE_HIGHEST);
}

static uint64_t supply(struct source *source, const struct domain *domain)
{
    struct aligner *self = (struct aligner *)source;
    if (self->is_in_parsed)
        return self->parsed.source.supply(&self->parsed.source, domain);
    if (domain->kind != CHOICE_ALLOCATION)
        return answer_saved(self, domain);
    uint64_t saved =
        choices_failing_allocation(&self->saved->choices) ? answer_saved(self, domain) : 0;
    return self->replaces_allocation ? (uint64_t)self->allocation : saved;
}

/* ---- Sentences ---- */

static struct aligner *aligner_of(struct sentence_source *source)
{
    return (struct aligner *)((char *)source - offsetof(struct aligner, sentences));
}

static const struct view *begin_sentence(struct sentence_source *source, uint64_t grammar)
{
    struct aligner *self = aligner_of(source);
    const struct outline *outline = &self->saved->outline;
    const struct sentence *sentence = NULL;
    self->is_in_sentence = true;
    while (self->next_sentence < outline->sentence_count &&
           outline->sentences[self->next_sentence].first <= self->next)
        sentence = &outline->sentences[self->next_sentence++];
    if (!sentence || sentence->first != self->next) {
        self->result.lacks_sentence |= sentence && self->next < sentence->end;
        return NULL;
    }
    self->changed_text = outline_sentence_text(outline, sentence);
    if (hash_bytes(self->changed_text.data, self->changed_text.size, grammar) == sentence->stamp)
        return NULL;
    self->changed = sentence;
    return &self->changed_text;
}

static void replace_sentence(struct sentence_source *source, struct choices parsed)
{
    struct aligner *self = aligner_of(source);
    self->parsed = replay_of(parsed);
    self->is_in_parsed = true;
    self->next = MIN(self->changed->end, self->scope ? self->scope->end : SIZE_MAX);
}

static void end_sentence(struct sentence_source *source, struct view made)
{
    struct aligner *self = aligner_of(source);
    if (self->changed && self->is_in_parsed)
        note_doubt(self, &self->result.lost, self->parsed.unanswered);
    else if (self->changed)
        self->result.lacks_sentence |= !view_equals(made, self->changed_text);
    self->changed = NULL;
    self->is_in_parsed = self->is_in_sentence = false;
}

/* ---- A run ---- */

void aligner_start(struct aligner *self, bd_case *c, const struct casefile *saved,
                   const struct lineup_plan *plan)
{
    *self = (struct aligner){{supply, .wants_spans = true, .owner = c},
                             {begin_sentence, replace_sentence, end_sentence},
                             saved,
                             *plan,
                             .result.first_doubt = UINT32_MAX,
                             .next_span = 1};
    c->sentences = &self->sentences;
}

void aligner_finish(struct aligner *self)
{
    note_lost(self, self->next, self->saved->choices.count);
    note_doubt(self, &self->result.lost, self->changed != NULL);
}
