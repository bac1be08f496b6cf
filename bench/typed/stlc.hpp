// The simply typed lambda calculus with de Bruijn indexes, and ten faults in its substitution.
#ifndef STLC_HPP
#define STLC_HPP

#include "trial.hpp"

#include <memory>
#include <optional>
#include <utility>
#include <variant>

namespace stlc
{

namespace fault
{
inline const bool shift_moves_none = trial::fault_is("shift_moves_none");
inline const bool shift_moves_bound = trial::fault_is("shift_moves_bound");
inline const bool shift_spares_cutoff = trial::fault_is("shift_spares_cutoff");
inline const bool shift_ignores_binder = trial::fault_is("shift_ignores_binder");
inline const bool substitute_all = trial::fault_is("substitute_all");
inline const bool substitute_none = trial::fault_is("substitute_none");
inline const bool substitute_captures = trial::fault_is("substitute_captures");
inline const bool substitute_keeps_index = trial::fault_is("substitute_keeps_index");
inline const bool beta_never_shifts = trial::fault_is("beta_never_shifts");
inline const bool beta_stays_shifted = trial::fault_is("beta_stays_shifted");
} // namespace fault

// Null is the type of booleans.
struct Arrow;
using Type = std::shared_ptr<Arrow>;

struct Arrow {
    Type from;
    Type to;
};

// A term with a null child is ill typed.
struct Term;
using Child = std::shared_ptr<Term>;

struct Constant {
    bool value;
};

struct Variable {
    int index;
};

struct Lambda {
    Type parameter;
    Child body;
};

struct Application {
    Child function;
    Child argument;
};

struct Term {
    std::variant<Constant, Variable, Lambda, Application> form;
};

inline Child child(Term term)
{
    return std::make_shared<Term>(std::move(term));
}

inline void measure(trial::Size &size, const Type &type)
{
    if (!type)
        return;
    size.nodes++;
    measure(size, type->from);
    measure(size, type->to);
}

// The nodes are the terms and the arrows. No child may be null.
inline void measure(trial::Size &size, const Term &term)
{
    size.nodes++;
    if (const auto *variable = std::get_if<Variable>(&term.form)) {
        measure(size, variable->index);
    } else if (const auto *lambda = std::get_if<Lambda>(&term.form)) {
        measure(size, lambda->parameter);
        measure(size, *lambda->body);
    } else if (const auto *application = std::get_if<Application>(&term.form)) {
        measure(size, *application->function);
        measure(size, *application->argument);
    }
}

// ---- Types ----

inline bool same_type(const Type &one, const Type &other)
{
    if (!one || !other)
        return !one && !other;
    return same_type(one->from, other->from) && same_type(one->to, other->to);
}

// The types of the variables that are bound, from the innermost outwards.
struct Scope {
    const Type &type;
    const Scope *outer;
};

inline std::optional<Type> type_of_variable(int index, const Scope *scope)
{
    if (index < 0 || !scope)
        return std::nullopt;
    return index == 0 ? scope->type : type_of_variable(index - 1, scope->outer);
}

inline std::optional<Type> type_of(const Term &term, const Scope *scope = nullptr)
{
    if (const auto *variable = std::get_if<Variable>(&term.form))
        return type_of_variable(variable->index, scope);
    if (const auto *lambda = std::get_if<Lambda>(&term.form)) {
        const Scope inner{lambda->parameter, scope};
        const auto result = lambda->body ? type_of(*lambda->body, &inner) : std::nullopt;
        if (!result)
            return std::nullopt;
        return std::make_shared<Arrow>(Arrow{lambda->parameter, *result});
    }
    if (const auto *application = std::get_if<Application>(&term.form)) {
        if (!application->function || !application->argument)
            return std::nullopt;
        const Type arrow = type_of(*application->function, scope).value_or(nullptr);
        if (!arrow)
            return std::nullopt;
        const auto argument = type_of(*application->argument, scope);
        if (!argument || !same_type(arrow->from, *argument))
            return std::nullopt;
        return arrow->to;
    }
    return Type{};
}

// ---- Reduction, of terms with no null child ----

// Adds `distance` to each index from `cutoff` on.
inline Term shift(const Term &term, int distance, int cutoff = 0)
{
    if (const auto *variable = std::get_if<Variable>(&term.form)) {
        const int least = fault::shift_spares_cutoff ? cutoff + 1 : cutoff;
        if (fault::shift_moves_none || (!fault::shift_moves_bound && variable->index < least))
            return term;
        return {Variable{variable->index + distance}};
    }
    if (const auto *lambda = std::get_if<Lambda>(&term.form)) {
        const int inner = fault::shift_ignores_binder ? cutoff : cutoff + 1;
        return {Lambda{lambda->parameter, child(shift(*lambda->body, distance, inner))}};
    }
    if (const auto *application = std::get_if<Application>(&term.form))
        return {Application{child(shift(*application->function, distance, cutoff)),
                            child(shift(*application->argument, distance, cutoff))}};
    return term;
}

inline Term substitute(const Term &term, int index, const Term &value)
{
    if (const auto *variable = std::get_if<Variable>(&term.form)) {
        if (fault::substitute_none)
            return term;
        return fault::substitute_all || variable->index == index ? value : term;
    }
    if (const auto *lambda = std::get_if<Lambda>(&term.form)) {
        const int inner = fault::substitute_keeps_index ? index : index + 1;
        const Term moved = fault::substitute_captures ? value : shift(value, 1);
        return {Lambda{lambda->parameter, child(substitute(*lambda->body, inner, moved))}};
    }
    if (const auto *application = std::get_if<Application>(&term.form))
        return {Application{child(substitute(*application->function, index, value)),
                            child(substitute(*application->argument, index, value))}};
    return term;
}

inline Term beta(const Term &body, const Term &argument)
{
    if (fault::beta_never_shifts)
        return substitute(body, 0, argument);
    const Term result = substitute(body, 0, shift(argument, 1));
    return fault::beta_stays_shifted ? result : shift(result, -1);
}

// Contracts all of a term's redexes at once. A normal form has no step.
inline std::optional<Term> step(const Term &term)
{
    if (const auto *lambda = std::get_if<Lambda>(&term.form)) {
        const auto body = step(*lambda->body);
        if (!body)
            return std::nullopt;
        return Term{Lambda{lambda->parameter, child(*body)}};
    }
    const auto *application = std::get_if<Application>(&term.form);
    if (!application)
        return std::nullopt;
    const auto stepped = step(*application->argument);
    const Term argument = stepped.value_or(*application->argument);
    if (const auto *lambda = std::get_if<Lambda>(&application->function->form))
        return beta(step(*lambda->body).value_or(*lambda->body), argument);
    const auto function = step(*application->function);
    if (!function && !stepped)
        return std::nullopt;
    return Term{Application{child(function.value_or(*application->function)), child(argument)}};
}

// ---- Properties ----

// After a fault, a term need not have a normal form.
constexpr int most_steps = 40;

inline trial::Verdict keeps_type(Term term, int steps)
{
    const auto before = type_of(term);
    if (!before)
        return trial::Verdict::discard;
    for (; steps > 0; steps--) {
        auto next = step(term);
        if (!next)
            break;
        term = std::move(*next);
    }
    const auto after = type_of(term);
    return trial::holds(after && same_type(*before, *after));
}

inline trial::Verdict step_keeps_type(const Term &term)
{
    return keeps_type(term, 1);
}

inline trial::Verdict steps_keep_type(const Term &term)
{
    return keeps_type(term, most_steps);
}

} // namespace stlc

#endif
