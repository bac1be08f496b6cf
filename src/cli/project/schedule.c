#include "cli/project/schedule.h"

#include <math.h>

#define FIRST_TURNS_SHARE 0.2
#define ROTATION_SHARE 0.1
#define TURN_SHARE 0.02 /* of what has been spent, as a change of turn costs new workers */

/* In seconds, and then in runs. */
static const struct turn_lengths {
    double longest_first, shortest, longest;
} in_seconds = {1, 0.2, 60}, in_runs = {10000, 100, 1e7};

static bool counts_runs(const struct schedule *schedule)
{
    return isinf(schedule->time) && schedule->runs != UINT64_MAX;
}

static double runs_of(const struct member *members, size_t count)
{
    double runs = 0;
    for (size_t i = 0; i < count; i++)
        runs += members[i].standing.runs;
    return runs;
}

bool schedule_is_spent(const struct schedule *schedule, const struct member *members, size_t count,
                       double seconds)
{
    return seconds >= schedule->time || runs_of(members, count) >= (double)schedule->runs;
}

static double spent_on(const struct schedule *schedule, const struct member *member)
{
    return counts_runs(schedule) ? member->standing.runs : member->seconds_in_turns;
}

/* Those that come near a change go before all others, and share by how near they are. */
static double promise_of(const struct schedule *schedule, const struct member *member,
                         bool is_aimed)
{
    const struct standing *now = &member->standing;
    if (now->has_saved_cases_left)
        return 1e100 / fmax(member->seconds_in_turns, 1e-3);
    if (is_aimed)
        return now->nearness / fmax(spent_on(schedule, member), 1e-3);
    return counts_runs(schedule) ? now->risk
                                 : now->risk * fmax(now->runs, 1) / fmax(now->search_seconds, 1e-3);
}

static bool may_have_turn(const struct member *member)
{
    return member->state == MEMBER_PAUSED || member->state == MEMBER_RUNNING;
}

enum choice_rule { MOST_PROMISING, LEAST_PROMISING, LEAST_SERVED };

static struct member *choose(const struct schedule *schedule, struct member *members, size_t count,
                             enum choice_rule rule)
{
    bool is_aimed = false;
    for (size_t i = 0; i < count; i++)
        is_aimed |= may_have_turn(&members[i]) && members[i].standing.nearness > 0;
    struct member *best = NULL;
    double highest = -INFINITY;
    for (struct member *member = members; member < members + count; member++) {
        double promise = promise_of(schedule, member, is_aimed);
        double merit = rule == MOST_PROMISING    ? promise
                       : rule == LEAST_PROMISING ? -promise
                                                 : -spent_on(schedule, member);
        if (may_have_turn(member) && merit > highest) {
            best = member;
            highest = merit;
        }
    }
    return best;
}

struct member *schedule_least_promising(const struct schedule *schedule, struct member *members,
                                        size_t count)
{
    return choose(schedule, members, count, LEAST_PROMISING);
}

static struct turn turn_of(const struct schedule *schedule, struct member *member, double length,
                           double runs_left)
{
    double runs = counts_runs(schedule) ? fmin(ceil(length), runs_left) : runs_left;
    return (struct turn){member, counts_runs(schedule) ? INFINITY : length,
                         schedule->runs == UINT64_MAX || runs > STATS_LARGEST / 2
                             ? UINT64_MAX
                             : (uint64_t)((member ? member->standing.runs : 0) + runs)};
}

struct turn schedule_next(struct schedule *schedule, struct member *members, size_t count,
                          double seconds)
{
    const struct turn_lengths *bounds = counts_runs(schedule) ? &in_runs : &in_seconds;
    double budget = counts_runs(schedule) ? (double)schedule->runs : schedule->time;
    double first = fmin(bounds->longest_first, FIRST_TURNS_SHARE * budget / (double)count);
    for (size_t i = 0; i < count; i++)
        if (members[i].state == MEMBER_UNSTARTED)
            return turn_of(schedule, &members[i], first,
                           ceil((double)schedule->runs / (double)count));
    if (schedule_is_spent(schedule, members, count, seconds))
        return (struct turn){0};
    double runs = runs_of(members, count);
    double spent = counts_runs(schedule) ? runs : seconds;
    double length = fmin(fmax(TURN_SHARE * spent, fmin(bounds->shortest, first)), bounds->longest);
    bool rotates = schedule->spent_in_rotation + length <= ROTATION_SHARE * spent;
    struct member *member =
        choose(schedule, members, count, rotates ? LEAST_SERVED : MOST_PROMISING);
    schedule->spent_in_rotation += member && rotates ? length : 0;
    return turn_of(schedule, member, length, (double)schedule->runs - runs);
}
