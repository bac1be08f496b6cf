// Properties whose arguments come from their types.
#include "typed.hpp"

#include <cfloat>
#include <filesystem>

using shop::Order;

// ---- These pass ----

BD_FORALL(values, c, Numbers numbers, const Texts &texts, const Containers &containers,
          const Packet &packet, Bits bits, const std::vector<Choice> &choices, Tree &&tree,
          const Json &json, Expression &sum, const Holder &holder,
          const std::priority_queue<int> &heap)
{
    (void)heap;
    BD_CHECK_EQ(c, numbers, Numbers(numbers));
    BD_CHECK_EQ(c, texts, Texts(texts));
    BD_CHECK_EQ(c, containers.orders, Containers(containers).orders);
    BD_CHECK_EQ(c, containers, Containers(containers));
    BD_CHECK_EQ(c, packet, Packet(packet));
    BD_CHECK_EQ(c, bits, Bits(bits));
    BD_CHECK_EQ(c, choices, std::vector<Choice>(choices));
    BD_CHECK_EQ(c, tree, tree);
    BD_CHECK_EQ(c, json, Json(json));
    BD_CHECK_EQ(c, sum, sum);
    BD_CHECK_EQ(c, holder, Holder(holder));
}

BD_FORALL(other_values, c, const Others &others)
{
    BD_CHECK_EQ(c, others, Others(others));
    BD_CHECK_EQ(c, bd::show(std::filesystem::path("a\n")), R"(std::filesystem::path{"a\n"})");
}

struct Converts {
    bool is_good;
    int detail;

    operator bool() const
    {
        return is_good;
    }
};

struct Forgiving {
    int n;

    bool operator==(const Forgiving &) // NOLINT: it lacks a const, as some do
    {
        return true;
    }
};

template <size_t Room, size_t StatedRoom> struct Bounded : std::vector<int> {
    void push_back(int n)
    {
        if (size() < Room)
            vector::push_back(n);
    }
    static size_t max_size()
    {
        return StatedRoom;
    }
};

BD_FORALL(own_rules_hold, c, Forgiving a, Forgiving b, const Bounded<3, 3> &bounded)
{
    BD_CHECK_EQ(c, a, b);
    const int left[] = {a.n, b.n};
    const int right[] = {a.n, b.n};
    BD_CHECK_EQ(c, left, right);
    BD_CHECK(c, bounded.size() <= 3);
    BD_CHECK_EQ(c, &abort, abort);
    BD_CHECK_EQ(c, bd::show(std::cref(a.n)), std::to_string(a.n));
}

BD_FORALL(recursions_end, c, const Wide &, const Json &, const Expression &,
          const std::vector<std::vector<std::vector<std::string>>> &)
{
}

// The body has no branch, so all else would be the generators' or the printer's.
// NOLINTNEXTLINE(performance-unnecessary-value-param)
BD_FORALL(has_no_branch, c, std::string, Tree, std::vector<Choice>, const Holder &holder)
{
    (void)bd::any<std::array<std::optional<char>, 3>>(c);
    (void)bd::show(holder.before); // the text is short, so its destructor takes one way
}

BD_FORALL(measures_around_draws, c, bool first)
{
    static volatile int sink;
    if (first)
        sink = 1;
    (void)bd::any<std::array<std::optional<char>, 3>>(c);
    if (bd_maybe(c))
        sink = sink + 2;
}

