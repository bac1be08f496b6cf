/* The folder of --cases, where users keep cases under version control. A property's are all the
 * files below DIR/PROPERTY, and any case of its own that lies in DIR itself. */
#ifndef BEDIV_CORPUS_COMMITTED_H
#define BEDIV_CORPUS_COMMITTED_H

#include "corpus/seeds.h"

#define COMMITTED_DEFAULT "bediv-cases"

/* `folder` is NULL for the default, which alone may be missing. */
bool committed_load(struct seeds *seeds, const char *folder, const struct exec_settings *settings,
                    struct error *error);

/* A test program runs in its build folder, and its cases are among its sources. This gives each
 * bediv-cases in or above the folders of the property's file and of its CMake target, up to the
 * root of their repository; outside one, only the nearest. `known` is as `folder` above, and is
 * left out. A relative source is taken from `start`. */
struct strings committed_find_near_source(const bd_impl_property *property, const char *start,
                                          const char *known);

/* Warns of the cases there that none of this program's properties would run, once for a folder. */
void committed_warn_of_unowned(const char *folder);

#endif
