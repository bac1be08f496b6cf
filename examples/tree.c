/* The binary tree of the BeDivFuzz paper (its Figure 2), and two properties of search trees.
 *
 *     bediv-cc tree.c -o tree && ./tree
 *
 * The second property fails: `erase` has a bug. */
#include <bediv.h>

#include <limits.h>

struct node {
    int key;
    struct node *left, *right;
};

/* ---- The subject ---- */

static bool is_ordered(const struct node *n, int above, int below)
{
    return !n || (n->key > above && n->key < below && is_ordered(n->left, above, n->key) &&
                  is_ordered(n->right, n->key, below));
}

static bool is_search_tree(const struct node *n)
{
    return is_ordered(n, INT_MIN, INT_MAX);
}

static bool contains(const struct node *n, int key)
{
    while (n && n->key != key)
        n = key < n->key ? n->left : n->right;
    return n;
}

static struct node *rotate_left(struct node *n)
{
    struct node *top = n->right;
    if (!top)
        return n;
    n->right = top->left;
    top->left = n;
    return top;
}

static struct node *erase(struct node *n, int key)
{
    if (!n)
        return NULL;
    if (key != n->key) {
        struct node **side = key < n->key ? &n->left : &n->right;
        *side = erase(*side, key);
        return n;
    }
    if (!n->left || !n->right)
        return n->left; /* the bug: this drops a lone right subtree */
    struct node **next = &n->right;
    while ((*next)->left)
        next = &(*next)->left;
    n->key = (*next)->key;
    *next = (*next)->right;
    return n;
}

/* ---- The generator ---- */

static struct node *tree(bd_case *c, int depth)
{
    BD_SPAN(c); /* this call is one replaceable subtree */
    struct node *n = BD_NEW(c, struct node);
    n->key = bd_int(c, 0, 10);    /* a value choice */
    if (depth < 5 && bd_maybe(c)) /* a structural choice */
        n->left = tree(c, depth + 1);
    if (depth < 5 && bd_maybe(c))
        n->right = tree(c, depth + 1);
    return n;
}

static void print(bd_buf *out, const struct node *n)
{
    if (!n) {
        bd_puts(out, "-");
    } else if (!n->left && !n->right) {
        bd_printf(out, "%d", n->key);
    } else {
        bd_puts(out, "(");
        print(out, n->left);
        bd_printf(out, " %d ", n->key);
        print(out, n->right);
        bd_puts(out, ")");
    }
}

static struct node *search_tree(bd_case *c)
{
    struct node *t = tree(c, 0);
    bd_buf *text = bd_buf_new(c);
    print(text, t);
    bd_slice input = bd_buf_slice(text);
    bd_input(c, input.data, input.size);
    BD_ASSUME(c, is_search_tree(t)); /* otherwise the case is invalid */
    return t;
}

/* ---- The properties ---- */

BD_PROPERTY(rotation_keeps_order, c)
{
    BD_CHECK(c, is_search_tree(rotate_left(search_tree(c))));
}

BD_PROPERTY(erase_keeps_other_keys, c)
{
    struct node *t = search_tree(c);
    int erased = bd_int(c, 0, 10);
    bd_note(c, "erasing %d", erased);
    bool had[11];
    for (int key = 0; key <= 10; key++)
        had[key] = contains(t, key);
    t = erase(t, erased);
    for (int key = 0; key <= 10; key++)
        BD_CHECK_EQ(c, contains(t, key), had[key] && key != erased);
}
