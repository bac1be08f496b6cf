/* bediv: the tool that works on campaigns. */
#include "base/flags.h"
#include "base/spelling.h"
#include "bediv.h"
#include "commands.h"
#include "program/executor.h"
#include "project/fuzz.h"
#include "slurm/batch.h"
#include "strategy/strategy.h"

#include <signal.h>
#include <string.h>

static const struct command {
    const char *name, *operands, *help;
    size_t fewest, most;
    bool (*run)(const struct call *call, struct error *error);
} commands[] = {
    {"report", "DIR", "write a page on one property or several: what is poorly tested, and why", 1,
     2, tool_report},
    {"compare", "HARNESS|DIR...", "run and compare strategies, or compare finished campaigns", 1,
     SIZE_MAX, tool_compare},
    {"export", "DIR OUT", "write the inputs of a campaign's corpus into OUT", 2, 2, tool_export},
    {"hill", "FILE", "print the Hill numbers of a list or a table of counts", 1, 1, tool_hill},
    {"merge", "DIR...", "join campaigns, or the shards in a folder, into one", 1, SIZE_MAX,
     tool_merge},
    {"distill", "DIR", "cut a campaign's corpus down to what keeps its coverage", 1, 1,
     tool_distill},
    {"slurm", "HARNESS [PROPERTY]", "submit a campaign's shards to Slurm, and their merge", 1, 2,
     tool_slurm},
    {"findings", "[DIR]", "list the findings: new, known, fixed, stale or back, and since when", 0,
     1, tool_findings},
    {"keep", "[DIR] ID...", "copy findings' cases to where every test replays them", 1, SIZE_MAX,
     tool_keep},
};

enum { REPORT = 1, COMPARE = 2, EXPORT = 4, HILL = 8, MERGE = 16, DISTILL = 32, SLURM = 64 };
enum { FINDINGS = 128, KEEP = 256 };
enum { FUZZES = COMPARE | SLURM, REPLAYS = EXPORT | DISTILL, ALL = 511 };
enum { MOST_TRIALS = 10000 };

static bool parse_count(const char *value, void *field, struct error *error)
{
    uint64_t *count = field;
    return (flag_number(value, field, error) && *count >= 1 && *count <= MOST_TRIALS) ||
           error_set(error, "a whole number from 1 to %d", MOST_TRIALS);
}

static bool parse_shards(const char *value, void *field, struct error *error)
{
    return (parse_count(value, field, error) && *(uint64_t *)field <= BATCH_MOST_TASKS) ||
           error_set(error, "a whole number from 1 to %d", BATCH_MOST_TASKS);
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
        strings_add(field, text_format("%.*s", (int)size, value));
        value += size;
    } while (*value++);
    return true;
}

#define AT(field) offsetof(struct call, field)

