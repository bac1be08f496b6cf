/* Reads the files that a command line names. */
#include "cli/options.h"
#include "generators/namespace.h"
#include "generators/shelf.h"

bool options_load(struct options *options, struct error *error)
{
    struct settings *settings = &options->settings;
    settings->words = &options->words;
    settings->recipe = shelf_compose(options->generator ? options->generator : RECIPE_BYTES,
                                     &options->generator_options, error);
    if (!settings->recipe || !dictionary_load(&options->words, &options->dictionaries, error))
        return false;
    namespace_collect(&options->words);
    return true;
}
