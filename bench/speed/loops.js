// Tight loops over numbers, which spend their time in the interpreter's dispatch.
function sieve(limit) {
    var isComposite = [], count = 0;
    for (var i = 0; i <= limit; i++)
        isComposite[i] = false;
    for (i = 2; i <= limit; i++) {
        if (isComposite[i])
            continue;
        count++;
        for (var j = 2 * i; j <= limit; j += i)
            isComposite[j] = true;
    }
    return count;
}

function collatz(n) {
    for (var steps = 0; n !== 1; steps++)
        n = n & 1 ? 3 * n + 1 : n / 2;
    return steps;
}

function main() {
    var total = 0;
    for (var round = 0; round < 12; round++)
        total += sieve(100000);
    for (var n = 1; n < 40000; n++)
        total += collatz(n);
    return total;
}

main();
