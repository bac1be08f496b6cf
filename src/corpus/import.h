/* The files of --seeds, as cases. A .case file is one already. Any other file is an input. It
 * becomes the choices that make it if those can be found, and is otherwise taken as bytes. */
#ifndef BEDIV_CORPUS_IMPORT_H
#define BEDIV_CORPUS_IMPORT_H

#include "corpus/seeds.h"

/* Adds each path's files, the smallest first. Call it inside signals_take_over. */
bool import_load(struct seeds *seeds, const struct strings *paths, enum seed_origin origin,
                 const struct exec_settings *settings, struct error *error);

/* The case in which a libFuzzer harness gets just these bytes. */
struct casefile import_case_of_bytes(struct view input);

#endif
