// A persistent map as an unbalanced binary search tree, with eight faults. search_tree.hpp has the
// properties of `insert` and `erase`.
#ifndef BST_HPP
#define BST_HPP

#include "search_tree.hpp"
#include "trial.hpp"

#include <memory>
#include <utility>

namespace bst
{

namespace fault
{
inline const bool insert_drops_tree = trial::fault_is("insert_drops_tree");
inline const bool insert_never_right = trial::fault_is("insert_never_right");
inline const bool insert_keeps_value = trial::fault_is("insert_keeps_value");
inline const bool erase_drops_path = trial::fault_is("erase_drops_path");
inline const bool erase_turns_wrong = trial::fault_is("erase_turns_wrong");
inline const bool union_appends = trial::fault_is("union_appends");
inline const bool union_orders_roots = trial::fault_is("union_orders_roots");
inline const bool union_loses_bias = trial::fault_is("union_loses_bias");
} // namespace fault

struct Node;
using Tree = std::shared_ptr<Node>;

struct Node {
    Tree left;
    int key;
    int value;
    Tree right;
};

inline void measure(trial::Size &size, const Tree &tree)
{
    search_tree::measure_entries(size, tree);
}

inline bool is_valid(const Tree &tree)
{
    return search_tree::is_ordered(tree);
}

inline Tree node(Tree left, int key, int value, Tree right)
{
    return std::make_shared<Node>(Node{std::move(left), key, value, std::move(right)});
}

// A node with the key and the value of `entry`.
inline Tree node(Tree left, const Tree &entry, Tree right)
{
    return node(std::move(left), entry->key, entry->value, std::move(right));
}

inline Tree insert(const Tree &tree, int key, int value)
{
    if (!tree || fault::insert_drops_tree)
        return node(nullptr, key, value, nullptr);
    if (key < tree->key)
        return node(insert(tree->left, key, value), tree, tree->right);
    if (!fault::insert_never_right && key > tree->key)
        return node(tree->left, tree, insert(tree->right, key, value));
    if (fault::insert_keeps_value)
        return tree;
    return node(tree->left, tree->key, value, tree->right);
}

// Every key of `low` is below every key of `high`.
inline Tree join(const Tree &low, const Tree &high)
{
    if (!low)
        return high;
    if (!high)
        return low;
    return node(low->left, low, node(join(low->right, high->left), high, high->right));
}

inline Tree erase(const Tree &tree, int key)
{
    if (!tree)
        return nullptr;
    if (key == tree->key)
        return join(tree->left, tree->right);
    const bool to_left = fault::erase_turns_wrong ? key > tree->key : key < tree->key;
    Tree rest = erase(to_left ? tree->left : tree->right, key);
    if (fault::erase_drops_path)
        return rest;
    return to_left ? node(rest, tree, tree->right) : node(tree->left, tree, rest);
}

inline Tree below(const Tree &tree, int key)
{
    if (!tree)
        return nullptr;
    if (tree->key >= key)
        return below(tree->left, key);
    return node(tree->left, tree, below(tree->right, key));
}

inline Tree above(const Tree &tree, int key)
{
    if (!tree)
        return nullptr;
    if (tree->key <= key)
        return above(tree->right, key);
    return node(above(tree->left, key), tree, tree->right);
}

// A key that both trees have gets its value from the first.
inline Tree unite(const Tree &first, const Tree &second)
{
    if (!first)
        return second;
    if (!second)
        return first;
    if (fault::union_orders_roots || fault::union_loses_bias) {
        if (first->key == second->key)
            return node(unite(first->left, second->left), first,
                        unite(first->right, second->right));
        if (first->key > second->key)
            return unite(second, first);
    }
    if (fault::union_appends || fault::union_orders_roots)
        return node(first->left, first,
                    node(unite(first->right, second->left), second, second->right));
    return node(unite(first->left, below(second, first->key)), first,
                unite(first->right, above(second, first->key)));
}

// ---- Properties ----

using trial::holds;
using trial::Verdict;

inline Verdict union_valid(const Tree &first, const Tree &second)
{
    if (!is_valid(first) || !is_valid(second))
        return Verdict::discard;
    return holds(is_valid(unite(first, second)));
}

inline Verdict union_post(const Tree &first, const Tree &second, int sought)
{
    if (!is_valid(first) || !is_valid(second))
        return Verdict::discard;
    const auto in_first = search_tree::lookup(first, sought);
    const auto expected = in_first ? in_first : search_tree::lookup(second, sought);
    return holds(search_tree::lookup(unite(first, second), sought) == expected);
}

inline Verdict union_model(const Tree &first, const Tree &second)
{
    if (!is_valid(first) || !is_valid(second))
        return Verdict::discard;
    search_tree::Model model = search_tree::model_of(first);
    model.merge(search_tree::model_of(second));
    return search_tree::matches(unite(first, second), model);
}

inline Verdict union_insert(const Tree &first, const Tree &second, int key, int value)
{
    if (!is_valid(first) || !is_valid(second))
        return Verdict::discard;
    return search_tree::same_entries(insert(unite(first, second), key, value),
                                     unite(insert(first, key, value), second));
}

inline Verdict union_erase(const Tree &first, const Tree &second, int key)
{
    if (!is_valid(first) || !is_valid(second))
        return Verdict::discard;
    return search_tree::same_entries(erase(unite(first, second), key),
                                     unite(erase(first, key), erase(second, key)));
}

inline Verdict union_union(const Tree &first, const Tree &second, const Tree &third)
{
    if (!is_valid(first) || !is_valid(second) || !is_valid(third))
        return Verdict::discard;
    return search_tree::same_entries(unite(unite(first, second), third),
                                     unite(first, unite(second, third)));
}

} // namespace bst

#endif
