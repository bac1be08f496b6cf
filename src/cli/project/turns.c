#include "cli/project/turns.h"

#include "base/clock.h"
#include "base/json.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/socket.h>
#include <unistd.h>

#define REPORT_PERIOD 0.01 /* in seconds */

static void send_line(int socket, char *line)
{
    TEMP_FAILURE_RETRY(send(socket, line, strlen(line), MSG_NOSIGNAL));
    free(line);
}

/* ---- For the project ---- */

void turns_send_order(int socket, enum order order, uint64_t argument)
{
    send_line(socket,
              text_format("{\"order\": %d, \"argument\": %" PRIu64 "}\n", (int)order, argument));
}

bool turns_take_standing(struct text *received, struct standing *standing)
{
    bool has_any = false;
    for (char *line; (line = text_take_line(received)); free(line)) {
        struct view json = view_of(line);
        *standing = (struct standing){
            json_count_in(json, "paused"),   json_count_in(json, "saved_cases_left"),
            json_number_in(json, "seconds"), json_number_in(json, "search_seconds"),
            json_number_in(json, "runs"),    json_number_in(json, "covered"),
            json_number_in(json, "risk"),    json_number_in(json, "findings"),
            json_number_in(json, "nearness")};
        has_any = true;
    }
    return has_any;
}

/* ---- For the campaign ---- */

static void report(struct turns *turns, const struct campaign *campaign, bool is_paused)
{
    struct snapshot now = campaign_snapshot(campaign);
    uint64_t runs = (uint64_t)now.before.runs + now.progress.runs;
    send_line(turns->socket,
              text_format("{\"paused\": %d, \"saved_cases_left\": %zu, \"seconds\": %.3f, "
                          "\"search_seconds\": %.4f, \"runs\": %" PRIu64 ", \"covered\": %.0f, "
                          "\"risk\": %.6g, \"findings\": %zu, \"nearness\": %.6g}\n",
                          is_paused, now.seeds->count - now.seeds_begun,
                          MAX(now.stats.seconds - now.before.seconds, now.search_seconds),
                          now.search_seconds, now.progress.runs,
                          now.stats.b0 + now.stats.saved_only_branches,
                          risk_after(&now.progress.discoveries, runs).chance, now.findings->count,
                          now.aim ? aim_nearness(now.aim, now.feedback->seen_coverage) : 0));
    turns->report_due = clock_seconds() + REPORT_PERIOD;
}

/* A project that has gone counts as an interruption. Fails if no order has come. */
static bool receive(struct turns *turns, bool waits, enum order *order, uint64_t *argument)
{
    AUTO_FREE char *line = NULL;
    while (!(line = text_take_line(&turns->received))) {
        char block[256];
        ssize_t size =
            TEMP_FAILURE_RETRY(recv(turns->socket, block, sizeof block, waits ? 0 : MSG_DONTWAIT));
        if (size < 0 && errno == EAGAIN)
            return false;
        *order = ORDER_END;
        *argument = STOP_INTERRUPTION;
        if (size <= 0)
            return true;
        text_append(&turns->received, block, (size_t)size);
    }
    *order = (enum order)json_count_in(view_of(line), "order");
    *argument = json_count_in(view_of(line), "argument");
    return true;
}

/* A turn may be over by its runs before the order to pause comes. */
static void obey(struct turns *turns, struct campaign *campaign, bool waits)
{
    enum order order = ORDER_PAUSE;
    uint64_t argument = 0;
    while (!turns->is_over && receive(turns, waits, &order, &argument)) {
        if (order == ORDER_GO)
            campaign_begin_turn(campaign, argument);
        else if (order == ORDER_PAUSE)
            campaign_end_turn(campaign);
        else
            campaign_end(campaign, (enum stop)MIN(argument, STOP_ERROR));
        turns->is_over = order >= ORDER_END;
        waits &= order == ORDER_PAUSE;
    }
}

struct turns turns_start(int socket, struct campaign *campaign)
{
    struct turns turns = {socket};
    fcntl(socket, F_SETFD, FD_CLOEXEC);
    obey(&turns, campaign, true);
    return turns;
}

bool turns_step(struct turns *turns, struct campaign *campaign)
{
    if (clock_seconds() >= turns->report_due) {
        report(turns, campaign, false);
        obey(turns, campaign, false);
    }
    if (campaign_step(campaign))
        return true;
    if (turns->is_over || !campaign_pause(campaign))
        return false;
    report(turns, campaign, true);
    obey(turns, campaign, true);
    return true;
}

void turns_finish(struct turns *turns, const struct campaign *campaign)
{
    report(turns, campaign, false);
    text_free(&turns->received);
}
