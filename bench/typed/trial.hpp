// What both tools share in a trial: the choice of a fault, and the log by which they are measured.
//
// $FAULT names the fault that is on, if any. The file $TRIAL_LOG gets `start SECONDS` at a
// process's first case, and `fail SECONDS NODES MAGNITUDE` at each failure. The clock is
// CLOCK_MONOTONIC.
#ifndef TRIAL_HPP
#define TRIAL_HPP

#include <cstdint>
#include <cstdlib>

namespace trial
{

enum class Verdict { pass, fail, discard };

inline Verdict holds(bool condition)
{
    return condition ? Verdict::pass : Verdict::fail;
}

struct Size {
    std::int64_t nodes = 0;
    std::int64_t magnitude = 0; // the sum of the numbers' absolute values
};

// Each workload overloads this for its own types.
inline void measure(Size &size, int number)
{
    size.magnitude += std::abs(std::int64_t{number});
}

bool fault_is(const char *name) noexcept;
void log_start();
void log_failure(const Size &size);

template <class Property, class... Arguments>
Verdict run(Property property, const Arguments &...arguments)
{
    log_start();
    const Verdict verdict = property(arguments...);
    if (verdict == Verdict::fail) {
        Size size;
        (measure(size, arguments), ...);
        log_failure(size);
    }
    return verdict;
}

} // namespace trial

#endif
