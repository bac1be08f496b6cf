// The specification that both kinds of search tree share. A tree is a shared pointer to a node with
// `left`, `key`, `value` and `right`, and null is the empty tree.
#ifndef SEARCH_TREE_HPP
#define SEARCH_TREE_HPP

#include "trial.hpp"

#include <map>
#include <optional>
#include <utility>
#include <vector>

namespace search_tree
{

using trial::holds;
using trial::Verdict;

using Entries = std::vector<std::pair<int, int>>;
using Model = std::map<int, int>;

// Whether the keys ascend strictly, and lie between the bounds that are not null.
template <class Tree>
bool is_ordered(const Tree &tree, const int *low = nullptr, const int *high = nullptr)
{
    if (!tree)
        return true;
    if ((low && tree->key <= *low) || (high && tree->key >= *high))
        return false;
    return is_ordered(tree->left, low, &tree->key) && is_ordered(tree->right, &tree->key, high);
}

template <class Tree> std::optional<int> lookup(const Tree &tree, int key)
{
    if (!tree)
        return std::nullopt;
    if (key < tree->key)
        return lookup(tree->left, key);
    if (key > tree->key)
        return lookup(tree->right, key);
    return tree->value;
}

template <class Tree> void append_entries(Entries &list, const Tree &tree)
{
    if (!tree)
        return;
    append_entries(list, tree->left);
    list.emplace_back(tree->key, tree->value);
    append_entries(list, tree->right);
}

// From left to right, even if the tree is out of order.
template <class Tree> Entries entries(const Tree &tree)
{
    Entries list;
    append_entries(list, tree);
    return list;
}

template <class Tree> Model model_of(const Tree &tree)
{
    const Entries list = entries(tree);
    return Model(list.begin(), list.end());
}

template <class Tree> Verdict matches(const Tree &tree, const Model &model)
{
    return holds(entries(tree) == Entries(model.begin(), model.end()));
}

template <class Tree> Verdict same_entries(const Tree &one, const Tree &other)
{
    return holds(entries(one) == entries(other));
}

template <class Tree> void measure_entries(trial::Size &size, const Tree &tree)
{
    for (const auto &[key, value] : entries(tree)) {
        size.nodes++;
        trial::measure(size, key);
        trial::measure(size, value);
    }
}

// ---- Properties, which find `is_valid`, `insert` and `erase` in the tree's namespace ----

template <class Tree> Verdict insert_valid(const Tree &tree, int key, int value)
{
    if (!is_valid(tree))
        return Verdict::discard;
    return holds(is_valid(insert(tree, key, value)));
}

template <class Tree> Verdict erase_valid(const Tree &tree, int key)
{
    if (!is_valid(tree))
        return Verdict::discard;
    return holds(is_valid(erase(tree, key)));
}

template <class Tree> Verdict insert_post(const Tree &tree, int key, int value, int sought)
{
    if (!is_valid(tree))
        return Verdict::discard;
    const auto expected = sought == key ? value : lookup(tree, sought);
    return holds(lookup(insert(tree, key, value), sought) == expected);
}

template <class Tree> Verdict erase_post(const Tree &tree, int key, int sought)
{
    if (!is_valid(tree))
        return Verdict::discard;
    const auto expected = sought == key ? std::nullopt : lookup(tree, sought);
    return holds(lookup(erase(tree, key), sought) == expected);
}

template <class Tree> Verdict insert_model(const Tree &tree, int key, int value)
{
    if (!is_valid(tree))
        return Verdict::discard;
    Model model = model_of(tree);
    model[key] = value;
    return matches(insert(tree, key, value), model);
}

template <class Tree> Verdict erase_model(const Tree &tree, int key)
{
    if (!is_valid(tree))
        return Verdict::discard;
    Model model = model_of(tree);
    model.erase(key);
    return matches(erase(tree, key), model);
}

template <class Tree>
Verdict insert_insert(const Tree &tree, int key, int value, int later_key, int later_value)
{
    if (!is_valid(tree))
        return Verdict::discard;
    const Tree later = insert(tree, later_key, later_value);
    return same_entries(insert(insert(tree, key, value), later_key, later_value),
                        key == later_key ? later : insert(later, key, value));
}

template <class Tree> Verdict insert_erase(const Tree &tree, int key, int value, int erased)
{
    if (!is_valid(tree))
        return Verdict::discard;
    const Tree rest = erase(tree, erased);
    return same_entries(erase(insert(tree, key, value), erased),
                        key == erased ? rest : insert(rest, key, value));
}

template <class Tree> Verdict erase_erase(const Tree &tree, int key, int other_key)
{
    if (!is_valid(tree))
        return Verdict::discard;
    return same_entries(erase(erase(tree, key), other_key), erase(erase(tree, other_key), key));
}

} // namespace search_tree

#endif
