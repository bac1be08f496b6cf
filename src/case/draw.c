/* The public draws and spans. Each draw describes its domain, asks the source, and records the
 * answer. */
#include "case/draw.h"

#include "base/engine_code.h"
#include "base/utf8.h"
#include "case/drawlist.h"

#include <inttypes.h>
#include <math.h>

static bool may_draw(bd_case *c, uintptr_t caller)
{
    c->caller = caller;
    return draw_is_allowed(c) && LIKELY(budget_has_stack(&c->budget));
}

static void list_alternative(const bd_case *c, const struct domain *domain, uint64_t value)
{
    struct alternative_list *list = c->alternatives;
    if (domain->kind <= CHOICE_PICK && domain->kind != CHOICE_REPEAT &&
        domain->hi - domain->lo < MOST_ALTERNATIVES && list->count < ALTERNATIVES_LISTED &&
        !is_engine_code(c->caller))
        list->items[list->count++] = (struct alternative){c->caller, value, domain->kind};
}

static inline __attribute__((always_inline)) void
record_draw(bd_case *c, const struct domain *domain, struct choice choice)
{
    if (UNLIKELY(c->keeps_outline))
        c->record.ranges[c->record.state->choice_count] =
            (struct draw_range){domain->lo, domain->hi};
    if (UNLIKELY(c->alternatives))
        list_alternative(c, domain, choice.value);
    draw_record(c, choice);
    c->record.state->stack_at_draw = (uintptr_t)__builtin_frame_address(0);
    if (UNLIKELY(drawlist_is_on(c)))
        drawlist_add_choice(c, c->caller);
}

ALWAYS_INLINE uint64_t draw(bd_case *c, uintptr_t caller, const struct domain *domain)
{
    MSAN_IN_ENGINE;
    if (!may_draw(c, caller))
        return budget_answer(c, domain);
    uint64_t value = source_ask(c->source, domain);
    record_draw(c, domain, (struct choice){.value = value, .kind = domain->kind});
    return value;
}

__attribute__((noinline)) uint64_t draw_slow(bd_case *c, uintptr_t caller, enum choice_kind kind,
                                             uint64_t lo, uint64_t hi, uint32_t odds)
{
    return draw(c, caller, &(struct domain){kind, lo, hi, .odds = odds});
}

uint64_t draw_optional(bd_case *c, uintptr_t caller, const struct domain *domain)
{
    uint64_t value = may_draw(c, caller) ? source_ask(c->source, domain) : 0;
    if (value)
        record_draw(c, domain, (struct choice){.value = value, .kind = domain->kind});
    return value;
}

/* Puts the text in the record. Fails if it is past the budget. */
ALWAYS_INLINE bool draw_into_record(bd_case *c, uintptr_t caller, struct domain *domain,
                                    uint64_t *size)
{
    struct record_state *state = c->record.state;
    if (!may_draw(c, caller))
        return false;
    size_t free_bytes = budget_for_text(c, domain);
    domain->room = c->record.bytes + state->byte_count;
    domain->room_size = case_choice_limit - state->choice_count - 1 + free_bytes;
    /* A language makes its text before it learns of the room. */
    if (domain->kind == CHOICE_TOKEN && domain->lo > domain->room_size)
        return false;
    *size = source_ask(c->source, domain);
    if (*size > domain->room_size)
        return false;
    state->byte_count += (uint32_t)*size;
    if (free_bytes)
        budget_grant(c, MIN(*size, free_bytes));
    case_choice_limit -= *size;
    record_draw(c, domain,
                (struct choice){state->byte_count - *size, (uint32_t)*size, domain->kind});
    return true;
}

/* Returns a copy in the arena, with a NUL after it if `terminated`. */
static bd_slice draw_text(bd_case *c, uintptr_t caller, struct domain *domain, bool terminated)
{
    MSAN_IN_ENGINE;
    uint64_t size = 0;
    char *copy = draw_into_record(c, caller, domain, &size)
                     ? memcpy(case_take(c, size + terminated), domain->room, size)
                     : budget_answer_text(c, domain, terminated, &size);
    if (terminated)
        copy[size] = '\0';
    msan_unpoison(copy, size + terminated);
    return (bd_slice){copy, size};
}

static _Noreturn void reject_empty(bd_case *c, const char *function)
{
    bd_impl_reject(c, function, "there is something to choose from");
}

static void check_counts(bd_case *c, uintptr_t caller, const char *function, size_t min, size_t max)
{
    if (min > max)
        case_misuse(c, caller, "%s: min (%zu) is above max (%zu)", function, min, max);
}

