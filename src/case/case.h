/* The case that is running, which is the object behind bd_case. It takes its choices from
 * a source (domain.h), and writes them and its verdict to a record (record.h). */
#ifndef BEDIV_CASE_CASE_H
#define BEDIV_CASE_CASE_H

#include "base/msan.h"
#include "bediv.h"
#include "case/arena.h"
#include "case/budget.h"
#include "case/record.h"

#include <setjmp.h>

/* The callbacks through which bd_begin and bd_end reach the code that measures coverage. What runs
 * between the other two does not count. A pause that is the case's first step has nothing to keep.
 */
struct meter {
    void (*begin)(struct meter *meter);
    void (*end)(struct meter *meter);
    void (*pause)(struct meter *meter, bool is_first_step);
    void (*resume)(struct meter *meter);
};

/* How a grammar asks for its sentence in a saved case. `begin` gives that text if the choices that
 * were saved with it do not hold for this grammar, and NULL otherwise. If it parses, `replace` gets
 * its choices, in the case's memory. `end` gets the sentence that was made. */
struct sentence_source {
    const struct view *(*begin)(struct sentence_source *source, uint64_t grammar);
    void (*replace)(struct sentence_source *source, struct choices parsed);
    void (*end)(struct sentence_source *source, struct view made);
};

/* Is told of what a generator writes, for the inverter. Any of its calls may leave the case. The
 * last is optional, and comes as a ready generator ends. */
struct output_watcher {
    void (*new_buffer)(struct output_watcher *watcher, const bd_buf *buffer);
    void (*slice)(struct output_watcher *watcher, const bd_buf *buffer);
    void (*input)(struct output_watcher *watcher, struct view input);
    void (*end_document)(struct output_watcher *watcher);
};

/* The draws of the user's own generator that have only a few alternatives, as one run answered
 * them. */
enum { MOST_ALTERNATIVES = 32, ALTERNATIVES_LISTED = 4096 };
struct alternative_list {
    size_t count;
    struct alternative {
        uintptr_t caller;
        uint64_t value;
        enum choice_kind kind;
    } items[ALTERNATIVES_LISTED];
};

struct bd_case {
    /* Set by the owner, before the first run. */
    const bd_impl_property *property;
    struct record record;
    struct budget budget;
    const struct dictionary *words;
    const struct generator_spec *spec; /* --generator */
    size_t max_choices;                /* the option; a saved case's budget may be larger */
    double damage;                     /* --damage, for bd_feed */
    size_t max_input;                  /* the largest input that the generator may make, or 0 */
    bool only_ascii;                   /* its input is made so */
    bool wants_failed_allocations;     /* --fail-allocations */
    struct meter *meter;               /* optional */
    bool keep_notes;                   /* also turns on the list of draws */
    bool keeps_outline;
    struct alternative_list *alternatives; /* optional; it is added to */
    struct sentence_source *sentences;     /* optional, and for one run */
    struct output_watcher *watcher;        /* the same */
    FILE *echo; /* optional: shows the input and the notes as they come */

    /* After an invalid case: the assumption that it broke. Both are string literals. */
    const char *rejected_at, *rejected_for;

    struct source *source;
    struct stream *structure, *values; /* the source's, or an empty one to force the slow path */
    struct spending spending;
    uintptr_t caller; /* of the last draw that took the slow path */
    bool keeps_spans;
    uint32_t open_span;
    uint32_t open_values, value_first; /* see drawlist.h */
    const struct bd_impl_part *open_part;
    uint32_t last_argument; /* its number among the record's parts, or 0 */
    uint32_t pauses;
    bool measuring, fails_allocations;
    struct deferred *deferred;
    struct arena arena;
    bd_impl_body *guarded;
    jmp_buf exit;
};

/* The case that this thread is running. Draws and exits check it, as a subject may have threads. */
extern THREAD_LOCAL bd_case *case_running;

/* How many choices that case may have: its budget, less its bytes. It is 0 past the budget and on
 * any other thread, so one comparison guards a draw. */
extern THREAD_LOCAL size_t case_choice_limit;

/* Runs the property on the source's choices, then its deferred calls. The record holds the rest. */
enum verdict case_run(bd_case *c, struct source *source);
void case_free(bd_case *c);

/* Whether any code in this program calls bd_begin. */
bool case_program_has_windows(void);
EXPORTED void bd_impl_begin(bd_case *c);

/* The first verdict stands, from whichever thread. The caller that gets true from the claim must
 * write any message and then set the verdict. */
bool case_claim_verdict(bd_case *c);
void case_set_verdict(bd_case *c, enum verdict verdict);

/* What a case has assumed, if a test framework has skipped it. */
#define CASE_NOT_SKIPPED "that the test is not skipped"

/* Jumps out of the property, back into case_run. */
_Noreturn void case_leave(bd_case *c);

/* Leaves with VERDICT_MISUSE. `caller` is CALLER, taken in the function that the harness called. */
PRINTF(3, 4) _Noreturn void case_misuse(bd_case *c, uintptr_t caller, const char *format, ...);
#define CALLER ((uintptr_t)__builtin_return_address(0))

static inline void case_check_thread(bd_case *c)
{
    if (case_running != c)
        case_misuse(c, 0, "a draw was made outside the property's thread, or after its case ended");
}

/* Memory from the case's arena, not zeroed. */
static inline void *case_take(bd_case *c, size_t size)
{
    void *piece = arena_take(&c->arena, size);
    if (UNLIKELY(!piece))
        case_misuse(c, 0, "the case asked for %zu bytes, which the system does not have", size);
    return piece;
}

#endif
