/* The operators and the built-in library, as patterns (js.h) by the type that they give. A size is
 * always a small integer, and nothing here reads a clock or a random number. A placeholder
 * never stands inside a pattern's own function, where a yield or an await would be out of place. */
#include "generators/js/js.h"

// clang-format off
static const char *const numbers[] = {
    "(@n @[+ - * / %] @n)",
    "(@x @[- * / %] @x)",
    "(@n @[& | ^ << >> >>>] @n)",
    "(@[- + ~]@x)",
    "Math.@[abs floor ceil round sqrt exp log sin cos tan asin acos atan](@n)",
    "Math.@[min max pow atan2](@n, @n)",
    "Number.@[MAX_VALUE MIN_VALUE NaN NEGATIVE_INFINITY]",
    "@[Number parseFloat parseInt](@s)",
    "parseInt(@s, @[2 8 10 16 36 0 37])",
    "@s.length",
    "@s.charCodeAt(@n)",
    "@s.@[indexOf lastIndexOf](@s, @n)",
    "@s.localeCompare(@s)",
    "@s.search(@r)",
    "@a.length",
    "(@a.length = @i)",
    "@a.@[push unshift](@A)",
    "@a.@[indexOf lastIndexOf](@x, @n)",
    "@f.length",
    "(@r.lastIndex = @n)",
    "@d.get@[Time FullYear Month Date Day Hours UTCMinutes UTCSeconds Milliseconds TimezoneOffset]()",
    "@d.set@[Time FullYear Month Date Hours UTCMinutes UTCSeconds Milliseconds](@n, @n)",
    "Date.UTC(@n, @n, @n)",
    "Date.parse(@s)",
    "(@o.@k@[++ --])",
};

static const char *const modern_numbers[] = {
    "(@n ** @n)",
    "(@[0b101 0o17 1_000])",
    "Math.@[trunc sign cbrt clz32 fround log2 log10 log1p expm1 sinh acosh](@n)",
    "Math.@[imul hypot](@n, @n)",
    "Number.@[EPSILON MAX_SAFE_INTEGER MIN_SAFE_INTEGER]",
    "Number(@z)",
    "@s.codePointAt(@n)",
    "@a.findIndex(@f)",
    "@c.size",
    "@t.@[length byteLength byteOffset]",
    "(@t[@i] = @n)",
    "new DataView(@t.buffer).get@[Int8 Uint16 Int32 Float32 Float64](@i, @b)",
};

static const char *const strings[] = {
    "(@s + @x)",
    "(typeof @x)",
    "String(@x)",
    "String.fromCharCode(@n, @n)",
    "@s.charAt(@n)",
    "@s.@[slice substring substr](@n, @n)",
    "@s.@[toUpperCase toLowerCase toLocaleUpperCase trim valueOf]()",
    "@s.concat(@A)",
    "@s.replace(@r, @s)",
    "@s.replace(@r, @f)",
    "@s.replace(@s, @s)",
    "@n.@[toFixed toExponential toPrecision](@[1 2 7 20 21 0])",
    "@n.toString(@[10 2 3 16 36])",
    "@a.join(@s)",
    "@a.@[toString toLocaleString]()",
    "@f.toString()",
    "@r.@[source toString()]",
    "@d.@[toISOString toUTCString toString toDateString toLocaleTimeString]()",
    "@[encodeURI encodeURIComponent decodeURI decodeURIComponent escape unescape](@s)",
    "Object.prototype.toString.call(@x)",
    "JSON.stringify([@A])",
    "JSON.stringify(@o, @[null Object.keys(Math) String], @[2 11 \"\\t\"])",
    "JSON.stringify([@x], @f)",
    "String(new @[Error TypeError RangeError SyntaxError](@s))",
};

static const char *const modern_strings[] = {
    "`a${@x}b${@x}`",
    "String.raw`\\n${@x}`",
    "String.fromCodePoint(@[65 0xe9 0xd800 0x1f600 0x10ffff])",
    "@s.@[padStart padEnd](@i, @s)",
    "@s.repeat(@i)",
    "@s.@[trimStart trimEnd normalize]()",
    "@s.normalize(\"@[NFD NFKC NFKD]\")",
    "@s.replaceAll(@s, @s)",
    "@r.flags",
    "@z.toString(@[10 2 16 36])",
    "Symbol(@s).toString()",
    "@f.name",
};

