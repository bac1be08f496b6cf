// The properties of rbt.hpp for bediv, which derives its generators from the types.
#include "rbt.hpp"
#include "with_bediv.hpp"

using rbt::Tree;

BD_ENUM(rbt::Color, rbt::Color::red, rbt::Color::black);

#include "search_tree_bediv.hpp"
