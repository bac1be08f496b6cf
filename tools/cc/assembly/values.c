#include "values.h"

#include "base/hash.h"
#include "base/rng.h"

#include <string.h>

enum { NO_REGISTER = REGISTER_COUNT };

static size_t register_of(struct view operand)
{
    static const char *const names[] = {"ax", "cx", "dx", "bx", "sp", "bp", "si", "di"};
    if (operand.size < strlen("%al") || operand.size > strlen("%r15d") || operand.data[0] != '%')
        return NO_REGISTER;
    struct view name = view_skip(operand, operand.data[1] == 'r' || operand.data[1] == 'e' ? 2 : 1);
    uint64_t number = 0;
    if (view_to_number((struct view){name.data, name.size - (name.data[name.size - 1] > '9')}, 10,
                       &number))
        return (size_t)MIN(number, NO_REGISTER);
    for (size_t i = 0; i < LENGTH(names); i++)
        if (view_starts_with(name, names[i]) ||
            (names[i][1] == 'x' && view_is(name, (char[]){names[i][0], 'l', 0})))
            return i;
    return NO_REGISTER;
}

static bool to_integer(struct view text, uint64_t *number)
{
    bool is_negative = view_starts_with(text, "-");
    bool is_number = view_to_number(view_skip(text, is_negative), 10, number);
    *number = is_negative ? -*number : *number;
    return is_number;
}

struct operands values_operands(const struct statement *instruction)
{
    struct view all = instruction->operands;
    size_t start = all.size;
    for (int depth = 0; start && (depth || all.data[start - 1] != ','); start--)
        depth += (all.data[start - 1] == ')') - (all.data[start - 1] == '(');
    return (struct operands){{all.data, start - (start > 0)}, view_trim(view_skip(all, start))};
}

bool values_is_operation(const struct statement *instruction, const char *name)
{
    struct view suffix = view_skip(instruction->operation, strlen(name));
    return view_starts_with(instruction->operation, name) &&
           (!suffix.size || (suffix.size == 1 && strchr("bwlq", suffix.data[0])));
}

static uint64_t new_unknown(const struct statement *statement, size_t which)
{
    return rng_mix((uintptr_t)statement * (REGISTER_COUNT + 1) + which);
}

struct values values_unknown(const struct statement *statement)
{
    struct values values = {.memory = ~new_unknown(statement, NO_REGISTER)};
    for (size_t i = 0; i < REGISTER_COUNT; i++)
        values.registers[i].unknown = ~new_unknown(statement, i);
    return values;
}

struct value values_of(const struct values *values, struct view operand)
{
    uint64_t number = 0;
    if (register_of(operand) != NO_REGISTER)
        return values->registers[register_of(operand)];
    if (view_starts_with(operand, "$") && to_integer(view_skip(operand, 1), &number))
        return (struct value){VALUE_CONSTANT, number};
    return (struct value){hash_bytes(operand.data, operand.size, values->memory)};
}

/* Of an address such as -48(%rdi). */
static bool add_displacement(const struct values *values, struct view address, struct value *sum)
{
    const char *open = memchr(address.data, '(', address.size);
    if (!open || !view_ends_with(address, ")"))
        return false;
    size_t digits = (size_t)(open - address.data);
    size_t base = register_of((struct view){open + 1, address.size - digits - strlen("()")});
    uint64_t displacement = 0;
    if (base == NO_REGISTER || !to_integer((struct view){address.data, digits}, &displacement))
        return false;
    *sum = values->registers[base];
    sum->offset += displacement;
    return true;
}

static struct value result_of(const struct values *values, const struct statement *instruction,
                              struct operands operands)
{
    struct value source = values_of(values, operands.source);
    struct value result = values_of(values, operands.destination);
    bool is_constant = source.unknown == VALUE_CONSTANT;
    if (view_starts_with(instruction->operation, "mov"))
        return source;
    if (values_is_operation(instruction, "lea") &&
        add_displacement(values, operands.source, &result))
        return result;
    if (is_constant && values_is_operation(instruction, "add"))
        result.offset += source.offset;
    else if (is_constant && values_is_operation(instruction, "sub"))
        result.offset -= source.offset;
    else if (values_is_operation(instruction, "dec"))
        result.offset--;
    else
        result = (struct value){new_unknown(instruction, 0)};
    return result;
}

void values_apply(struct values *values, const struct statement *statement)
{
    if (statement->kind == STATEMENT_CALL || statement->kind == STATEMENT_INLINE ||
        (statement->kind == STATEMENT_OTHER && !statement->operands.size &&
         !view_is(statement->operation, "cltq")))
        *values = values_unknown(statement);
    if (statement->kind != STATEMENT_OTHER || values_is_operation(statement, "cmp") ||
        values_is_operation(statement, "test") || values_is_operation(statement, "bt"))
        return;
    struct operands operands = values_operands(statement);
    size_t written = register_of(operands.destination);
    if (written != NO_REGISTER)
        values->registers[written] = result_of(values, statement, operands);
    values->memory = new_unknown(statement, NO_REGISTER);
}
