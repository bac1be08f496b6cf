// Types of every kind that <bediv.hpp> derives, for the harnesses and for pasting their values.
#ifndef TYPED_HPP
#define TYPED_HPP

#include <bediv.hpp>

#include <array>
#include <bitset>
#include <chrono>
#include <cmath>
#include <complex>
#include <deque>
#include <forward_list>
#include <list>
#include <map>
#include <queue>
#include <set>
#include <stack>
#include <unordered_map>
#include <vector>

namespace shop
{
enum class Side : uint8_t { buy, sell = 200 };
enum Flag { plain, urgent = -3 };

struct Order {
    std::string name;
    Side side;
    float price;
    std::vector<int> items;
    std::optional<int> count;
};
} // namespace shop

BD_ENUM(shop::Side, shop::Side::buy, shop::Side::sell);
BD_ENUM(shop::Flag, shop::plain, shop::urgent);

struct Numbers {
    bool b;
    char c;
    signed char sc;
    unsigned char uc;
    short s;
    unsigned u;
    int i;
    int64_t l;
    uint64_t ul;
    float f;
    double d;
    long double ld;
    std::byte byte;
    shop::Flag flag;
    std::chrono::milliseconds time;
    std::complex<double> z;
};

struct Others {
    std::nullptr_t null;
    std::chrono::system_clock::time_point moment;
    std::bitset<70> bits;
    struct {
        int n;
    } unnamed;
};

struct Texts {
    std::string narrow;
    std::wstring wide;
    std::u16string utf16;
    std::u32string utf32;
    std::string_view view;
    std::vector<uint8_t> bytes;
};

struct Empty {
};

struct Containers {
    std::deque<shop::Side> deque;
    std::list<std::pair<int, std::string>> list;
    std::forward_list<short> forward;
    std::set<int> set;
    std::multimap<bool, std::vector<char>> map;
    std::vector<bool> bits;
    std::array<std::optional<shop::Order>, 2> orders;
    std::array<int, 0> none;
    std::tuple<int, Empty, std::vector<std::vector<int>>> tuple;
    std::stack<int> stack;
};

struct Packet {
    uint8_t address[4];
    char grid[2][2];
    shop::Order orders[1];
};

struct Bits {
    unsigned mode : 3;
    const int fixed;
};

using Choice = std::variant<std::monostate, bool, int, long, double, std::string, std::vector<int>,
                            std::optional<std::optional<char>>, std::variant<int, int>>;

struct Tree {
    int key;
    std::unique_ptr<Tree> left, right;
};

struct Json : std::variant<std::vector<Json>, std::map<std::string, Json>, double> {
    using variant::variant;
};

struct Wide {
    std::vector<Wide> a, b;
    std::shared_ptr<const Wide> c, d, e, f, g, h;
};

// Its generator never gives a null child, and its first alternative recurs.
struct Sum;
using Expression = std::variant<std::shared_ptr<Sum>, int>;
struct Sum {
    Expression a, b, c;
};

template <> struct bd::arbitrary<std::shared_ptr<Sum>> {
    static std::shared_ptr<Sum> draw(bd_case *c)
    {
        return std::make_shared<Sum>(bd::any<Sum>(c));
    }
};

// It has no default constructor.
class Even
{
  public:
    explicit Even(int half) : value(2 * half)
    {
    }
    bool operator==(const Even &other) const
    {
        return value == other.value;
    }
    friend std::ostream &operator<<(std::ostream &out, const Even &even)
    {
        return out << "Even(" << even.value / 2 << ")";
    }

  private:
    int value;
};

template <> struct bd::arbitrary<Even> {
    static Even draw(bd_case *c)
    {
        return Even(bd::in_range(c, 0, 9));
    }
};

// Its generator mends what is derived.
struct Interval {
    int lo, hi;
};

template <> struct bd::arbitrary<Interval> {
    static Interval draw(bd_case *c)
    {
        auto it = bd::derived<Interval>(c);
        return it.lo <= it.hi ? it : Interval{it.hi, it.lo};
    }
};

struct Holder {
    std::optional<int> before;
    Even even;
    std::vector<Even> more;
};

#endif
