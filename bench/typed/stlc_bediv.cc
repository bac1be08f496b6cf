// The properties of stlc.hpp for bediv, which derives its generators from the types.
#include "stlc.hpp"
#include "with_bediv.hpp"

using stlc::Term;

BD_FORALL(step_keeps_type, c, const Term &term)
{
    judge(c, stlc::step_keeps_type, term);
}

BD_FORALL(steps_keep_type, c, const Term &term)
{
    judge(c, stlc::steps_keep_type, term);
}
