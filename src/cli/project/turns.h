/* How a campaign takes turns with others. Its supervisor has a socket to the project's (project.h),
 * on which it gets orders and sends its standing, each as a line of JSON. Between two turns it has
 * no workers but keeps its shared memory, so the next turn goes on with no reload. */
#ifndef BEDIV_CLI_PROJECT_TURNS_H
#define BEDIV_CLI_PROJECT_TURNS_H

#include "campaign/campaign.h"

#define TURNS_OPTION "--turns" /* it names the socket's descriptor, and is not for users */

enum order { ORDER_GO, ORDER_PAUSE, ORDER_END };

/* Its figures are those of this session, but for the coverage and the risk. */
struct standing {
    bool is_paused;
    bool has_saved_cases_left;
    double seconds, search_seconds, runs;
    double covered, risk, findings;
    double nearness; /* to the changed lines, from 0 to 1 */
};

/* ---- For the project ---- */

/* ORDER_GO takes the runs at which the campaign is to pause by itself, and ORDER_END an enum stop.
 */
void turns_send_order(int socket, enum order order, uint64_t argument);

/* Takes all whole lines off the text, and returns whether there was any. */
bool turns_take_standing(struct text *received, struct standing *standing);

/* ---- For the campaign ---- */

struct turns {
    int socket;
    struct text received;
    double report_due;
    bool is_over;
};

/* Waits for the first turn. */
struct turns turns_start(int socket, struct campaign *campaign);

/* Stands in for campaign_step, and waits through any pause. */
bool turns_step(struct turns *turns, struct campaign *campaign);

/* After campaign_finish. */
void turns_finish(struct turns *turns, const struct campaign *campaign);

#endif
