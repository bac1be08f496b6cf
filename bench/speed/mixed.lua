-- A mix of what scripts do: calls, arithmetic, tables, strings, patterns and compiling.
local function fibonacci(n)
    return n < 2 and n or fibonacci(n - 1) + fibonacci(n - 2)
end

local function round(seed)
    local items, parts, words = {}, {}, 0
    for i = 1, 300 do
        seed = (seed * 1103 + 12345) % 65536
        items[i] = {key = seed, name = string.format("item-%x", seed)}
    end
    table.sort(items, function (a, b) return a.key < b.key end)
    for i, item in ipairs(items) do
        parts[i] = "{key = " .. item.key .. ", name = '" .. item.name .. "'}"
    end
    local text = table.concat(parts, ",")
    for _ in text:gsub("item%-(%x+)", "%1"):gmatch("[^,]+") do
        words = words + 1
    end
    return fibonacci(18) + words + #load("return {" .. text .. "}")()
end

for seed = 1, 500 do
    round(seed)
end
