/* The folder of --cases, where users keep cases under version control. A property's are all the
 * files below DIR/PROPERTY, and any case of its own that lies in DIR itself. */
#ifndef BEDIV_CORPUS_COMMITTED_H
#define BEDIV_CORPUS_COMMITTED_H

#include "corpus/seeds.h"

#define COMMITTED_DEFAULT "bediv-cases"

/* `folder` is NULL for the default, which alone may be missing. */
bool committed_load(struct seeds *seeds, const char *folder, const struct exec_settings *settings,
                    struct error *error);

/* Warns of the cases there that none of this program's properties would run. */
void committed_warn_of_unowned(const char *folder);

#endif
