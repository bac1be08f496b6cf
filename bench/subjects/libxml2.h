/* What the subjects on libxml2 share. Its hashes have no random seed in a build that defines
 * FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION, as the fuzzers' compilers do. */
#ifndef LIBXML2_H
#define LIBXML2_H

#include <libxml/parser.h>

static inline void libxml2_ignore_message(void *context, const char *format, ...)
{
    (void)context, (void)format;
}

static inline xmlParserInputPtr libxml2_load_nothing(const char *url, const char *id,
                                                     xmlParserCtxtPtr context)
{
    (void)url, (void)id, (void)context;
    return NULL;
}

/* Every entity, DTD and document that an input names comes through the loader. */
static inline void libxml2_set_up(void)
{
    xmlInitParser();
    xmlSetGenericErrorFunc(NULL, libxml2_ignore_message);
    xmlSetExternalEntityLoader(libxml2_load_nothing);
}

/* The last error is global, and the next one would take another path to replace it. */
static inline void libxml2_close(void *document)
{
    xmlFreeDoc(document);
    xmlResetLastError();
}

#endif
