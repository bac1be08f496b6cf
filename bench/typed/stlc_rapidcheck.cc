// The properties of stlc.hpp for RapidCheck, with generators that follow the types. Unlike bediv's,
// they never make a null child.
#include "stlc.hpp"
#include "with_rapidcheck.hpp"

using stlc::Application;
using stlc::Arrow;
using stlc::Constant;
using stlc::Lambda;
using stlc::Term;
using stlc::Type;
using stlc::Variable;

namespace
{

template <class Form> Term term_of(Form form)
{
    return {std::move(form)};
}

rc::Seq<Type> type_shrinks(const Type &type)
{
    if (!type)
        return {};
    return rc::seq::concat(rc::seq::just(Type{}, type->from, type->to),
                           shared(with_each(*type, &Arrow::from, type_shrinks(type->from))),
                           shared(with_each(*type, &Arrow::to, type_shrinks(type->to))));
}

rc::Seq<Term> shrinks(const Term &term);

rc::Seq<Term> form_shrinks(const Constant &constant)
{
    return constant.value ? rc::seq::just(term_of(Constant{false})) : rc::Seq<Term>();
}

rc::Seq<Term> form_shrinks(const Variable &variable)
{
    return rc::seq::map(with_each(variable, &Variable::index, rc::shrink::integral(variable.index)),
                        term_of<Variable>);
}

rc::Seq<Term> form_shrinks(const Lambda &lambda)
{
    auto lambdas =
        rc::seq::concat(with_each(lambda, &Lambda::parameter, type_shrinks(lambda.parameter)),
                        with_each(lambda, &Lambda::body, shared(shrinks(*lambda.body))));
    return rc::seq::concat(rc::seq::just(*lambda.body),
                           rc::seq::map(std::move(lambdas), term_of<Lambda>));
}

rc::Seq<Term> form_shrinks(const Application &application)
{
    auto applications = rc::seq::concat(
        with_each(application, &Application::function, shared(shrinks(*application.function))),
        with_each(application, &Application::argument, shared(shrinks(*application.argument))));
    return rc::seq::concat(rc::seq::just(*application.function, *application.argument),
                           rc::seq::map(std::move(applications), term_of<Application>));
}

rc::Seq<Term> shrinks(const Term &term)
{
    auto others = std::visit([](const auto &form) { return form_shrinks(form); }, term.form);
    if (std::holds_alternative<Constant>(term.form))
        return others;
    return rc::seq::concat(rc::seq::just(term_of(Constant{false})), std::move(others));
}

} // namespace

template <> struct rc::Arbitrary<Type> {
    static Gen<Type> arbitrary()
    {
        const auto boolean = gen::just(Type{});
        return recursive(boolean, [&](const Gen<Type> &part) {
            const auto arrow = gen::map(gen::construct<Arrow>(part, part), [](Arrow made) {
                return std::make_shared<Arrow>(std::move(made));
            });
            return gen::oneOf(boolean, arrow);
        });
    }
};

template <> struct rc::Arbitrary<Term> {
    static Gen<Term> arbitrary()
    {
        const auto constant = gen::map(gen::construct<Constant, bool>(), term_of<Constant>);
        const auto variable = gen::map(gen::construct<Variable, int>(), term_of<Variable>);
        const auto grow = [&](const Gen<Term> &part) {
            const auto child = gen::map(part, stlc::child);
            const auto lambda =
                gen::map(gen::construct<Lambda>(gen::arbitrary<Type>(), child), term_of<Lambda>);
            const auto application =
                gen::map(gen::construct<Application>(child, child), term_of<Application>);
            // With equal weights, too few terms are deep enough for the harder faults.
            return gen::oneOf(constant, variable, lambda, lambda, application, application);
        };
        return shrunk_by(shrinks, recursive(gen::oneOf(constant, variable), grow));
    }
};

int main(int argc, char **argv)
{
    return run_named({{"step_keeps_type", check_of(stlc::step_keeps_type)},
                      {"steps_keep_type", check_of(stlc::steps_keep_type)}},
                     argc, argv);
}
