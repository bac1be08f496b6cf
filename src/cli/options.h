/* A harness's own command line: its commands, and the table of its options. */
#ifndef BEDIV_CLI_OPTIONS_H
#define BEDIV_CLI_OPTIONS_H

#include "campaign/settings.h"
#include "case/dictionary.h"

enum command {
    COMMAND_TEST,
    COMMAND_FUZZ,
    COMMAND_REPLAY,
    COMMAND_SHRINK,
    COMMAND_SAMPLE,
    COMMAND_EXPORT,
    COMMAND_DISTILL,
    COMMAND_LIST,
    COMMAND_COUNT
};

struct options {
    enum command command;
    bool help, version, updates;
    bool is_command_line; /* and not a call of bd_test */
    struct strings operands;
    struct strings dictionaries;
    struct dictionary words;
    const char *generator, *damage; /* NULL unless they were given */
    struct strings generator_options;
    uint64_t samples;
    const char *junit, *sarif;
    struct strings known_files;
    const char *revision, *diff_file;
    struct text diff_text;
    struct diff diff;
    uint64_t socket;          /* to a project's supervisor, or 0 */
    struct strings given;     /* each option on the command line, as NAME or NAME=VALUE */
    const char *shard;        /* NULL unless it was given */
    struct settings settings; /* without a property; `out` is NULL unless it was given */
    struct strings owned;     /* what those strings may lie in, besides argv */
};

/* It also takes the executor's flags, if that has any. Free the options whatever the result. */
bool options_parse(struct options *options, const struct executor_type *executor, int argc,
                   char **argv, struct error *error);
void options_free(struct options *options);

/* Reads the dictionaries and the generator into the settings. */
bool options_load(struct options *options, struct error *error);

/* The part of that which needs no subject: the known findings, and the diff. */
bool options_load_for_project(struct options *options, struct error *error);

/* COMMAND_COUNT if the word is none. */
enum command options_find_command(const char *word);

/* Whether its operands are paths, and not properties. */
bool options_take_paths(enum command command);

/* Has each path mean what it did as the program started, if that has gone to another folder. */
void options_resolve_paths(struct options *options);

/* All is false for a word that is no option. */
struct option_use {
    bool exists;
    bool takes_next_word;
    bool suits_libfuzzer;
};

struct option_use options_look_up(const char *word);

void options_format_help(const char *program, const struct executor_type *executor,
                         struct text *out);

#endif
