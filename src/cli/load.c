/* Reads the files that a command line names. */
#include "cli/options.h"
#include "generators/registry.h"
#include "generators/xml/namespace.h"

bool options_load(struct options *options, struct error *error)
{
    struct settings *settings = &options->settings;
    settings->words = &options->words;
    settings->spec = registry_compose(options->generator ? options->generator : SPEC_BYTES,
                                      &options->generator_options, error);
    if (!settings->spec || !dictionary_load(&options->words, &options->dictionaries, error))
        return false;
    namespace_collect(&options->words);
    return true;
}