/* ---- Structural choices ---- */

bool bd_maybe(bd_case *c)
{
    return draw_fast(c, CHOICE_MAYBE, 0, 1, 0);
}

bool bd_chance(bd_case *c, double p)
{
    if (!(p >= 0 && p <= 1))
        case_misuse(c, CALLER, "bd_chance: p (%g) is not between 0 and 1", p);
    return draw_chance(c, p);
}

size_t bd_choose(bd_case *c, size_t n)
{
    if (n == 0)
        reject_empty(c, "bd_choose");
    return draw_fast(c, CHOICE_CHOOSE, 0, n - 1, 0);
}

uint64_t draw_weighted_slow(bd_case *c, uintptr_t caller, const unsigned *weights, size_t count,
                            uint64_t total)
{
    if (total == 0)
        reject_empty(c, "bd_weighted");
    return draw(
        c, caller,
        &(struct domain){CHOICE_WEIGHTED, 0, count - 1, .total = total, .weights = weights});
}

size_t bd_weighted(bd_case *c, const unsigned *weights, size_t n)
{
    if (n && !weights)
        case_misuse(c, CALLER, "bd_weighted: the weights are NULL");
    return draw_weighted(c, weights, n);
}

bd_impl_span bd_impl_span_begin(bd_case *c, uint64_t origin)
{
    return span_begin(c, origin);
}

void bd_impl_span_end(const bd_impl_span *span)
{
    span_end(span);
}

bd_impl_loop bd_impl_loop_begin(bd_case *c, uint64_t origin, size_t min, size_t max)
{
    check_counts(c, CALLER, "BD_REPEAT", min, max);
    bd_impl_loop loop = {{c, c->open_span}, origin, 0, min, max};
    if (max > c->spending.widest_loop)
        budget_begin_loop(c, &loop);
    return loop;
}

bool bd_impl_loop_next(bd_impl_loop *loop)
{
    draw_end_round(loop);
    return draw_next(loop);
}

void bd_impl_loop_end(const bd_impl_loop *loop)
{
    if (loop->width)
        loop->span.owner->spending.widest_loop = loop->outer_width;
    bd_impl_span_end(&loop->span);
}

/* ---- Value choices ---- */

ALWAYS_INLINE int64_t draw_signed(bd_case *c, uintptr_t caller, const char *function, int64_t lo,
                                  int64_t hi)
{
    if (lo > hi)
        case_misuse(c, caller, "%s: lo (%" PRId64 ") is above hi (%" PRId64 ")", function, lo, hi);
    return (int64_t)draw_fast(c, CHOICE_INT, (uint64_t)lo, (uint64_t)hi, 0);
}

int bd_int(bd_case *c, int lo, int hi)
{
    return (int)draw_signed(c, CALLER, "bd_int", lo, hi);
}

int64_t bd_int64(bd_case *c, int64_t lo, int64_t hi)
{
    return draw_signed(c, CALLER, "bd_int64", lo, hi);
}

uint64_t bd_uint64(bd_case *c, uint64_t lo, uint64_t hi)
{
    if (lo > hi)
        case_misuse(c, CALLER, "bd_uint64: lo (%" PRIu64 ") is above hi (%" PRIu64 ")", lo, hi);
    return draw_fast(c, CHOICE_UINT, lo, hi, 0);
}

size_t bd_impl_pick(bd_case *c, size_t n)
{
    if (n == 0)
        reject_empty(c, "BD_PICK");
    return draw_fast(c, CHOICE_PICK, 0, n - 1, 0);
}

static double draw_double(bd_case *c, uintptr_t caller, enum choice_kind kind, double lo, double hi)
{
    struct domain domain = {.kind = kind, .lo = double_bits(lo), .hi = double_bits(hi)};
    return double_from_bits(draw(c, caller, &domain));
}

double bd_double(bd_case *c, double lo, double hi)
{
    if (isnan(lo) || isnan(hi))
        case_misuse(c, CALLER, "bd_double: a bound is NaN");
    if (lo > hi)
        case_misuse(c, CALLER, "bd_double: lo (%.17g) is above hi (%.17g)", lo, hi);
    /* Zero and minus zero are equal but have different ranks, so equal bounds are made the same. */
    return draw_double(c, CALLER, CHOICE_DOUBLE, lo, lo == hi ? lo : hi);
}

double bd_any_double(bd_case *c)
{
    return draw_double(c, CALLER, CHOICE_ANY_DOUBLE, -INFINITY, INFINITY);
}

