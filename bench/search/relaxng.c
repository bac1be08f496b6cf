/* Drives subjects/relaxng.c for relaxng.py and speed.py, with a stopwatch and with one document for
 * all cases. */
#include "../lib/shared.h"
#include "../subjects/subject.h"

#include <bediv.h>

static void *document;
static struct stopwatch *stopwatch;

BD_SETUP
{
    stopwatch = stopwatch_open();
    subject.set_up();
    document = subject.open();
}

static void try_schema(bd_case *c, bd_profile profile, size_t first_word)
{
    bd_xml_options options = {.profile = profile,
                              .root = subject.language.roots[bd_choose(c, 2)],
                              .root_namespace = subject.language.root_namespace,
                              .words = subject.language.words + first_word};
    bd_slice text = bd_xml(c, &options);
    bd_input(c, text.data, text.size);
    double start = stopwatch_start(stopwatch);
    bool is_valid = subject.run(document, text.data, text.size);
    stopwatch_stop(stopwatch, start);
    BD_ASSUME(c, is_valid);
}

BD_PROPERTY(relaxng, c)
{
    try_schema(c, BD_PROFILE_DEFAULT, 0);
}

/* The stopwatch misses a run that never returns. The known faults need the first word. */
BD_PROPERTY(faultless, c)
{
    try_schema(c, BD_PROFILE_DEFAULT, 1);
}

BD_PROPERTY(faultless_paper, c)
{
    try_schema(c, BD_PROFILE_PAPER, 1);
}
