// Runs a shared property under RapidCheck, and holds what the workloads' generators have in common.
#ifndef WITH_RAPIDCHECK_HPP
#define WITH_RAPIDCHECK_HPP

#include "search_tree.hpp"
#include "trial.hpp"

#include <rapidcheck.h>

#include <cstdio>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

using Checks = std::map<std::string, std::function<bool()>>;

template <class... Arguments>
std::function<bool()> check_of(trial::Verdict (*property)(Arguments...))
{
    return [property] {
        return rc::check([property](Arguments... arguments) {
            const trial::Verdict verdict = trial::run(property, arguments...);
            RC_PRE(verdict != trial::Verdict::discard);
            RC_ASSERT(verdict == trial::Verdict::pass);
        });
    };
}

template <class Tree> Checks search_tree_checks()
{
    return {{"insert_valid", check_of(search_tree::insert_valid<Tree>)},
            {"erase_valid", check_of(search_tree::erase_valid<Tree>)},
            {"insert_post", check_of(search_tree::insert_post<Tree>)},
            {"erase_post", check_of(search_tree::erase_post<Tree>)},
            {"insert_model", check_of(search_tree::insert_model<Tree>)},
            {"erase_model", check_of(search_tree::erase_model<Tree>)},
            {"insert_insert", check_of(search_tree::insert_insert<Tree>)},
            {"insert_erase", check_of(search_tree::insert_erase<Tree>)},
            {"erase_erase", check_of(search_tree::erase_erase<Tree>)}};
}

// Runs the property that the command line names, and returns the exit status.
inline int run_named(const Checks &checks, int argc, char **argv)
{
    const auto named = argc == 2 ? checks.find(argv[1]) : checks.end();
    if (named != checks.end())
        return named->second() ? 0 : 1;
    std::fprintf(stderr, "Usage: %s PROPERTY\n", argv[0]);
    for (const auto &check : checks)
        std::fprintf(stderr, "  %s\n", check.first.c_str());
    return 2;
}

// A recursive value, in which each level has half the size of the one above. `grow` makes a level's
// generator from that of the level below. Numbers keep the whole size, unlike under gen::scale.
template <class T, class Grow> rc::Gen<T> recursive(const rc::Gen<T> &leaf, Grow grow)
{
    std::vector<rc::Gen<T>> levels{leaf};
    while (levels.size() < 32)
        levels.push_back(grow(levels.back()));
    return rc::gen::withSize([levels](int size) {
        std::size_t depth = 0;
        for (; size > 0; size /= 2)
            depth++;
        return levels[depth];
    });
}

// RapidCheck's own shrinks never replace a value by one of its parts. These do, in the manner of
// QuickCheck's genericShrink.
template <class T> rc::Gen<T> shrunk_by(rc::Seq<T> (*shrinks)(const T &), rc::Gen<T> values)
{
    return rc::gen::shrink(rc::gen::noShrink(std::move(values)), shrinks);
}

// A copy of `whole` for each of the values, which takes the place of one member.
template <class Whole, class Member>
rc::Seq<Whole> with_each(const Whole &whole, Member Whole::*member, rc::Seq<Member> values)
{
    return rc::seq::map(std::move(values), [whole, member](Member value) {
        Whole copy = whole;
        copy.*member = std::move(value);
        return copy;
    });
}

template <class T> rc::Seq<std::shared_ptr<T>> shared(rc::Seq<T> values)
{
    return rc::seq::map(std::move(values),
                        [](T value) { return std::make_shared<T>(std::move(value)); });
}

#endif
