// The properties of search_tree.hpp for bediv. The file that includes this has named its Tree.
#include "with_bediv.hpp"

BD_FORALL(insert_valid, c, const Tree &tree, int key, int value)
{
    judge(c, search_tree::insert_valid<Tree>, tree, key, value);
}

BD_FORALL(erase_valid, c, const Tree &tree, int key)
{
    judge(c, search_tree::erase_valid<Tree>, tree, key);
}

BD_FORALL(insert_post, c, const Tree &tree, int key, int value, int sought)
{
    judge(c, search_tree::insert_post<Tree>, tree, key, value, sought);
}

BD_FORALL(erase_post, c, const Tree &tree, int key, int sought)
{
    judge(c, search_tree::erase_post<Tree>, tree, key, sought);
}

BD_FORALL(insert_model, c, const Tree &tree, int key, int value)
{
    judge(c, search_tree::insert_model<Tree>, tree, key, value);
}

BD_FORALL(erase_model, c, const Tree &tree, int key)
{
    judge(c, search_tree::erase_model<Tree>, tree, key);
}

BD_FORALL(insert_insert, c, const Tree &tree, int key, int value, int later_key, int later_value)
{
    judge(c, search_tree::insert_insert<Tree>, tree, key, value, later_key, later_value);
}

BD_FORALL(insert_erase, c, const Tree &tree, int key, int value, int erased)
{
    judge(c, search_tree::insert_erase<Tree>, tree, key, value, erased);
}

BD_FORALL(erase_erase, c, const Tree &tree, int key, int other_key)
{
    judge(c, search_tree::erase_erase<Tree>, tree, key, other_key);
}
