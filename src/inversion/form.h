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

/* It starts as zeros, and lives in shared memory, so that it outlasts a probe that fails. Buffers
 * are numbered from 1, in the order in which a case makes them. */
struct input_form {
    unsigned probes_begun;
    bool has_input;        /* it calls bd_input or bd_feed */
    bool has_many_draws;   /* before that */
    size_t input_buffer;   /* that holds the input */
    bool has_other_inputs; /* that it does not hold */

    size_t sliced_buffer; /* the first that bd_buf_slice has been asked for */
    bool slices_twice;

    bool has_feed;
    unsigned feed_probe; /* the one that reaches it with the fewest choices */
    size_t feed_cost;
};

/* Runs the probes that have not been begun. */
void form_probe(struct input_form *form, struct case_runner *runner);

/* The buffer in which the input grows, or 0 if there is no one such. */
static inline size_t form_buffer(const struct input_form *form)
{
    return !form->has_input ? form->sliced_buffer : form->has_other_inputs ? 0 : form->input_buffer;
}

/* Adds the choices of a case in which bd_feed gives the file. The property must have one. */
bool form_feed(const struct input_form *form, struct case_runner *runner, struct view file,
               struct choices *choices);

/* The same for a case in which the first draw of a text that can be the file is the file. If none
 * can, the error says why. It is empty if there is no such draw. */
bool form_answer_draw(const struct input_form *form, struct case_runner *runner, struct view file,
                      struct choices *choices, struct error *error);

#endif
