/* What a worker needs to run cases: the property, the limits on a case, and its streams. */
#ifndef BEDIV_EXECUTOR_SETTINGS_H
#define BEDIV_EXECUTOR_SETTINGS_H

#include "base/strings.h"
#include "bediv.h"

struct exec_settings {
    const struct executor_type *executor;
    struct strings
        subject; /* the executor's own flags, each as NAME=VALUE, and then any -- and command */
    const char *folder_name; /* of the default --out, if that is not the property's */

    const bd_impl_property *property;
    const struct dictionary *words;
    const struct generator_spec *spec; /* --generator, which only the target uses */
    double damage;                     /* --damage, for bd_feed */

    double timeout; /* of one case, in seconds */
    uint64_t memory;
    uint64_t max_choices;
    bool budget_grows;  /* --max-choices was not given */
    size_t max_input;   /* in bytes, or 0 for no limit */
    size_t input_limit; /* on a file that is given as one */
    bool ignores_leaks;
    uint64_t unhandled_signals; /* a bit for each that a worker leaves as it is */

    /* Only for a libFuzzer harness. */
    uint64_t allocation_limit; /* in bytes, or 0 for the same as `memory` */
    bool only_ascii, fails_allocations;

    bool shows_stdout, shows_stderr; /* the subject's */
    bool ends_by_exit;               /* a worker that is done runs the program's exit handlers */

    /* How a command of bediv's is given to this program. Under bd_test in a shared object, none can
     * be. The others are for a test program, and are borrowed. */
    bool has_command_line;
    struct strings prefix;    /* the words before the command, of which the last is --bediv */
    const char *start_folder; /* or NULL, for the working folder */
};

#endif
