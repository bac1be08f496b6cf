/* bediv: the tool that works on campaigns. */
#include "base/flags.h"
#include "base/spelling.h"
#include "bediv.h"
#include "commands.h"
#include "strategy/strategy.h"

#include <signal.h>
#include <string.h>

static const struct command {
    const char *name, *operands, *help;
    size_t fewest, most;
    bool (*run)(const struct call *call, struct error *error);
} commands[] = {
    {"report", "DIR", "write a page on a campaign: what is poorly tested, and its findings", 1, 1,
     tool_report},
    {"compare", "HARNESS|DIR...", "run and compare strategies, or compare finished campaigns", 1,
     SIZE_MAX, tool_compare},
    {"export", "DIR OUT", "write the inputs of a campaign's corpus into OUT", 2, 2, tool_export},
    {"hill", "FILE", "print the Hill numbers of a list or a table of counts", 1, 1, tool_hill},
};

enum { REPORT = 1, COMPARE = 2, EXPORT = 4, HILL = 8, ALL = 15 };
enum { MOST_TRIALS = 10000 };

static bool parse_count(const char *value, void *field, struct error *error)
{
    uint64_t *count = field;
    return (flag_number(value, field, error) && *count >= 1 && *count <= MOST_TRIALS) ||
           error_set(error, "a whole number from 1 to %d", MOST_TRIALS);
}

static bool parse_jobs(const char *value, void *field, struct error *error)
{
    *(uint64_t *)field = 0;
    return strcmp(value, "all") == 0 || parse_count(value, field, error) ||
           error_set(error, "'all' or %s", error->message);
}

static bool parse_list(const char *value, void *field, struct error *error)
{
    do {
        size_t size = strcspn(value, ",");
        if (!size)
            return error_set(error, "a list with commas between its items");
        paths_add(field, text_format("%.*s", (int)size, value));
        value += size;
    } while (*value++);
    return true;
}

#define AT(field) offsetof(struct call, field)

static const struct flag table[] = {
    {"--out", "PATH", REPORT | COMPARE, flag_text, AT(out), NULL,
     "report's page (DIR/report.html), or compare's folder (bediv-compare)"},
    {"--lcov", "FILE", REPORT, flag_text, AT(lcov), NULL, "also write the coverage for lcov"},
    {"--harness", "PATH", REPORT | EXPORT, flag_text, AT(harness), NULL,
     "where the campaign's harness is now, if it has moved"},
    {"--strategy", "NAME,...", COMPARE, parse_list, AT(strategies), NULL, "all by default"},
    {"--property", "NAME,...", COMPARE, parse_list, AT(properties), NULL, "all by default"},
    {"--baseline", "NAME", COMPARE, flag_text, AT(baseline), NULL,
     "the strategy that the others are set against; random by default"},
    {"--trials", "N", COMPARE, parse_count, AT(trials), "5", "of each strategy"},
    {"--seed", "N", COMPARE, flag_number, AT(seed), "1", "of the first trial; the rest count up"},
    {"--jobs", "N", COMPARE, parse_jobs, AT(jobs), "all", "how many trials run at once"},
    {"--time", "DURATION", COMPARE, .help = "of each trial; 20s unless there is another limit"},
    {"--runs", "N", COMPARE, .help = "as for a harness, and so are the rest"},
    {"--until-risk", "P", COMPARE, .help = ""},
    {"--until-plateau", "DURATION", COMPARE, .help = ""},
    {"--stop-on-failure", NULL, COMPARE, .help = ""},
    {"--shrink-time", "DURATION", COMPARE, .help = ""},
    {"--max-choices", "N", COMPARE, .help = ""},
    {"--epsilon", "P", COMPARE, .help = ""},
    {"--dict", "FILE", COMPARE, .help = ""},
    {"--seeds", "PATH", COMPARE, .help = ""},
    {"--generator", "NAME", COMPARE | EXPORT, .help = "for a libFuzzer harness"},
    {"--generator-option", "K=V", COMPARE, .help = ""},
    {"--start", "RULE", COMPARE, .help = ""},
    {"--damage", "P", COMPARE, .help = ""},
    {"--timeout", "DURATION", COMPARE | EXPORT, .help = "for a case"},
    {"--memory", "SIZE", COMPARE | EXPORT, .help = "for a worker"},
    {"--order", "Q,...", HILL, parse_list, AT(orders), NULL, "from 0 to inf; 0,1,2 by default"},
    {"--column", "NAME|N", HILL, flag_text, AT(column), NULL,
     "the counts' heading, or their column's number from 1"},
    {"--help", NULL, ALL, flag_switch, AT(help), NULL, "show this text"},
    {"--version", NULL, ALL, flag_switch, AT(version), NULL, "show bediv's version"},
    {0},
};

static void print_help(const struct command *command)
{
    struct text out = {0};
    if (command) {
        text_printf(&out, "Usage: bediv %s [OPTION...] %s\n\nThis will %s.\n\nOptions:\n",
                    command->name, command->operands, command->help);
        flags_format_help(table, 1U << (command - commands), &out);
        if (command->run == tool_compare)
            strategy_format_help(&out);
    } else {
        text_puts(&out, "Usage: bediv COMMAND [OPTION...]\n\nCommands:\n");
        for (size_t i = 0; i < LENGTH(commands); i++) {
            flags_format_row(commands[i].name, commands[i].operands, commands[i].help, &out);
            text_puts(&out, "\n");
        }
        text_puts(&out, "\n`bediv COMMAND --help` lists a command's options. To fuzz, build a "
                        "harness and run that:\n"
                        "  bediv-cc harness.c -o harness && ./harness fuzz --time 1m\n");
    }
    text_flush(&out, stdout);
}

static const struct command *find_command(const struct paths *words, struct error *error)
{
    if (!words->count) {
        error_set(error, "a command is needed; see bediv --help");
        return NULL;
    }
    struct spelling nearest = spelling_start(view_of(words->items[0]));
    for (size_t i = 0; i < LENGTH(commands); i++) {
        if (strcmp(words->items[0], commands[i].name) == 0)
            return &commands[i];
        spelling_consider(&nearest, commands[i].name);
    }
    error_set(error, "unknown command '%s'; the nearest is %s, and --help lists them all",
              words->items[0], nearest.best);
    return NULL;
}

static bool run(struct flags *flags, struct call *call, struct error *error)
{
    const struct command *command = find_command(&flags->words, error);
    if (call->help)
        print_help(command);
    else if (call->version)
        puts("bediv " BEDIV_VERSION);
    if (call->help || call->version)
        return true;
    if (!command || !flags_check(flags, (unsigned)(command - commands), command->name, error))
        return false;
    call->operands = paths_take(&flags->words, 1);
    call->passed_on = flags->passed_on;
    if (call->operands.count < command->fewest || call->operands.count > command->most)
        return error_set(error, "the usage is: bediv %s [OPTION...] %s", command->name,
                         command->operands);
    return command->run(call, error);
}

int main(int argc, char **argv)
{
    struct call call = {0};
    struct flags flags = {table, &call};
    struct error error;
    signal(SIGXFSZ, SIG_IGN); /* a file past `ulimit -f` is then a failed write */
    bool done = flags_parse(&flags, argc, argv, &error) && run(&flags, &call, &error) &&
                ((fflush(stdout) == 0 && !ferror(stdout)) ||
                 error_set(&error, "cannot write to standard output"));
    paths_free(&call.operands);
    paths_free(&call.orders);
    paths_free(&call.strategies);
    paths_free(&call.properties);
    flags_free(&flags);
    return (int)(done ? STATUS_PASSED : error_print(&error));
}
