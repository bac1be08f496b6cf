// Ten ordinary properties for compile_time.py. compile_bediv.cc has the same ten.
#include <rapidcheck.h>

#include <algorithm>
#include <map>
#include <ostream>
#include <string>
#include <tuple>
#include <vector>

struct Point {
    int x;
    int y;
};

struct Route {
    std::string name;
    std::vector<Point> stops;
    bool closed;
};

bool operator==(const Point &a, const Point &b)
{
    return a.x == b.x && a.y == b.y;
}

bool operator==(const Route &a, const Route &b)
{
    return a.name == b.name && a.stops == b.stops && a.closed == b.closed;
}

std::ostream &operator<<(std::ostream &out, const Point &point)
{
    return out << "{" << point.x << ", " << point.y << "}";
}

std::ostream &operator<<(std::ostream &out, const Route &route)
{
    out << "{" << route.name << ", ";
    rc::show(route.stops, out);
    return out << ", " << route.closed << "}";
}

template <> struct rc::Arbitrary<Point> {
    static Gen<Point> arbitrary()
    {
        return gen::construct<Point, int, int>();
    }
};

template <> struct rc::Arbitrary<Route> {
    static Gen<Route> arbitrary()
    {
        return gen::construct<Route, std::string, std::vector<Point>, bool>();
    }
};

int main()
{
    bool passed = true;

    passed &= rc::check("min_is_at_most_max",
                        [](int a, int b) { RC_ASSERT(std::min(a, b) <= std::max(a, b)); });

    passed &= rc::check("number_reads_back",
                        [](int number) { RC_ASSERT(std::stoi(std::to_string(number)) == number); });

    passed &= rc::check("suffix_is_kept", [](const std::string &a, const std::string &b) {
        RC_ASSERT((a + b).substr(a.size()) == b);
    });

    passed &= rc::check("reverse_twice", [](const std::vector<int> &list) {
        const std::vector<int> reversed(list.rbegin(), list.rend());
        RC_ASSERT(std::vector<int>(reversed.rbegin(), reversed.rend()) == list);
    });

    passed &= rc::check("sort_puts_least_first", [](const std::vector<std::string> &words) {
        RC_PRE(!words.empty());
        auto sorted = words;
        std::sort(sorted.begin(), sorted.end());
        RC_ASSERT(sorted.front() == *std::min_element(words.begin(), words.end()));
    });

    passed &= rc::check("erase_undoes_insert", [](const std::map<std::string, int> &map,
                                                  const std::string &key, int value) {
        RC_PRE(!map.count(key));
        auto copy = map;
        copy[key] = value;
        copy.erase(key);
        RC_ASSERT(copy == map);
    });

    passed &= rc::check("swap_moves_value", [](const rc::Maybe<int> &maybe) {
        auto copy = maybe;
        rc::Maybe<int> other;
        std::swap(copy, other);
        RC_ASSERT(other == maybe);
    });

    passed &= rc::check("tuple_reassembles", [](const std::tuple<int, std::string, bool> &tuple) {
        const auto &[number, text, flag] = tuple;
        RC_ASSERT(std::make_tuple(number, text, flag) == tuple);
    });

    passed &= rc::check("transpose_twice", [](const Point &point) {
        const Point once{point.y, point.x};
        const Point twice{once.y, once.x};
        RC_ASSERT(twice == point);
    });

    passed &= rc::check("pop_undoes_push", [](const Route &route, const Point &stop) {
        Route copy = route;
        copy.stops.push_back(stop);
        copy.stops.pop_back();
        RC_ASSERT(copy == route);
    });

    return passed ? 0 : 1;
}
