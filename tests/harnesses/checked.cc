// As checked.c, for the checks and the control flow that only C++ has.
#include <bediv.h>

#define APART __attribute__((noinline))

struct Shape {
    virtual int area() const
    {
        return width;
    }
    APART void grow(bool is_wanted) const;
    int width = 3; // NOLINT(misc-non-private-member-variables-in-classes)
};

struct Square : Shape {
    int height = 4;
};

static volatile int sink;
static Shape shape;
static Square square;
static Shape *volatile shapes[] = {&shape, &square};

static int twice(int number)
{
    return number + number;
}

static int (*volatile function)(int) = twice;

// 1, whether or not the type is in the cache of the check `vptr`
BD_PROPERTY(straight, c)
{
    const Shape *chosen = shapes[bd_int(c, 0, 1)];
    sink = function(chosen->area() + chosen->width);
}

void Shape::grow(bool is_wanted) const
{
    if (is_wanted)
        sink = width;
}

// 2 * 2
BD_PROPERTY(guarded, c)
{
    const Shape *chosen = shapes[bd_int(c, 0, 1)];
    chosen->grow(bd_int(c, 0, 1));
    if (bd_int(c, 0, 1))
        sink = function(1);
}

static void raise_error()
{
    throw 1;
}

static void (*volatile fail)() = raise_error;

// Both calls have one landing pad, and what follows them never runs.
APART static void attempt(const int *numbers, bool is_first)
{
    try {
        if (is_first) {
            sink = numbers[0] + 1;
            fail();
            if (sink)
                sink = 5;
        } else {
            sink = numbers[1] * 3;
            fail();
            if (sink > 7)
                sink = 6;
        }
    } catch (int) {
        sink = 0;
    }
}

// 2
BD_PROPERTY(throws, c)
{
    static const int numbers[] = {1, 2};
    attempt(numbers, bd_int(c, 0, 1));
}
