/* Real branches whose blocks start with checks of UndefinedBehaviorSanitizer, so that under clang a
 * check's counter is all that tells them apart. Each property's comment gives its number of ways.
 */
#include <bediv.h>

#include <limits.h>
#include <setjmp.h>

#define APART __attribute__((noinline))

struct account {
    int balance, limit, history[4];
};

static struct account accounts[2] = {{10, 50}, {20, 60}};
static struct account *volatile first = &accounts[0];
static struct account *volatile second = &accounts[1];
static volatile int sink, two = 2;
static jmp_buf escape;

APART static void transfer(struct account *from, struct account *to, int amount)
{
    from->history[amount & 3] = from->limit - amount;
    to->history[amount / 4] = to->limit * amount + (from->balance << amount);
    sink = (to->balance << 3) % from->limit;
}

/* 1 */
BD_PROPERTY(straight, c)
{
    transfer(first, second, (int)bd_int(c, 0, 9));
}

APART static void choose(struct account *account, int bits)
{
    if (bits & 1)
        sink = account->balance + two;
    if (bits & 2) {
        sink = account->limit << two;
        if (bits & 4)
            sink = account->balance / two;
    } else if (bits & 8) {
        sink = account->history[two];
    } else {
        sink = -account->limit;
    }
}

/* 2 * 4 */
BD_PROPERTY(nested, c)
{
    choose(first, (int)bd_int(c, 0, 15));
}

APART static void repeat(struct account *account, int rows, int columns)
{
    for (int row = 0; row < rows; row++)
        for (int column = 0; column < columns; column++)
            sink = account->history[column] + row;
}

/* 1 + 3 * 4 */
BD_PROPERTY(loops, c)
{
    int rows = (int)bd_int(c, 0, 3);
    repeat(first, rows, (int)bd_int(c, 0, 3));
}

static _Noreturn void leave(void)
{
    longjmp(escape, 1);
}

/* The engine cannot tell that a call through this never returns, so the next case seems to follow.
 */
static void (*volatile leave_somehow)(void) = leave;

#define LEAVE(value) (sink = (value), leave_somehow(), __builtin_trap())

APART static void dispatch(struct account *account, int operation)
{
    switch (operation) {
    case 0:
        LEAVE(account->balance + 1);
    case 1:
        sink = account->limit + 2;
        break;
    case 2:
        LEAVE(account->balance * 3);
    case 3:
        sink = account->history[two] - 4;
        __attribute__((fallthrough));
    case 4:
        sink = account->limit / two;
        break;
    case 5:
        sink = account->balance << two;
        break;
    default:
        break;
    }
}

/* 7 */
BD_PROPERTY(table, c)
{
    volatile int operation = (int)bd_int(c, 0, 6);
    if (!setjmp(escape))
        dispatch(first, operation);
}

APART static void validate(const struct account *account, int bits)
{
    if (account->balance && bits & 1)
        leave();
    if (bits & 2)
        leave();
}

/* 3 */
BD_PROPERTY(leaves, c)
{
    volatile int bits = (int)bd_int(c, 0, 3);
    if (!setjmp(escape))
        validate(first, bits);
}

APART static void interpret(struct account *account, const int *code)
{
    static const void *const labels[] = {&&add, &&subtract, &&stop};
    goto *labels[*code++];
add:
    sink = account->balance + two;
    goto *labels[*code++];
subtract:
    sink = account->limit - two;
    goto *labels[*code++];
stop:
    sink = account->history[two];
}

/* 1 + 2 + 3, as the order of two operations does not show */
BD_PROPERTY(threaded, c)
{
    int code[] = {0, 0, 2};
    code[0] = (int)bd_int(c, 0, 2);
    code[1] = (int)bd_int(c, 0, 2);
    interpret(first, code);
}

/* It fails. */
BD_PROPERTY(overflows, c)
{
    first->balance = INT_MAX - (int)bd_int(c, 0, 5);
    choose(first, 1);
}