static const char *const booleans[] = {
    "(@n @[< <= > >= == !=] @n)",
    "(@x @[== != === !== < >=] @x)",
    "(!@x)",
    "(@b @[&& ||] @b)",
    "(@K in @o)",
    "(@x instanceof @[Object Array Function Error])",
    "(@o instanceof @f)",
    "(delete @o[@K])",
    "(delete @a[@i])",
    "@[isNaN isFinite Boolean Array.isArray](@x)",
    "@r.test(@s)",
    "@a.@[every some](@f)",
    "@o.@[hasOwnProperty propertyIsEnumerable](@K)",
    "@o.isPrototypeOf(@x)",
    "Object.@[isFrozen isSealed isExtensible](@o)",
};

static const char *const modern_booleans[] = {
    "Object.is(@x, @x)",
    "Number.@[isInteger isSafeInteger isNaN isFinite](@n)",
    "@s.@[includes startsWith endsWith](@s, @n)",
    "@a.includes(@x, @n)",
    "@c.@[has delete](@x)",
    "(@z @[< == >=] @x)",
    "Reflect.@[has deleteProperty](@o, @K)",
    "Reflect.set(@o, @K, @x)",
};

static const char *const arrays[] = {
    "[@x, , @x, ]",
    "new Array(@i)",
    "@a.concat(@A)",
    "@a.slice(@n, @n)",
    "@a.splice(@n, @n, @x)",
    "@a.@[reverse sort]()",
    "@a.@[sort map filter](@f)",
    "Array.prototype.@[slice concat reverse].call(@x)",
    "@s.split(@s)",
    "@s.split(@r, @n)",
    "(@s.match(@r) || [])",
    "(@r.exec(@s) || [])",
    "Object.@[keys getOwnPropertyNames](@o)",
    "Object.@[freeze seal preventExtensions](@a)",
    "Object.defineProperty(@a, @i, {get: @f, configurable: @b})",
};

static const char *const modern_arrays[] = {
    "[...@g]",
    "[...@s]",
    "[...@c]",
    "Array.from(@t, @f)",
    "Array.of(@A)",
    "@a.fill(@x, @n)",
    "@a.copyWithin(@n, @n, @n)",
    "@a.flat(@i)",
    "@a.flatMap(@f)",
    "Object.@[values entries getOwnPropertySymbols](@o)",
    "Reflect.ownKeys(@o)",
    "new Proxy(@a, {})",
};

static const char *const objects[] = {
    "new (@f)(@A)",
    "Object(@x)",
    "new @[Number String Boolean Error](@x)",
    "Object.create(@o)",
    "Object.create(null, {a: {value: @x, enumerable: @b}})",
    "Object.@[freeze seal preventExtensions](@o)",
    "Object.defineProperty(@o, @K, {value: @x, writable: @b, configurable: @b})",
    "Object.defineProperty(@o, @K, {@[get set]: @f, enumerable: @b})",
    "Object.defineProperties(@o, {b: {get: @f, set: @f}})",
    "(Object.getOwnPropertyDescriptor(@o, @K) || {})",
    "(Object.getPrototypeOf(@o) || {})",
    "(@f.prototype || {})",
};

static const char *const modern_objects[] = {
    "new (@C)(@A)",
    "Object.assign(@o, @x)",
    "Object.setPrototypeOf(@o, @o)",
    "Object.fromEntries(Object.entries(@o))",
    "Object.getOwnPropertyDescriptors(@o)",
    "new Proxy(@o, {@[get set has deleteProperty ownKeys getPrototypeOf defineProperty]: @f})",
    "Reflect.construct(@f, @a)",
    "new WeakMap().set(@o, @x)",
    "@g.@[next return](@x)",
};

static const char *const functions[] = {
    "(@F)",
    "(@F)",
    "@f.bind(@x, @x)",
    "@[String Number Boolean Object parseInt isNaN Math.max JSON.stringify]",
    "Function(\"a\", \"b\", \"return a @[+ < , in &&] b\")",
    "(function r(end, n) { return n > 0 && n < 20 ? r(end, n - 1) + n : end; }).bind(null, @x)",
};

static const char *const modern_functions[] = {
    "(@F)",
    "(@C)",
    "new Proxy(@f, {@[apply construct]: @f})",
};

static const char *const regexps[] = {
    "(@R)",
    "new RegExp(@r.source, \"@[g i m gi]\")",
    "RegExp(@s)",
};

static const char *const modern_regexps[] = {
    "new RegExp(@r, \"@[y u s gy]\")",
    "(/\\p{@[L Lu Nd Script=Greek]}+|\\u{1f600}/u)",
};

