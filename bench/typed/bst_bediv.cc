// The properties of bst.hpp for bediv, which derives its generators from the types.
#include "bst.hpp"
#include "with_bediv.hpp"

using bst::Tree;

#include "search_tree_bediv.hpp"

BD_FORALL(union_valid, c, const Tree &first, const Tree &second)
{
    judge(c, bst::union_valid, first, second);
}

BD_FORALL(union_post, c, const Tree &first, const Tree &second, int sought)
{
    judge(c, bst::union_post, first, second, sought);
}

BD_FORALL(union_model, c, const Tree &first, const Tree &second)
{
    judge(c, bst::union_model, first, second);
}

BD_FORALL(union_insert, c, const Tree &first, const Tree &second, int key, int value)
{
    judge(c, bst::union_insert, first, second, key, value);
}

BD_FORALL(union_erase, c, const Tree &first, const Tree &second, int key)
{
    judge(c, bst::union_erase, first, second, key);
}

BD_FORALL(union_union, c, const Tree &first, const Tree &second, const Tree &third)
{
    judge(c, bst::union_union, first, second, third);
}
