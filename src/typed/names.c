#include "typed/names.h"

#include <ctype.h>

/* The first `end` or NUL that is outside all brackets which open from here on. */
static const char *find_unnested(const char *at, char end)
{
    for (size_t depth = 0; *at && (depth || *at != end); at++)
        depth += (size_t)(!!strchr("<([{", *at) - (depth && strchr(">)]}", *at)));
    return at;
}

/* A default argument of a standard template, which the compiler may have spelt out. */
static const char *skip_default(const char *at)
{
    static const char *const defaults[] = {", std::allocator<",      ", std::char_traits<",
                                           ", std::default_delete<", ", std::equal_to<",
                                           ", std::hash<",           ", std::less<"};
    for (size_t i = 0; i < LENGTH(defaults); i++) {
        size_t size = strlen(defaults[i]);
        if (strncmp(at, defaults[i], size) != 0 || at[size] == '>' ||
            strncmp(at + size, "void>", strlen("void>")) == 0)
            continue;
        const char *end = find_unnested(at + size, '>');
        return end + (*end != '\0');
    }
    return at;
}

static void replace_ending(struct text *text)
{
    static const char *const endings[][2] = {
        {"{anonymous}::", ""},
        {"<unnamed>::", ""},
        {"(anonymous namespace)::", ""},
        {"std::__1::", "std::"},
        {"::_V2::", "::"},
        {"::__cxx11::", "::"},
        {" >", ">"},
        {"long long unsigned int", "unsigned long long"},
        {"long unsigned int", "unsigned long"},
        {"short unsigned int", "unsigned short"},
        {"long int", "long"},
        {"short int", "short"},
        {"std::basic_string<char>", "std::string"},
        {"std::basic_string_view<char>", "std::string_view"},
    };
    for (size_t i = 0; i < LENGTH(endings); i++) {
        if (view_ends_with(text_view(text), endings[i][0])) {
            text->size -= strlen(endings[i][0]);
            text_puts(text, endings[i][1]);
        }
    }
}

void names_add_template_argument(struct text *out, const char *signature)
{
    CLEANUP(text_free) struct text name = {0};
    const char *at = strstr(signature, " = ");
    const char *end = strrchr(signature, ']');
    for (at = at && end ? at + strlen(" = ") : end; at < end;) {
        const char *next = skip_default(at);
        if (next == at) {
            text_append(&name, next++, 1);
            replace_ending(&name);
        }
        at = next;
    }
    text_append(out, text_view(&name).data, name.size);
}

static bool is_in_word(char letter)
{
    return isalnum((unsigned char)letter) || letter == '_';
}

void names_add_parameter(struct text *out, const char *parameters, size_t number)
{
    const char *at = parameters;
    for (; number && *(at = find_unnested(at, ',')); number--)
        at++;
    size_t start = out->size;
    for (const char *end = find_unnested(at, ','), *next; at < end; at = next) {
        for (next = at + 1; is_in_word(*at) && is_in_word(*next);)
            next++;
        if (strchr("<([", *at))
            next = MIN(find_unnested(next, *at == '<' ? '>' : *at == '(' ? ')' : ']') + 1, end);
        struct view token = {at, (size_t)(next - at)};
        bool is_blank = *at == ' ' || *at == '&';
        if (is_blank && out->size > start && out->data[out->size - 1] != ' ')
            text_puts(out, " ");
        else if (!is_blank && *at != '[' && !view_is(token, "const"))
            text_append(out, token.data, token.size);
    }
    out->size -= out->size > start && out->data[out->size - 1] == ' ';
    text_puts(out, "");
}
