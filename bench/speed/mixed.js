// A mix of what scripts do: calls, arithmetic, objects, arrays, strings, regular expressions, JSON
// and compiling.
function fibonacci(n) {
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

function round(seed) {
    var items = [];
    for (var i = 0; i < 300; i++) {
        seed = (seed * 1103 + 12345) % 65536;
        items.push({key: seed, name: "item-" + seed.toString(16)});
    }
    items.sort(function (a, b) { return a.key - b.key; });
    var text = JSON.stringify(items);
    var words = text.replace(/item-([0-9a-f]+)/g, "$1").split(",");
    var sum = new Function("a", "var s = 0; for (var k in a) s += a[k].key; return s;");
    return fibonacci(15) + words.length + sum(JSON.parse(text));
}

for (var seed = 0; seed < 300; seed++)
    round(seed);
