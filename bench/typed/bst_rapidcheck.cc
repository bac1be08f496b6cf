// The properties of bst.hpp for RapidCheck, with a generator that follows the type.
#include "bst.hpp"
#include "with_rapidcheck.hpp"

using bst::Node;
using bst::Tree;

namespace
{

rc::Seq<Tree> shrinks(const Tree &tree)
{
    if (!tree)
        return {};
    return rc::seq::concat(
        rc::seq::just(Tree{}, tree->left, tree->right),
        shared(rc::seq::concat(with_each(*tree, &Node::left, shrinks(tree->left)),
                               with_each(*tree, &Node::right, shrinks(tree->right)),
                               with_each(*tree, &Node::key, rc::shrink::integral(tree->key)),
                               with_each(*tree, &Node::value, rc::shrink::integral(tree->value)))));
}

} // namespace

template <> struct rc::Arbitrary<Tree> {
    static Gen<Tree> arbitrary()
    {
        const auto leaf = gen::just(Tree{});
        const auto grow = [&](const Gen<Tree> &subtree) {
            const auto node = gen::apply(
                [](Tree left, int key, int value, Tree right) {
                    return bst::node(std::move(left), key, value, std::move(right));
                },
                subtree, gen::arbitrary<int>(), gen::arbitrary<int>(), subtree);
            return gen::oneOf(leaf, node);
        };
        return shrunk_by(shrinks, recursive(leaf, grow));
    }
};

int main(int argc, char **argv)
{
    Checks checks = search_tree_checks<Tree>();
    checks.insert({{"union_valid", check_of(bst::union_valid)},
                   {"union_post", check_of(bst::union_post)},
                   {"union_model", check_of(bst::union_model)},
                   {"union_insert", check_of(bst::union_insert)},
                   {"union_erase", check_of(bst::union_erase)},
                   {"union_union", check_of(bst::union_union)}});
    return run_named(checks, argc, argv);
}
