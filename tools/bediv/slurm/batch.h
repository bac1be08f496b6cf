/* Batch scripts for Slurm. All that sbatch needs is in the script, so one that is printed can be
 * submitted as it is. */
#ifndef BEDIV_TOOL_SLURM_BATCH_H
#define BEDIV_TOOL_SLURM_BATCH_H

#include "commands.h"

enum { BATCH_MOST_TASKS = 1000 }; /* in an array, as Slurm allows by default */

struct batch {
    const char *name;
    size_t tasks;   /* of an array, or 0 */
    size_t cores;   /* of each task, or 0 */
    double seconds; /* that the work is limited to, or infinity */
};

/* Refuses options for sbatch that a script cannot hold. */
bool batch_check(const struct call *call, struct error *error);

/* Starts a script. The user's options come last, and so win. It then enters this working folder. */
void batch_begin(struct text *script, const struct batch *batch, const struct call *call);

/* Has the rest write to FOLDER/NAME, where NAME is shell text, unless the user has said where. */
void batch_log(struct text *script, const struct call *call, const char *folder, const char *name);

/* Submits and frees a script, and appends ":ID" to `ids`. With `after`, the job waits for the end
 * of those that it lists in that form. */
bool batch_submit(struct text *script, const char *after, struct text *ids, struct error *error);

#endif
