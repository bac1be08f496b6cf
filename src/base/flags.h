/* Command lines. One table gives each flag's parsing, default and help. A flag is written as
 * `--name VALUE` or `--name=VALUE`. One with a single dash and a longer name is in libFuzzer's
 * style, `-name=VALUE`. */
#ifndef BEDIV_BASE_FLAGS_H
#define BEDIV_BASE_FLAGS_H

#include "base/file.h"

/* Stores a value in its field. An error says what was expected. */
typedef bool flag_parser(const char *value, void *field, struct error *error);

flag_parser flag_switch;      /* bool */
flag_parser flag_text;        /* const char * */
flag_parser flag_texts;       /* struct strings */
flag_parser flag_number;      /* uint64_t */
flag_parser flag_integer;     /* int64_t */
flag_parser flag_size;        /* uint64_t */
flag_parser flag_duration;    /* double */
flag_parser flag_probability; /* double */

struct flag {
    const char *name, *value; /* a switch has no value */
    unsigned commands;        /* a bit for each that it applies to */
    flag_parser *parse;       /* or NULL, if the flag is meant for another program */
    size_t offset;
    const char *preset;
    const char *help; /* or NULL, if it is not for users */
};

enum { FLAGS_MOST = 64 };

struct flags {
    const struct flag *table; /* at most FLAGS_MOST, and then one without a name */
    void *target;
    unsigned favoured;        /* of flags with one name, that of these commands is meant */
    uint64_t given;           /* a bit for each of the table's */
    struct strings words;     /* the arguments that are no flags */
    size_t escaped;           /* how many of those came after -- */
    struct strings passed_on; /* each as NAME or NAME=VALUE */
};

/* Reads argv from 1 on. Free the flags whatever the result. */
bool flags_parse(struct flags *flags, int argc, char **argv, struct error *error);
void flags_free(struct flags *flags);

/* The parts of flags_parse, for a command line that mixes the flags of two tables. The second finds
 * the flag that a word names before any '=', or NULL. */
bool flags_set_presets(struct flags *flags, struct error *error);
const struct flag *flags_look_up(const struct flags *flags, const char *word);
bool flags_set(struct flags *flags, const struct flag *flag, const char *value,
               struct error *error);

bool flags_has(const struct flags *flags, const char *name);

/* Refuses any flag that does not apply to a command. */
bool flags_check(const struct flags *flags, unsigned command, const char *command_name,
                 struct error *error);

/* Starts a line of a help text. */
void flags_format_row(const char *name, const char *value, const char *help, struct text *out);
void flags_format_help(const struct flag *table, unsigned commands, struct text *out);

#endif