static const struct flag table[] = {
    {"--out", "PATH", REPORT, flag_text, AT(out), NULL, "the page; DIR/report.html by default"},
    {"--out", "DIR", COMPARE, flag_text, AT(out), NULL, "bediv-compare by default"},
    {"--out", "DIR", MERGE, flag_text, AT(out), NULL,
     "gets the result, and keeps what it has; it may be one of those merged"},
    {"--out", "DIR", SLURM, flag_text, AT(out), NULL,
     "a folder that all nodes share; bediv-out/PROPERTY by default"},
    {"--lcov", "FILE", REPORT, flag_text, AT(lcov), NULL, "also write the coverage for lcov"},
    {"--json", NULL, REPORT, flag_switch, AT(as_json), NULL,
     "give JSON in place of the page, on standard output or to --out"},
    {"--known", "FILE", FINDINGS, flag_texts, AT(known_files), NULL, "mark the IDs that it lists"},
    {"--cases", "DIR", KEEP, flag_text, AT(cases), NULL, "bediv-cases by default"},
    {"--sources", "DIR", REPORT, flag_texts, AT(sources), NULL,
     "also look here for Java's source files; may be repeated"},
    {"--harness", "PATH", REPORT | REPLAYS | MERGE, flag_text, AT(harness), NULL,
     "where the campaign's harness is now, if it has moved"},
    {"--strategy", "NAME,...", COMPARE, parse_list, AT(strategies), NULL, "all by default"},
    {"--property", "NAME,...", COMPARE, parse_list, AT(properties), NULL, "all by default"},
    {"--baseline", "NAME", COMPARE, flag_text, AT(baseline), NULL,
     "the strategy that the others are set against; random by default"},
    {"--trials", "N", COMPARE, parse_count, AT(trials), "5", "of each strategy"},
    {"--seed", "N", COMPARE, flag_number, AT(seed), "1", "of the first trial; the rest count up"},
    {"--jobs", "N", COMPARE, parse_jobs, AT(jobs), "all", "how many trials run at once"},
    {"--slurm", NULL, COMPARE, flag_switch, AT(uses_slurm), NULL,
     "submit the trials to Slurm; what follows -- is for sbatch"},
    {"--shards", "N", SLURM, parse_shards, AT(shards), "4", "the tasks of the array"},
    {"--jobs", "N", SLURM, parse_jobs, AT(jobs), NULL,
     "the cores and workers of each; as many as Slurm gives it by default"},
    {"--print", NULL, FUZZES, flag_switch, AT(prints), NULL,
     "print the script for Slurm, and submit nothing"},
    {"--time", "DURATION", COMPARE, .help = "of each trial; 20s unless there is another limit"},
    {"--time", "DURATION", SLURM, .help = "of each shard; until Slurm ends it by default"},
    {"--runs", "N", FUZZES, .help = "as for a harness, and so are the rest"},
    {"--strategy", "NAME", SLURM, .help = ""},
    {"--seed", "N", SLURM, .help = ""},
    {"--until-risk", "P", FUZZES, .help = ""},
    {"--until-plateau", "DURATION", FUZZES, .help = ""},
    {"--stop-on-failure", NULL, FUZZES, .help = ""},
    {"--shrink-time", "DURATION", FUZZES, .help = ""},
    {"--max-choices", "N", FUZZES, .help = ""},
    {"--store-size", "SIZE", FUZZES, .help = ""},
    {"--epsilon", "P", FUZZES, .help = ""},
    {"--dict", "FILE", FUZZES, .help = ""},
    {"--seeds", "PATH", FUZZES, .help = ""},
    {"--generator", "NAME", FUZZES | REPLAYS, .help = "for a libFuzzer harness"},
    {"--generator-option", "K=V", FUZZES, .help = ""},
    {"--start", "RULE", FUZZES, .help = ""},
    {"--damage", "P", FUZZES, .help = ""},
    {"--timeout", "DURATION", FUZZES | REPLAYS, .help = "for a case"},
    {"--memory", "SIZE", FUZZES | REPLAYS, .help = "for a worker"},
    {"--target", "CLASS.METHOD", FUZZES, .help = "for bediv-jvm, as are the next four"},
    {"--classpath", "PATH", FUZZES, .help = ""},
    {"--instrument", "PREFIX", FUZZES, .help = ""},
    {"--java-home", "DIR", FUZZES, .help = ""},
    {"--jvm-option", "OPTION", FUZZES, .help = ""},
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
        if (command->run == tool_slurm)
            text_puts(&out, "What follows -- is for sbatch, as in: -- --partition=long --mem=4G\n");
    } else {
        text_puts(&out, "Usage: bediv COMMAND [OPTION...]\n\nCommands:\n");
        flags_format_row("fuzz", "HARNESS...", "share one budget among all their properties\n",
                         &out);
        flags_format_row("fuzz", "-- PROGRAM ARGS",
                         "run a campaign on a program that has its own main\n", &out);
        flags_format_row("test", "-- PROGRAM ARGS",
                         "replay its kept failures, then search briefly\n", &out);
        for (size_t i = 0; i < LENGTH(commands); i++) {
            flags_format_row(commands[i].name, commands[i].operands, commands[i].help, &out);
            text_puts(&out, "\n");
        }
        text_puts(&out,
                  "\n`bediv COMMAND --help` lists a command's options. To fuzz, build a "
                  "harness and run that:\n"
                  "  bediv-cc harness.c -o harness && ./harness fuzz --time 1m\n"
                  "Or build a whole program, and name it:\n"
                  "  CC=bediv-cc ./configure && make && bediv fuzz --time 1m -- ./program @@\n");
    }
    text_flush(&out, stdout);
}

static const struct command *find_command(const struct strings *words, struct error *error)
{
    if (!words->count) {
        error_set(error, "a command is needed; see bediv --help");
        return NULL;
    }
    struct spelling nearest = spelling_start(view_of(words->items[0]));
    spelling_consider(&nearest, "fuzz");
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
    call->has_jobs = flags_has(flags, "--jobs");
    if (command->run == tool_slurm || call->uses_slurm)
        call->for_sbatch = strings_take(&flags->words, MAX(flags->words.count - flags->escaped, 1));
    call->operands = strings_take(&flags->words, 1);
    call->passed_on = flags->passed_on;
    if (call->operands.count < command->fewest || call->operands.count > command->most)
        return error_set(error, "the usage is: bediv %s [OPTION...] %s", command->name,
                         command->operands);
    return command->run(call, error);
}

static void call_free(struct call *call)
{
    strings_free(&call->operands);
    strings_free(&call->sources);
    strings_free(&call->known_files);
    strings_free(&call->orders);
    strings_free(&call->strategies);
    strings_free(&call->properties);
    strings_free(&call->for_sbatch);
}

/* Some flags mean one thing to one command and another to the next, so the command is found first.
 */
static unsigned foresee_command(int argc, char **argv)
{
    CLEANUP(call_free) struct call call = {0};
    CLEANUP(flags_free) struct flags flags = {table, &call};
    flags_parse(&flags, argc, argv, &(struct error){0});
    const struct command *command = find_command(&flags.words, &(struct error){0});
    return command ? 1U << (command - commands) : 0;
}

int main(int argc, char **argv)
{
    if (project_fuzz_is_meant(argc, argv))
        return project_fuzz_main(argc, argv);
    if (program_is_meant(argc, argv))
        return program_main(argc, argv);
    CLEANUP(call_free) struct call call = {argv};
    CLEANUP(flags_free)
    struct flags flags = {table, &call, .favoured = foresee_command(argc, argv)};
    struct error error;
    signal(SIGXFSZ, SIG_IGN); /* a file past `ulimit -f` is then a failed write */
    bool done = flags_parse(&flags, argc, argv, &error) && run(&flags, &call, &error) &&
                ((fflush(stdout) == 0 && !ferror(stdout)) ||
                 error_set(&error, "cannot write to standard output"));
    return (int)(done ? STATUS_PASSED : error_print(&error));
}
