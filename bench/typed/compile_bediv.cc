// Ten ordinary properties for compile_time.py. compile_rapidcheck.cc has the same ten.
#include <bediv.hpp>

#include <algorithm>
#include <map>
#include <optional>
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

BD_FORALL(min_is_at_most_max, c, int a, int b)
{
    BD_CHECK(c, std::min(a, b) <= std::max(a, b));
}

BD_FORALL(number_reads_back, c, int number)
{
    BD_CHECK_EQ(c, std::stoi(std::to_string(number)), number);
}

BD_FORALL(suffix_is_kept, c, const std::string &a, const std::string &b)
{
    BD_CHECK_EQ(c, (a + b).substr(a.size()), b);
}

BD_FORALL(reverse_twice, c, const std::vector<int> &list)
{
    const std::vector<int> reversed(list.rbegin(), list.rend());
    BD_CHECK_EQ(c, std::vector<int>(reversed.rbegin(), reversed.rend()), list);
}

BD_FORALL(sort_puts_least_first, c, const std::vector<std::string> &words)
{
    BD_ASSUME(c, !words.empty());
    auto sorted = words;
    std::sort(sorted.begin(), sorted.end());
    BD_CHECK_EQ(c, sorted.front(), *std::min_element(words.begin(), words.end()));
}

BD_FORALL(erase_undoes_insert, c, const std::map<std::string, int> &map, const std::string &key,
          int value)
{
    BD_ASSUME(c, !map.count(key));
    auto copy = map;
    copy[key] = value;
    copy.erase(key);
    BD_CHECK_EQ(c, copy, map);
}

BD_FORALL(swap_moves_value, c, const std::optional<int> &maybe)
{
    auto copy = maybe;
    std::optional<int> other;
    std::swap(copy, other);
    BD_CHECK_EQ(c, other, maybe);
}

BD_FORALL(tuple_reassembles, c, const std::tuple<int, std::string, bool> &tuple)
{
    const auto &[number, text, flag] = tuple;
    BD_CHECK_EQ(c, std::make_tuple(number, text, flag), tuple);
}

BD_FORALL(transpose_twice, c, const Point &point)
{
    const Point once{point.y, point.x};
    const Point twice{once.y, once.x};
    BD_CHECK_EQ(c, twice, point);
}

BD_FORALL(pop_undoes_push, c, const Route &route, const Point &stop)
{
    Route copy = route;
    copy.stops.push_back(stop);
    copy.stops.pop_back();
    BD_CHECK_EQ(c, copy, route);
}
