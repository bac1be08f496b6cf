#include "generators/grammar/lexer/lexer.h"

#include "base/hash.h"
#include "base/utf8.h"
#include "generators/grammar/lexer/program.h"

enum {
    ASCII = 128,
    MAX_STEPS_FOR_STATE = 1 << 18,
    MOST_EXTRA_THREADS = 64,   /* in a state that is quick */
    WEIGHT_TO_RESET = 1 << 20, /* past this weight, lexer_trim empties the cache */
    WEIGHT_OF_STATE = 32,      /* in the cache's weight, where a thread has 1 */
    MAX_WEIGHT = 1 << 23,
};

/* One way of matching a rule. `is_lazy` is set once it has passed a lazy loop such as `.*?`. When a
 * thread of the rule accepts, its lazy threads of lower priority are dropped, which is what stops
 * such a loop at the first chance. */
struct thread {
    uint32_t at, call, rule, is_lazy;
};

/* A frame of a thread's stack. Equal stacks share their frames, so one number stands for a whole
 * stack. */
struct call {
    uint32_t return_to, outer;
};

struct state {
    uint32_t first, count; /* its threads */
    uint32_t lexeme;
    uint32_t next[ASCII]; /* the next state plus 1, or 0 if it has not been computed */
};

enum key { KEY_THREAD, KEY_CALL, KEY_STATE, KEY_STEP, KEY_ALONE };

struct lexer {
    struct grammar *grammar;
    struct program program;

    struct cache {
        struct table known;
        struct state *states;
        struct thread *threads, *pending;
        struct call *calls;
        uint32_t state_count, thread_count, call_count;
        uint32_t starts[MAX_MODES + 1];
        uint32_t round;
        size_t weight;
    } cache;

    struct state_builder {
        uint32_t first, lexeme, matched_rule;
        size_t steps;
    } next;
};

/* ---- States ---- */

static uint32_t *look_up(struct lexer *lexer, enum key key, const void *data, size_t size)
{
    return table_at(&lexer->cache.known, hash_bytes(data, size, key));
}

static uint32_t add_state(struct cache *cache, struct state state)
{
    cache->weight += WEIGHT_OF_STATE;
    return APPEND(cache->states, cache->state_count, state);
}

static void cache_free(struct cache *cache)
{
    table_free(&cache->known);
    free(cache->states);
    free(cache->threads);
    free(cache->pending);
    free(cache->calls);
}

static void cache_reset(struct cache *cache)
{
    cache_free(cache);
    *cache = (struct cache){0};
    add_state(cache, (struct state){0});
    APPEND(cache->calls, cache->call_count, (struct call){0});
}

static void begin_state(struct lexer *lexer)
{
    lexer->next = (struct state_builder){lexer->cache.thread_count};
    lexer->cache.round++;
}

static bool is_over_limit(const struct lexer *lexer)
{
    return lexer->next.steps > MAX_STEPS_FOR_STATE || lexer->cache.weight > MAX_WEIGHT;
}

/* Takes a thread one instruction on. Returns false once it waits for a character, or is over. */
static bool move(struct lexer *lexer, struct thread *thread, size_t *pending)
{
    struct cache *cache = &lexer->cache;
    const struct instruction *at = &lexer->program.code[thread->at];
    struct call call = {at->next, thread->call};
    uint32_t *known = NULL;
    switch (at->opcode) {
    case OP_FORK:
    case OP_LAZY_FORK:
        thread->is_lazy |= at->opcode == OP_LAZY_FORK;
        APPEND(cache->pending, *pending,
               (struct thread){at->operand, thread->call, thread->rule, thread->is_lazy});
        thread->at = at->next;
        return true;
    case OP_JUMP:
        thread->at = lexer->program.rule_entries[at->operand];
        return true;
    case OP_CALL:
        known = look_up(lexer, KEY_CALL, &call, sizeof call);
        thread->call = *known = *known ? *known : APPEND(cache->calls, cache->call_count, call);
        thread->at = lexer->program.rule_entries[at->operand];
        return true;
    case OP_RETURN:
        thread->at = cache->calls[call.outer].return_to;
        thread->call = cache->calls[call.outer].outer;
        return call.outer;
    case OP_ACCEPT:
        lexer->next.lexeme = lexer->next.lexeme ? lexer->next.lexeme : at->operand;
        lexer->next.matched_rule = thread->rule;
        return false;
    default:
        if (!thread->is_lazy || thread->rule != lexer->next.matched_rule)
            APPEND(cache->threads, cache->thread_count, *thread);
        return false;
    }
}

