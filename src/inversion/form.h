/* How a property takes its input, as some *probes* show: its simplest case, and a few fresh ones.
 * Each is left at its input, so the subject runs only if the property never names that. */
#ifndef BEDIV_INVERSION_FORM_H
#define BEDIV_INVERSION_FORM_H

#include "base/error.h"
#include "case/case.h"

/* The way to run a case of the property, which may not return if the case fails. */
struct case_runner {
    bd_case *c;
    void (*run)(struct case_runner *runner, struct source *source);
    struct stream *stream; /* with room for any case */
};

enum { FORM_PROBES = 32 };

/* It starts as zeros but for its room, and lives in shared memory, so that it outlasts a probe that
 * fails. Buffers are numbered from 1, in the order in which a case makes them. */
struct input_form {
    unsigned probes_begun;
    bool has_input;        /* it calls bd_input or bd_feed */
    size_t input_buffer;   /* that holds the input */
    bool has_other_inputs; /* that it does not hold */

    size_t sliced_buffer; /* the first that bd_buf_slice has been asked for */
    bool slices_twice;

    /* Of the draws of texts. */
    bool has_several_texts; /* in one case */
    bool repeats_a_text;    /* from one place in the generator */

    bool has_feed;
    struct choices before_feed; /* the fewest that reach it */
    void *room;                 /* for those, which the owner gives */
};

/* Runs the probes that have not been begun. */
void form_probe(struct input_form *form, struct case_runner *runner);

/* The buffer in which the input grows, or 0 if there is no one such. */
static inline size_t form_buffer(const struct input_form *form)
{
    return !form->has_input ? form->sliced_buffer : form->has_other_inputs ? 0 : form->input_buffer;
}

/* For a property that names no input: adds the choices of a case in which the file is the one text
 * that it draws, or its first bytes that can be the file. If they cannot, the error says why. It is
 * empty if there is no such draw. */
bool form_answer_draw(const struct input_form *form, struct case_runner *runner, struct view file,
                      struct choices *choices, struct error *error);

#endif
