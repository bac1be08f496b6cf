/* A harness's command line. */
#ifndef BEDIV_OPTIONS_H
#define BEDIV_OPTIONS_H

#include "campaign/settings.h"

enum command {
    COMMAND_TEST,
    COMMAND_FUZZ,
    COMMAND_REPLAY,
    COMMAND_SHRINK,
    COMMAND_SAMPLE,
    COMMAND_EXPORT,
    COMMAND_LIST,
    COMMAND_COUNT
};

struct options {
    enum command command;
    bool help, version;
    struct paths operands;
    struct paths dictionaries;
    uint64_t samples;
    const char *junit;
    struct settings settings; /* without a property or words; `out` is NULL unless it was given */
};

/* Free the options whatever the result. */
bool options_parse(struct options *options, int argc, char **argv, struct error *error);
void options_free(struct options *options);

void options_format_help(const char *program, struct text *out);

#endif
