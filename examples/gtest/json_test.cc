// Properties of nlohmann/json, beside an ordinary test.
#include <bediv_gtest.hpp>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

using nlohmann::json;

// ---- A struct needs no generator, and an enum one line ----

enum class Side { buy, sell };
BD_ENUM(Side, Side::buy, Side::sell);

struct Order {
    std::string name;
    Side side;
    float price;
    std::vector<int> items;
    std::map<int, bool> flags;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Order, name, side, price, items, flags)

BD_TEST(Binary, RoundTrip, c, const Order &order, bool is_cbor)
{
    const json read = is_cbor ? json::from_cbor(json::to_cbor(order))
                              : json::from_msgpack(json::to_msgpack(order));
    BD_CHECK_EQ(c, read.get<Order>(), order);
}

// ---- A class needs a generator, which may build on others ----

template <> struct bd::arbitrary<json> {
    static json draw(bd_case *c)
    {
        auto key = [](bd_case *inner) { return bd_regex(inner, "[ab~/01]{0,2}").data; };
        auto member = [&](bd_case *inner) {
            return json::object_t::value_type{key(inner), bd::any<json>(inner)};
        };
        switch (bd_choose(c, 6)) {
        case 0:
            return nullptr;
        case 1:
            return bd::any<int64_t>(c);
        case 2:
            return bd::in_range(c, -1e300, 1e300);
        case 3: {
            const bd_slice text = bd_utf8(c, 0, 20);
            return std::string(text.data, text.size);
        }
        case 4:
            return bd::container<json::array_t>(c, 0, 6);
        default:
            return bd::container<json::object_t>(c, 0, 6, member);
        }
    }
};

BD_TEST(Text, RoundTrip, c, const json &value, bool is_ascii)
{
    const int indent = bd::in_range(c, -1, 4);
    EXPECT_EQ(json::parse(value.dump(indent, ' ', is_ascii)), value);
}

BD_TEST(Patch, TurnsOneIntoTheOther, c, const json &from, const json &to)
{
    const json patch = json::diff(from, to);
    EXPECT_EQ(from.patch(patch), to);
    for (const json &step : patch)
        EXPECT_THAT(step["op"], testing::AnyOf("add", "remove", "replace"));
}

TEST(Patch, IsEmptyForEqualValues)
{
    EXPECT_TRUE(json::diff({1, 2}, {1, 2}).empty());
}