/* Adds the thread's epsilon closure to the new state: all that it can become without reading a
 * character, in order of priority. `round` tells the threads that this state has met already. */
static void add_closure(struct lexer *lexer, struct thread thread)
{
    struct cache *cache = &lexer->cache;
    for (size_t pending = 0; !is_over_limit(lexer);) {
        uint32_t *round = look_up(lexer, KEY_THREAD, &thread, sizeof thread);
        bool is_new = *round != cache->round;
        cache->weight += !*round;
        *round = cache->round;
        lexer->next.steps++;
        if (is_new && move(lexer, &thread, &pending))
            continue;
        if (!pending)
            return;
        thread = cache->pending[--pending];
    }
}

/* Returns the new state's number, which is that of an earlier state if they are equal. */
static uint32_t end_state(struct lexer *lexer)
{
    struct cache *cache = &lexer->cache;
    struct state_builder *next = &lexer->next;
    uint32_t count = cache->thread_count - next->first;
    lexer->grammar->work += next->steps;
    cache->thread_count = next->first;
    if ((!count && !next->lexeme) || is_over_limit(lexer))
        return 0;
    uint64_t key =
        count ? hash_bytes(cache->threads + next->first, count * sizeof *cache->threads, 0) : 0;
    key += next->lexeme;
    uint32_t *known = look_up(lexer, KEY_STATE, &key, sizeof key);
    if (!*known) {
        *known = add_state(cache, (struct state){next->first, count, next->lexeme});
        cache->thread_count += count;
        cache->weight += count;
    }
    return *known;
}

static uint32_t compute_step(struct lexer *lexer, uint32_t state, uint32_t character)
{
    const struct state *from = &lexer->cache.states[state];
    begin_state(lexer);
    lexer->grammar->work += from->count / 8;
    for (uint32_t i = from->first; i < from->first + from->count; i++) {
        struct thread thread = lexer->cache.threads[i];
        const struct instruction *at = &lexer->program.code[thread.at];
        bool matches = at->opcode == OP_SET
                           ? charset_has(&lexer->program.sets[at->operand], character)
                           : character == at->operand || character == at->other;
        thread.at = at->next;
        if (matches && (!thread.is_lazy || thread.rule != lexer->next.matched_rule))
            add_closure(lexer, thread);
    }
    return end_state(lexer);
}

static uint32_t *cached_step(struct lexer *lexer, uint32_t state, uint32_t character)
{
    return character < ASCII
               ? &lexer->cache.states[state].next[character]
               : look_up(lexer, KEY_STEP, (const uint32_t[]){state, character}, 2 * sizeof state);
}

static inline uint32_t step(struct lexer *lexer, uint32_t state, uint32_t character)
{
    uint32_t next = *cached_step(lexer, state, character);
    if (UNLIKELY(!next)) {
        if (lexer->grammar->work > MAX_WORK)
            return 0;
        next = compute_step(lexer, state, character) + 1;
        *cached_step(lexer, state, character) = next;
        lexer->cache.weight += character >= ASCII;
    }
    return next - 1;
}

/* ---- Matching ---- */

static void add_lexeme(struct lexer *lexer, uint32_t lexeme)
{
    uint32_t entry = lexer->program.lexeme_entries[lexeme];
    if (entry)
        add_closure(lexer, (struct thread){entry, 0, lexer->grammar->lexemes[lexeme].rule});
}

uint32_t lexer_start(struct lexer *lexer, uint32_t mode)
{
    const struct mode *wanted = &lexer->grammar->modes[mode];
    if (UNLIKELY(!lexer->cache.starts[mode])) {
        begin_state(lexer);
        for (size_t i = 0; i < wanted->lexeme_count; i++)
            add_lexeme(lexer, wanted->lexemes[i]);
        lexer->cache.starts[mode] = 1 + end_state(lexer);
    }
    return lexer->cache.starts[mode] - 1;
}

