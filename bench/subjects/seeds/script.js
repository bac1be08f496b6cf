function total(items) {
    var sum = 0;
    for (var i = 0; i < items.length; i++) { if (items[i] > 1) sum += items[i]; }
    return sum;
}
try { var o = {a: [1, 2.5, "x"], b: /a+b/g}; String(total(o.a)).replace(o.b, "c"); } catch (e) {}
