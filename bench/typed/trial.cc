// This is never instrumented, so that a process's first case has the same coverage as any other.
#include "trial.hpp"

#include <chrono>
#include <cinttypes>
#include <cstdio>
#include <cstring>

namespace
{

bool fault_is_known;

const char *chosen_fault()
{
    static const char *const name = std::getenv("FAULT");
    return name;
}

double seconds_now()
{
    const auto now = std::chrono::steady_clock::now();
    return std::chrono::duration<double>(now.time_since_epoch()).count();
}

// The file is opened for each line, as a tool may run its cases in several processes.
void append(const char *line)
{
    const char *path = std::getenv("TRIAL_LOG");
    if (!path)
        return;
    std::FILE *file = std::fopen(path, "a");
    if (!file || std::fputs(line, file) < 0 || std::fclose(file) != 0) {
        std::perror(path);
        std::abort();
    }
}

} // namespace

bool trial::fault_is(const char *name) noexcept
{
    const bool chosen = chosen_fault() && std::strcmp(chosen_fault(), name) == 0;
    fault_is_known |= chosen;
    return chosen;
}

void trial::log_start()
{
    static bool started;
    if (started)
        return;
    started = true;
    if (chosen_fault() && !fault_is_known) {
        std::fprintf(stderr, "This workload has no fault named \"%s\".\n", chosen_fault());
        std::abort();
    }
    char line[100];
    std::snprintf(line, sizeof line, "start %.9f\n", seconds_now());
    append(line);
}

void trial::log_failure(const Size &size)
{
    char line[100];
    std::snprintf(line, sizeof line, "fail %.9f %" PRId64 " %" PRId64 "\n", seconds_now(),
                  size.nodes, size.magnitude);
    append(line);
}
