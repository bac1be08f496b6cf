// A persistent map as a red-black tree, with Okasaki's insertion, Kahrs's deletion and fifteen
// faults. search_tree.hpp has its properties.
#ifndef RBT_HPP
#define RBT_HPP

#include "search_tree.hpp"
#include "trial.hpp"

#include <memory>
#include <optional>
#include <utility>

namespace rbt
{

namespace fault
{
inline const bool insert_drops_tree = trial::fault_is("insert_drops_tree");
inline const bool insert_never_right = trial::fault_is("insert_never_right");
inline const bool insert_keeps_value = trial::fault_is("insert_keeps_value");
inline const bool insert_black_leaf = trial::fault_is("insert_black_leaf");
inline const bool insert_left_unbalanced = trial::fault_is("insert_left_unbalanced");
inline const bool insert_right_unbalanced = trial::fault_is("insert_right_unbalanced");
inline const bool balance_swaps_outer = trial::fault_is("balance_swaps_outer");
inline const bool balance_swaps_inner = trial::fault_is("balance_swaps_inner");
inline const bool erase_drops_path = trial::fault_is("erase_drops_path");
inline const bool erase_turns_wrong = trial::fault_is("erase_turns_wrong");
inline const bool erase_red_root = trial::fault_is("erase_red_root");
inline const bool mend_left_miscolors = trial::fault_is("mend_left_miscolors");
inline const bool mend_right_miscolors = trial::fault_is("mend_right_miscolors");
inline const bool join_reds_miscolors = trial::fault_is("join_reds_miscolors");
inline const bool join_blacks_miscolors = trial::fault_is("join_blacks_miscolors");
} // namespace fault

enum class Color { red, black };

struct Node;
using Tree = std::shared_ptr<Node>;

struct Node {
    Color color;
    Tree left;
    int key;
    int value;
    Tree right;
};

inline void measure(trial::Size &size, const Tree &tree)
{
    search_tree::measure_entries(size, tree);
}

inline bool is_red(const Tree &tree)
{
    return tree && tree->color == Color::red;
}

// The empty tree is neither red nor black.
inline bool is_black(const Tree &tree)
{
    return tree && tree->color == Color::black;
}

// The number of black nodes on every path, if they agree and no red node has a red child.
inline std::optional<int> black_height(const Tree &tree)
{
    if (!tree)
        return 0;
    if (is_red(tree) && (is_red(tree->left) || is_red(tree->right)))
        return std::nullopt;
    const auto height = black_height(tree->left);
    if (!height || height != black_height(tree->right))
        return std::nullopt;
    return *height + (is_black(tree) ? 1 : 0);
}

// The root may have either color.
inline bool is_valid(const Tree &tree)
{
    return search_tree::is_ordered(tree) && black_height(tree);
}

inline Tree node(Color color, Tree left, int key, int value, Tree right)
{
    return std::make_shared<Node>(Node{color, std::move(left), key, value, std::move(right)});
}

// A node with the key and the value of `entry`.
inline Tree node(Color color, Tree left, const Tree &entry, Tree right)
{
    return node(color, std::move(left), entry->key, entry->value, std::move(right));
}

inline Tree red(Tree left, const Tree &entry, Tree right)
{
    return node(Color::red, std::move(left), entry, std::move(right));
}

inline Tree black(Tree left, const Tree &entry, Tree right)
{
    return node(Color::black, std::move(left), entry, std::move(right));
}

inline Tree painted(Color color, const Tree &tree)
{
    return tree ? node(color, tree->left, tree, tree->right) : nullptr;
}

// A black node, unless a rotation is needed to part a red child from a red grandchild.
inline Tree balance(const Tree &left, const Tree &entry, const Tree &right)
{
    if (is_red(left) && is_red(left->left)) {
        const Tree high = fault::balance_swaps_outer ? black(right, entry, left->right)
                                                     : black(left->right, entry, right);
        return red(painted(Color::black, left->left), left, high);
    }
    if (is_red(left) && is_red(left->right)) {
        const Tree &middle = left->right;
        return red(black(left->left, left, middle->left), middle,
                   black(middle->right, entry, right));
    }
    if (is_red(right) && is_red(right->left)) {
        const Tree &middle = right->left;
        const Tree &low = fault::balance_swaps_inner ? middle->right : middle->left;
        const Tree &high = fault::balance_swaps_inner ? middle->left : middle->right;
        return red(black(left, entry, low), middle, black(high, right, right->right));
    }
    if (is_red(right) && is_red(right->right))
        return red(black(left, entry, right->left), right, painted(Color::black, right->right));
    return black(left, entry, right);
}

inline Tree insert_under(const Tree &tree, int key, int value)
{
    if (!tree || fault::insert_drops_tree) {
        const Color color = fault::insert_black_leaf ? Color::black : Color::red;
        return node(color, nullptr, key, value, nullptr);
    }
    if (key < tree->key) {
        const Tree left = insert_under(tree->left, key, value);
        if (fault::insert_left_unbalanced || is_red(tree))
            return node(tree->color, left, tree, tree->right);
        return balance(left, tree, tree->right);
    }
    if (!fault::insert_never_right && key > tree->key) {
        const Tree right = insert_under(tree->right, key, value);
        if (fault::insert_right_unbalanced || is_red(tree))
            return node(tree->color, tree->left, tree, right);
        return balance(tree->left, tree, right);
    }
    if (fault::insert_keeps_value)
        return tree;
    return node(tree->color, tree->left, tree->key, value, tree->right);
}

inline Tree insert(const Tree &tree, int key, int value)
{
    return painted(Color::black, insert_under(tree, key, value));
}

// A node whose left side has lost a black node from each path.
inline Tree mend_left(const Tree &left, const Tree &entry, const Tree &right)
{
    if (is_red(left))
        return red(painted(Color::black, left), entry, right);
    if (is_black(right))
        return balance(left, entry, painted(Color::red, right));
    if (!right || !right->left) // only after a fault
        return black(left, entry, right);
    const Tree &middle = right->left;
    const Tree far = fault::mend_left_miscolors ? right->right : painted(Color::red, right->right);
    return red(black(left, entry, middle->left), middle, balance(middle->right, right, far));
}

inline Tree mend_right(const Tree &left, const Tree &entry, const Tree &right)
{
    if (is_red(right))
        return red(left, entry, painted(Color::black, right));
    if (is_black(left))
        return balance(painted(Color::red, left), entry, right);
    if (!left || !left->right) // only after a fault
        return black(left, entry, right);
    const Tree &middle = left->right;
    const Tree far = fault::mend_right_miscolors ? left->left : painted(Color::red, left->left);
    return red(balance(far, left, middle->left), middle, black(middle->right, entry, right));
}

// The trees have one black height, and every key of `low` is below every key of `high`.
inline Tree join(const Tree &low, const Tree &high)
{
    if (!low)
        return high;
    if (!high)
        return low;
    if (low->color != high->color)
        return is_red(high) ? red(join(low, high->left), high, high->right)
                            : red(low->left, low, join(low->right, high));
    const Tree middle = join(low->right, high->left);
    if (is_red(middle)) {
        Color color = low->color;
        if (fault::join_reds_miscolors)
            color = Color::black;
        if (fault::join_blacks_miscolors)
            color = Color::red;
        return red(node(color, low->left, low, middle->left), middle,
                   node(color, middle->right, high, high->right));
    }
    if (is_red(low))
        return red(low->left, low, red(middle, high, high->right));
    return mend_left(low->left, low, black(middle, high, high->right));
}

// A tree with a black root comes back with one black node fewer on each path.
inline Tree erase_under(const Tree &tree, int key)
{
    if (!tree)
        return nullptr;
    if (key == tree->key)
        return join(tree->left, tree->right);
    const bool to_left = fault::erase_turns_wrong ? key > tree->key : key < tree->key;
    Tree rest = erase_under(to_left ? tree->left : tree->right, key);
    if (fault::erase_drops_path)
        return rest;
    if (to_left)
        return is_black(tree->left) ? mend_left(rest, tree, tree->right)
                                    : red(rest, tree, tree->right);
    return is_black(tree->right) ? mend_right(tree->left, tree, rest) : red(tree->left, tree, rest);
}

inline Tree erase(const Tree &tree, int key)
{
    Tree rest = erase_under(tree, key);
    return fault::erase_red_root ? rest : painted(Color::black, rest);
}

} // namespace rbt

#endif
