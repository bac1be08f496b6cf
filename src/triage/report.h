/* A case and a failure, in words. Users' bytes are escaped, so the text is safe on a terminal. */
#ifndef BEDIV_TRIAGE_REPORT_H
#define BEDIV_TRIAGE_REPORT_H

#include "case/casefile.h"
#include "shrink/explain.h"
#include "triage/failure_id.h"

enum { REPORT_MAX_FILE = 16 << 20 };

/* "valid", or "invalid" with the reason. Only the process that ran the case knows that. */
void report_verdict(const bd_case *c, enum verdict verdict, struct text *out);

/* The case's arguments, input and notes. If it has neither of the last two, its draws stand in;
 * report_draws is that alone. */
void report_case(const struct record *record, struct text *out);
void report_draws(const struct record *record, struct text *out);

void report_stack(const struct stack *stack, struct text *out);

/* The stack of an allocation that was made to fail, if one was. report_case starts with it. */
void report_failed_allocation(const struct record *record, struct text *out);

/* The case that a worker ended in, for the finding with that ID. It borrows the worker's record. */
struct casefile report_casefile(const struct worker *worker, const char *id);

struct report {
    const struct failure *failure;
    const struct worker *worker; /* that ended in the failure */
    const char *case_path;
    bool reproducible;
    const struct shrunk *shrunk;           /* NULL if the case is as it was found */
    const struct explanation *explanation; /* optional */
};

/* All of report.txt. */
void report_failure(const struct report *report, struct text *out);

/* What a command to a harness has besides its own words; see struct exec_settings. */
struct invocation {
    const char *path, *folder; /* the first is NULL if it has no command line */
    struct strings prefix, subject;
    const char *place; /* of the property, or NULL */
};

/* The command that replays a case, on the heap. It goes to the harness's working folder, as the
 * property may open files there. For a whole program it is that one's own command, on the input
 * beside the case. */
char *report_replay_command(const struct invocation *harness, const char *case_path);

/* A call of bediv's command replay. `options` is empty, or starts with a blank. */
void report_format_replay(const struct invocation *harness, const char *options,
                          const char *case_path, struct text *out);

/* Gives a report another such command, for when its folder or the harness has moved. */
void report_change_replay(struct text *report, const char *command);

/* Writes `input` and report.txt into the folder of a finding's case. */
bool report_save(const char *case_path, const struct worker *worker, const struct text *report,
                 struct error *error);

#endif