uint32_t lexer_start_alone(struct lexer *lexer, uint32_t type)
{
    const struct grammar *grammar = lexer->grammar;
    uint32_t state = *look_up(lexer, KEY_ALONE, &type, sizeof type);
    if (state)
        return state;
    begin_state(lexer);
    for (uint32_t at = grammar->types[type].first_lexeme; at;
         at = grammar->lexemes[at].next_of_type)
        add_lexeme(lexer, at);
    state = end_state(lexer);
    return *look_up(lexer, KEY_ALONE, &type, sizeof type) = state;
}

struct match lexer_match(struct lexer *lexer, uint32_t state, struct view text, bool ends_input)
{
    struct match match = {lexer->cache.states[state].lexeme};
    size_t at = 0;
    while (state && at < text.size) {
        uint32_t character = (uint8_t)text.data[at];
        size_t size =
            character < ASCII ? 1 : utf8_decode(text.data + at, text.size - at, &character);
        state = size ? step(lexer, state, character) : 0;
        at += size;
        if (lexer->cache.states[state].lexeme)
            match = (struct match){lexer->cache.states[state].lexeme, at};
    }
    lexer->grammar->work += at / 4;
    if (ends_input && state && at) {
        state = step(lexer, state, END_OF_INPUT);
        if (lexer->cache.states[state].lexeme)
            match = (struct match){lexer->cache.states[state].lexeme, at};
    }
    match.state = lexer->cache.states[state].count ? state : 0;
    return match;
}

bool lexer_is_quick(struct lexer *lexer, uint32_t mode, struct view text)
{
    uint32_t state = lexer_start(lexer, mode);
    size_t most = lexer->cache.states[state].count + MOST_EXTRA_THREADS;
    while (state && text.size && lexer->cache.states[state].count <= most) {
        uint32_t character = 0;
        size_t size = utf8_decode(text.data, text.size, &character);
        state = size ? step(lexer, state, character) : 0;
        text = view_skip(text, size);
    }
    return lexer->cache.states[state].count <= most;
}

uint32_t lexer_step(struct lexer *lexer, uint32_t state, char character)
{
    return step(lexer, state, (uint8_t)character);
}

bool lexer_matches_end(struct lexer *lexer, uint32_t state)
{
    state = step(lexer, state, END_OF_INPUT);
    return lexer->cache.states[state].lexeme;
}

/* ---- The lexer ---- */

/* A left-recursive rule calls itself without reading a character, so its closure never ends. */
static bool check_rule(struct lexer *lexer, uint32_t rule, struct error *error)
{
    struct grammar *grammar = lexer->grammar;
    lexer_trim(lexer);
    begin_state(lexer);
    add_closure(lexer, (struct thread){lexer->program.rule_entries[rule], 0, rule});
    end_state(lexer);
    if (is_over_limit(lexer))
        return model_error(grammar, rule, 0, error,
                           "the lexer's rule '%s' is left-recursive, or has too many ways to start",
                           grammar->rules[rule].name);
    return grammar->work <= MAX_WORK || model_error_too_complex(grammar, rule, error);
}

bool lexer_create(struct grammar *grammar, struct error *error)
{
    struct lexer *lexer = grammar->lexer = memory_zeroed(1, sizeof *lexer);
    *lexer = (struct lexer){grammar, program_compile(grammar)};
    cache_reset(&lexer->cache);
    grammar->work = 0;
    for (uint32_t i = 1; i < grammar->rule_count; i++)
        if (grammar->rules[i].is_lexical && !check_rule(lexer, i, error))
            return false;
    for (uint32_t i = 0; i < grammar->mode_count; i++)
        if (lexer_trim(lexer), !lexer_start(lexer, i) && is_over_limit(lexer))
            return error_set(error, "%s: the lexer's mode %s has too many ways to start a token",
                             grammar->files.items[0], grammar->modes[i].name);
    return true;
}

void lexer_trim(struct lexer *lexer)
{
    if (UNLIKELY(lexer->cache.weight > WEIGHT_TO_RESET || lexer->cache.round > UINT32_MAX / 2)) {
        cache_reset(&lexer->cache);
        lexer->grammar->lexer_resets++;
    }
}

void lexer_free(struct lexer *lexer)
{
    if (!lexer)
        return;
    cache_free(&lexer->cache);
    program_free(&lexer->program);
    free(lexer);
}
