// The properties of rbt.hpp for RapidCheck, with a generator that follows the type.
#include "rbt.hpp"
#include "with_rapidcheck.hpp"

using rbt::Color;
using rbt::Node;
using rbt::Tree;

namespace
{

rc::Seq<Color> color_shrinks(Color color)
{
    if (color == Color::red)
        return {};
    return rc::seq::just(Color::red);
}

rc::Seq<Tree> shrinks(const Tree &tree)
{
    if (!tree)
        return {};
    return rc::seq::concat(
        rc::seq::just(Tree{}, tree->left, tree->right),
        shared(rc::seq::concat(with_each(*tree, &Node::left, shrinks(tree->left)),
                               with_each(*tree, &Node::right, shrinks(tree->right)),
                               with_each(*tree, &Node::color, color_shrinks(tree->color)),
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
                [](Color color, Tree left, int key, int value, Tree right) {
                    return rbt::node(color, std::move(left), key, value, std::move(right));
                },
                gen::element(Color::red, Color::black), subtree, gen::arbitrary<int>(),
                gen::arbitrary<int>(), subtree);
            return gen::oneOf(leaf, node);
        };
        return shrunk_by(shrinks, recursive(leaf, grow));
    }
};

int main(int argc, char **argv)
{
    return run_named(search_tree_checks<Tree>(), argc, argv);
}
