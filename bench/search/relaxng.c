/* Drives subjects/relaxng.c for relaxng.py, with one document for all cases. */
#include "../subjects/subject.h"

#include <bediv.h>

static void *document;

BD_SETUP
{
    subject.set_up();
    document = subject.open();
}

BD_PROPERTY(relaxng, c)
{
    bd_xml_options options = {.root = subject.language.roots[bd_choose(c, 2)],
                              .root_namespace = subject.language.root_namespace,
                              .words = subject.language.words};
    bd_slice text = bd_xml(c, &options);
    bd_input(c, text.data, text.size);
    BD_ASSUME(c, subject.run(document, text.data, text.size));
}