bd_slice bd_bytes(bd_case *c, size_t min, size_t max)
{
    check_counts(c, CALLER, "bd_bytes", min, max);
    return draw_text(c, CALLER, &(struct domain){.kind = CHOICE_BYTES, .lo = min, .hi = max},
                     false);
}

/* Characters are UTF-8 sequences if the whole alphabet is UTF-8, and otherwise bytes. */
static struct alphabet alphabet_of(bd_case *c, const char *characters)
{
    struct view all = view_of(characters);
    struct alphabet bytes = {all, all.size, NULL};
    if (utf8_is_ascii(all.data, all.size))
        return bytes;
    uint32_t *starts = case_take(c, (all.size + 1) * sizeof *starts);
    size_t count = 0;
    for (starts[0] = 0; starts[count] < all.size; count++) {
        uint32_t character = 0;
        size_t length =
            utf8_decode(characters + starts[count], all.size - starts[count], &character);
        if (!length)
            return bytes;
        starts[count + 1] = starts[count] + (uint32_t)length;
    }
    return (struct alphabet){all, count, starts};
}

bd_slice bd_string(bd_case *c, const char *alphabet, size_t min, size_t max)
{
    static const char printable[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
                                    " !\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~";
    check_counts(c, CALLER, "bd_string", min, max);
    struct alphabet letters = alphabet_of(c, alphabet ? alphabet : printable);
    if (!letters.count && min)
        reject_empty(c, "bd_string");
    struct domain domain = {CHOICE_STRING, min, letters.count ? max : 0, .alphabet = &letters};
    return draw_text(c, CALLER, &domain, true);
}

bd_slice bd_word(bd_case *c)
{
    return draw_text(c, CALLER, &(struct domain){.kind = CHOICE_WORD, .words = c->words}, true);
}

ALWAYS_INLINE struct view draw_in_place(bd_case *c, uintptr_t caller, struct domain *domain)
{
    MSAN_IN_ENGINE;
    uint64_t size = 0;
    const char *text = draw_into_record(c, caller, domain, &size)
                           ? domain->room
                           : budget_answer_text(c, domain, 0, &size);
    return (struct view){text, size};
}

struct view draw_from_language(bd_case *c, enum choice_kind kind, struct language *language)
{
    return draw_in_place(c, CALLER, &(struct domain){.kind = kind, .language = language});
}

struct view draw_from_domain(bd_case *c, struct domain *domain)
{
    return draw_in_place(c, CALLER, domain);
}

bd_slice draw_language_text(bd_case *c, uintptr_t caller, struct language *language, size_t min,
                            size_t max)
{
    check_counts(c, caller, language->function, min, max);
    return draw_text(c, caller, &(struct domain){CHOICE_TOKEN, min, max, .language = language},
                     true);
}

bool draw_copy(bd_case *c, const struct choices *from, size_t first, size_t count)
{
    struct record_state *state = c->record.state;
    const struct choice *items = from->items + first;
    size_t cost = count;
    for (size_t i = 0; i < count; i++)
        cost += items[i].size;
    if (cost > draw_budget_left(c) || c->keeps_outline || drawlist_is_on(c))
        return false;
    case_choice_limit -= cost - count;
    for (size_t i = 0; i < count; i++) {
        struct choice choice = items[i];
        if (choice_form(choice.kind) == FORM_TEXT) {
            memcpy(c->record.bytes + state->byte_count, from->bytes + choice.value, choice.size);
            choice.value = state->byte_count;
            state->byte_count += choice.size;
        }
        draw_record(c, choice);
    }
    return true;
}

bool draw_fresh_chance(bd_case *c, double p)
{
    uint32_t odds = (uint32_t)(p * UINT32_MAX);
    return draw(c, CALLER,
                &(struct domain){CHOICE_CHANCE, p == 1, p > 0, .odds = odds, .is_fresh = true});
}

enum feed draw_feed(bd_case *c, uintptr_t caller, double damage)
{
    struct domain domain = {CHOICE_FEED, FEED_GENERATED, FEED_BYTES,
                            .odds = (uint32_t)(damage * UINT32_MAX), .is_fresh = true};
    return (enum feed)draw(c, caller, &domain);
}

unsigned draw_version(bd_case *c, const char *generator, unsigned fresh, unsigned newest)
{
    uint64_t name = choice_version(generator, strlen(generator), 0);
    struct domain domain = {CHOICE_VERSION, name | 1, name | newest, .fresh = name | fresh};
    return draw(c, CALLER, &domain) & VERSION_NUMBER_MAX;
}