static const char *const dates[] = {
    "new Date(@n)",
    "new Date(@s)",
    "new Date(@n, @n, @n, @n)",
};

static const char *const modern_dates[] = {
    "new Date(@d)",
};

static const char *const anything[] = {
    "@f(@A)",
    "@f(@A)",
    "@f.call(@x, @x)",
    "@f.apply(@x, @a)",
    "@o.@k",
    "@o[@K]",
    "@a[@n]",
    "@s[@n]",
    "(@o.@k = @x)",
    "(@o[@K] @[= += |=] @x)",
    "(@a[@i] = @x)",
    "(@x @[&& || +] @x)",
    "(void @x)",
    "@a.@[pop shift]()",
    "@a.forEach(@f, @x)",
    "@a.@[reduce reduceRight](@f, @x)",
    "JSON.parse(JSON.stringify([@A]), @f)",
    "JSON.parse(@s)",
    "@[eval (0,eval)](\"var e = \" + JSON.stringify([@A]) + \"; e\")",
};

static const char *const modern_anything[] = {
    "(@x ?? @x)",
    "(@x?.@k)",
    "(@o.@k?.(@A))",
    "(@o.@k @[&&= ||= ?\?=] @x)",
    "@f`a${@x}`",
    "@a.@[find findLast](@f)",
    "@a.at(@n)",
    "@[Symbol Symbol.for](@s)",
    "Reflect.get(@o, @K)",
    "Reflect.apply(@f, @x, @a)",
    "@c.forEach(@f)",
    "@c.clear()",
    "@t.set(@a, @i)",
    "new DataView(@t.buffer).set@[Int8 Uint16 Int32 Float32 Float64](@i, @n, @b)",
};

static const char *const collections[] = {
    "new Set(@a)",
    "new Map(Object.entries(@o))",
    "new Map().set(@x, @x)",
    "new Set(@c).add(@x)",
};

static const char *const typed_arrays[] = {
    "new @[Uint8 Int16 Uint32 Float64]Array([@A])",
    "new @[Uint8 Int16 Uint32 Float64]Array(new ArrayBuffer(64), @[0 8 56 64], @i)",
    "@t.@[subarray slice](@n, @n)",
    "@t.@[fill copyWithin](@n, @n)",
    "@t.@[map filter sort](@f)",
    "@t.reverse()",
};

static const char *const iterators[] = {
    "@a.@[values keys entries]()",
    "@c.@[values entries]()",
    "@t.values()",
    "@s[Symbol.iterator]()",
    "@s.matchAll(new RegExp(@r, \"g\"))",
    "(function*(a) { try { yield a; yield* a; } finally { yield; } })(@a)",
};

static const char *const promises[] = {
    "Promise.resolve(@x)",
    "Promise.reject(@x).catch(@f)",
    "new Promise(@f)",
    "@p.@[then catch finally](@f)",
    "Promise.@[all race allSettled any]([@p, @x])",
};

static const char *const bigints[] = {
    "(@z @[+ - * / % & | ^] @z)",
    "(@z @[<< >> **] @in)",
    "(@[- ~]@z)",
    "BigInt(Math.trunc(@n) || 0)",
    "BigInt.@[asIntN asUintN](@[0 1 8 63 64 65], @z)",
};
// clang-format on

struct js_patterns js_library(enum js_type type, bool modern)
{
#define ALL(patterns)              \
    {                              \
        patterns, LENGTH(patterns) \
    }
    static const struct js_patterns library[JS_TYPE_COUNT][2] = {
        [JS_NUMBER] = {ALL(numbers), ALL(modern_numbers)},
        [JS_STRING] = {ALL(strings), ALL(modern_strings)},
        [JS_BOOLEAN] = {ALL(booleans), ALL(modern_booleans)},
        [JS_ARRAY] = {ALL(arrays), ALL(modern_arrays)},
        [JS_OBJECT] = {ALL(objects), ALL(modern_objects)},
        [JS_FUNCTION] = {ALL(functions), ALL(modern_functions)},
        [JS_REGEXP] = {ALL(regexps), ALL(modern_regexps)},
        [JS_DATE] = {ALL(dates), ALL(modern_dates)},
        [JS_ANY] = {ALL(anything), ALL(modern_anything)},
        [JS_COLLECTION][true] = ALL(collections),
        [JS_TYPED_ARRAY][true] = ALL(typed_arrays),
        [JS_ITERATOR][true] = ALL(iterators),
        [JS_PROMISE][true] = ALL(promises),
        [JS_BIGINT][true] = ALL(bigints),
    };
    return library[type][modern];
}