BD_FORALL(keeps_bounds, c, Interval interval)
{
    BD_CHECK(c, interval.lo <= interval.hi);
    auto month = bd::in_range<uint8_t>(c, 1, 12);
    BD_CHECK(c, month >= 1 && month <= 12);
    auto share = bd::in_range(c, 0.1F, 0.2F);
    BD_CHECK(c, share >= 0.1F && share <= 0.2F);
    auto word = bd::one_of<std::string>(c, {"a", "b"});
    BD_CHECK(c, word == "a" || word == "b");
    auto keys = bd::container<std::set<int>>(
        c, 3, 4, [](bd_case *inner) { return bd::in_range(inner, 0, 3); });
    BD_CHECK(c, keys.size() >= 3 && keys.count(bd::one_of(c, keys)));
    auto text = bd::container<std::string>(c, 2, 3);
    BD_CHECK(c, text.size() == 2 || text.size() == 3);
    BD_CHECK_EQ(c, bd::container<std::unordered_map<int, bool>>(c, 2, 2).size(), 2);
}

// ---- These fail ----

BD_FORALL(round_trip, c, const Order &order, bool pretty)
{
    (void)pretty;
    Order copy = order;
    if (copy.side == shop::Side::sell && copy.items.size() > 1)
        copy.items.pop_back();
    BD_CHECK_EQ(c, copy, order);
}

BD_FORALL(conversion_is_no_equality, c, Converts a)
{
    BD_CHECK_EQ(c, a, Converts{a.is_good, 0});
}

BD_FORALL(rare_values_pass, c, double x, char letter, int year, uint64_t key, int n)
{
    BD_CHECK(c, std::isnan(x) || letter == '/' || (year >= 1900 && year <= 2100) ||
                    key == 0x1234567890 || n < 5);
}

BD_FORALL(cannot_grow, c, const Bounded<0, SIZE_MAX> &)
{
}

BD_FORALL(deep_tree, c, const Tree &tree)
{
    BD_CHECK(c, !(tree.left && tree.left->right && tree.left->right->key > 5));
}

struct Nest {
    std::unique_ptr<Nest> inner;
    int index;
};

BD_FORALL(index_is_not_depth, c, const Nest &nest)
{
    int depth = 0;
    const Nest *last = &nest;
    for (; last->inner; last = last->inner.get())
        depth++;
    BD_CHECK(c, depth == 0 || last->index != depth);
}

BD_FORALL(is_short, c, const std::string &text)
{
    BD_CHECK(c, text.size() < 20);
}

BD_FORALL(is_absent, c, const std::vector<int> &numbers, int wanted)
{
    BD_CHECK(c, numbers.empty() || numbers[0] == wanted);
}

BD_FORALL(either_zero, c, int a, int b)
{
    BD_CHECK(c, a != 0 && b != 0);
}

BD_FORALL(crashes, c, const std::string &word, int other)
{
    (void)other;
    if (word == "boom")
        abort();
}

BD_FORALL(draws_in_body, c, bool)
{
    auto sides = bd::any<std::vector<shop::Side>>(c);
    int n = bd::in_range(c, 10, 20);
    BD_CHECK(c, n < 15);
}

BD_FORALL(long_vectors_differ, c)
{
    std::vector<int> a(1000, 7);
    std::vector<int> b = a;
    b[900] = 8;
    BD_CHECK_EQ(c, a, b);
}

BD_FORALL(reaches_awkward_values, c, int64_t n, float x, const std::string &text,
          const std::vector<int> &numbers)
{
    const bool reached[] = {n == INT64_MIN,
                            n == INT64_MAX,
                            std::isnan(x),
                            std::isinf(x),
                            x == FLT_MAX,
                            x == FLT_TRUE_MIN,
                            x == 0 && std::signbit(x),
                            text.empty(),
                            text.size() > 500,
                            text.find('\0') != std::string::npos,
                            text.find('\xff') != std::string::npos,
                            text.find("\xef\xbb\xbf") != std::string::npos,
                            numbers.size() > 300};
    for (size_t i = 0; i < std::size(reached); i++)
        if (reached[i])
            bd_event(c, "awkward", static_cast<int64_t>(i));
}

BD_FORALL(impossible_set, c)
{
    bd::container<std::set<bool>>(c, 3, 3);
}

BD_FORALL(backward_range, c)
{
    bd::in_range(c, 2, 1);
}
