/* Turns files into cases of a BD_PROPERTY. That takes runs of its generator, so a worker does it.
 * A file is *structure* if the generator makes it (inversion/inverter.h), or if it is the text that
 * the property draws. Otherwise bd_feed gives it as bytes, if the property calls that. */
#ifndef BEDIV_CORPUS_PROPERTY_INPUTS_H
#define BEDIV_CORPUS_PROPERTY_INPUTS_H

#include "base/error.h"
#include "case/choice.h"
#include "executor/settings.h"

struct property_input {
    char *path;
    struct text file;

    /* `bytes` have none if the structure makes the file's very bytes, or if nothing can. */
    struct choices structure, bytes;
    bool has_structure;
    bool is_near;    /* the structure has other line ends than the file */
    bool is_guessed; /* the property names no input */
    char *cause;     /* why there is no structure, as what follows the file's name; or NULL */
};

/* Call it inside signals_take_over. It fails only if the property cannot be run. */
bool property_inputs_convert(struct property_input *inputs, size_t count,
                             const struct exec_settings *settings, struct error *error);
void property_input_free(struct property_input *input);

#endif
