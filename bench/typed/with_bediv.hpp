// Gives bediv the verdict of a shared property.
#ifndef WITH_BEDIV_HPP
#define WITH_BEDIV_HPP

#include "trial.hpp"

#include <bediv.hpp>

template <class Case, class Property, class... Arguments>
void judge(Case &c, Property property, const Arguments &...arguments)
{
    const trial::Verdict verdict = trial::run(property, arguments...);
    BD_ASSUME(c, verdict != trial::Verdict::discard);
    BD_CHECK(c, verdict == trial::Verdict::pass);
}

#endif
