/* The record of the current case: its choices, spans, input, notes and verdict. It lives in shared
 * memory and is written as the case runs, so the supervisor still has it when the worker has
 * died. */
#ifndef BEDIV_CASE_RECORD_H
#define BEDIV_CASE_RECORD_H

#include "case/outline.h"
#include "shm/mapping.h"

#include <stdatomic.h>

enum { RECORD_MAX_INPUT = 64 << 20, RECORD_MAX_NOTES = 1 << 20, RECORD_MAX_DRAWS = 200 };
enum { RECORD_MAX_SENTENCES = 1 << 16, RECORD_MAX_SENTENCE_TEXT = 64 << 20 };
enum { RECORD_MAX_FRAMES = 64, RECORD_MAX_PARTS = 1024, RECORD_MAX_ARGUMENTS = 1 << 20 };

/* Spans can nest without choices between them, so the budget does not bound their number. Past this
 * many, they go unrecorded. */
static inline size_t record_most_spans(size_t choices)
{
    return choices + 3 * MIN(choices, (size_t)1 << 20);
}

static inline size_t record_most_input(size_t choices)
{
    return MAX(choices, (size_t)RECORD_MAX_INPUT);
}

enum verdict {
    VERDICT_VALID, /* also while there is no verdict yet */
    VERDICT_INVALID,
    VERDICT_OVER_BUDGET, /* invalid, as it drew past its budget (budget.h) */
    VERDICT_FAILED,
    VERDICT_MISUSE, /* the harness broke a rule of the API, which says nothing of the subject */
};

/* One draw, for people to read. */
struct listed_draw {
    uintptr_t caller;    /* a return address in the harness */
    uint32_t first, end; /* its choices */
    bool is_whole_value; /* as of a ready generator, and not one choice */
    char text[247];
};

/* An argument of the property, or a member or an element of one. They are numbered from 1, each
 * before those inside it. */
struct listed_part {
    uint32_t span;     /* or 0, if it has made no draw */
    uint32_t last;     /* the number of the last part inside it, or else its own */
    uint32_t text_end; /* in the text of the arguments, or 0 if it is not there */
};

struct record_state {
    uint32_t choice_count, byte_count, span_count;
    _Atomic bool claimed; /* a thread has the right to give the verdict */
    _Atomic enum verdict verdict;
    bool is_leaving;    /* on the way out of the property, which C++ code can intercept */
    bool is_generating; /* a grammar is at work, whose time is not the subject's */
    bool has_input;
    bool has_outline;
    bool has_escaped;  /* the failure is an exception that nothing caught */
    bool is_assertion; /* or a test framework's assertion, which only its place tells apart */
    bool is_runaway;   /* it went on drawing so far past its budget that it was left by force */
    bool is_fed;       /* the subject got bytes in place of what a generator makes */
    struct replaceable replaceable;
    uint32_t sentence_count, sentence_size;
    uint32_t part_count, arguments_size;
    uint32_t throw_depth;
    bool may_fail_allocations;          /* it has called bd_fail_allocations */
    uint32_t allocation_count;          /* since then, once it has ended */
    uint32_t failed_site, failed_depth; /* of the first that failed, or 0 */
    uint32_t input_at;                  /* the number of choices before the last bd_input */
    uint64_t excess;                    /* how much it has drawn past its budget */
    size_t input_size;                  /* which may be more than was kept */
    _Atomic size_t notes_size;
    size_t draws_listed;     /* which may be more than were kept */
    uintptr_t stack_at_draw; /* of some recent draw, or 0 */
    uintptr_t caller;        /* after misuse: a return address in the harness, or 0 */
    char place[1024];        /* after a failure: file:line */
    char message[4096];
    char format[256];                   /* of the message, or its start */
    char warning[1024];                 /* from a generator; record_clear leaves it */
    char note[1024];                    /* the same */
    uint64_t runaway_site;              /* a hash of the calls that led to its last draw */
    void *thrown_at[RECORD_MAX_FRAMES]; /* the stack of an exception that escaped */
    void *failed_at[RECORD_MAX_FRAMES]; /* and of that allocation */
};

/* The handle is private to each process, so its pointers and bounds can be trusted. */
struct record {
    struct record_state *state;
    struct choice *choices;
    char *bytes;
    struct span *spans;
    struct draw_range *ranges;
    struct sentence *sentences;
    char *sentence_text, *input, *notes, *arguments;
    struct listed_draw *draws;
    struct listed_part *parts;
    size_t capacity; /* of choices, and of bytes */
    size_t span_capacity;
};

struct record record_create(struct shared *shared, size_t capacity);

static inline void record_clear(const struct record *record)
{
    memset(record->state, 0, offsetof(struct record_state, place));
}

/* These stay within bounds whatever a worker has done to the memory. */
static inline struct choices record_choices(const struct record *record)
{
    return (struct choices){record->choices, record->bytes,
                            MIN(record->state->choice_count, record->capacity),
                            MIN(record->state->byte_count, record->capacity)};
}

static inline struct spans record_spans(const struct record *record)
{
    return (struct spans){record->spans, MIN(record->state->span_count, record->span_capacity)};
}

/* Empty unless the case was asked for one. */
struct outline record_outline(const struct record *record);

/* Adds to that a sentence whose choices run from `first` to the last so far. */
void record_add_sentence(const struct record *record, size_t first, struct view text,
                         uint64_t stamp);

struct view record_input(const struct record *record);
struct view record_notes(const struct record *record);
struct view record_arguments(const struct record *record);
struct view record_place(const struct record *record);
struct view record_message(const struct record *record);

/* A worker leaves a warning with the first. The second prints it and any note, and clears
 * them. */
void record_warn(const struct record *record, const char *warning);
void record_print_warning(const struct record *record);

/* Identifies the input, for a case file. */
uint64_t record_input_hash(const struct record *record);

#endif
