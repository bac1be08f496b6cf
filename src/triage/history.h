/* What a finding has done over all sessions and builds. It is history.json in the finding's folder,
 * so it goes wherever that does, and a test can bring it up to date. */
#ifndef BEDIV_TRIAGE_HISTORY_H
#define BEDIV_TRIAGE_HISTORY_H

#include "triage/findings.h"

const char *finding_state_name(enum finding_state state);

static inline bool finding_is_open(const struct finding *finding)
{
    return finding->history.state < FINDING_FIXED;
}

/* Adds the findings in the folders under `parent`, each with its cause and its history. One that is
 * there already, as from another shard, has the two histories joined. A finding with no history
 * that can be read is known, and dates from its files. */
bool history_load(struct findings *findings, const char *parent, struct error *error);

/* Takes the JSON of that file. It fails if that is not one. */
bool history_parse(struct finding *finding, struct view json);

bool history_save(const struct finding *finding, const char *folder, struct error *error);

/* The members of that file, each after `separator`. */
void history_format(const struct finding *finding, const char *separator, struct text *out);

/* Takes the cause and the place from its report, which is all that the first release kept. */
void history_read_cause(struct finding *finding);

/* Marks those whose IDs --known lists. None of them is new. */
void history_mark_listed(struct findings *findings, const struct strings *known);

#endif
