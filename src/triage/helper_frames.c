#include "triage/helper_frames.h"

#include "base/file.h"
#include "base/view.h"

#include <ctype.h>
#include <string.h>

enum { LARGEST_SOURCE = 16 << 20 };

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

static bool is_in_word(char letter)
{
    return isalnum((unsigned char)letter) || letter == '_';
}

/* Where one of the words stands by itself in the text, or NULL. */
static const char *find_word(struct view text, const char *const *words)
{
    for (size_t at = 0; at < text.size; at++) {
        if (at && is_in_word(text.data[at - 1]))
            continue;
        for (const char *const *word = words; *word; word++) {
            size_t end = at + strlen(*word);
            if (view_starts_with(view_skip(text, at), *word) &&
                (end == text.size || !is_in_word(text.data[end])))
                return text.data + at;
        }
    }
    return NULL;
}

/* ---- By its name ---- */

/* Without its scope, its template's arguments and its parameters, on the heap. */
static char *bare_name(const char *function)
{
    static const char anonymous[] = "(anonymous namespace)::";
    for (const char *at; (at = strstr(function, anonymous));)
        function = at + strlen(anonymous);
    size_t end = strcspn(function, "(<[.");
    size_t start = end;
    while (start && is_in_word(function[start - 1]))
        start--;
    return memory_copy(function + start, end - start);
}

static bool is_named_so(const char *name)
{
    CLEANUP(text_free) struct text words = {0};
    for (const char *at = name; *at; at++) {
        bool starts_word =
            at > name && isupper((unsigned char)*at) && islower((unsigned char)at[-1]);
        text_printf(&words, "%s%c", starts_word ? " " : "",
                    *at == '_' ? ' ' : tolower((unsigned char)*at));
    }
    struct view all = text_view(&words);
    return find_word(all, WORDS("abort", "assert", "assertion", "die", "fatal", "panic",
                                "unreachable")) ||
           (!memchr(all.data, ' ', all.size) &&
            find_word(all, WORDS("check", "ensure", "expect", "fail", "require", "verify")));
}

/* ---- By its source ---- */

/* Comments, literals and directives become blanks, so that only code is left. */
static void blank_all_but_code(char *at)
{
    while (*(at += strcspn(at, "/\"'#"))) {
        const char *end = at + 1;
        if (at[0] == '#' || (at[0] == '/' && at[1] == '/')) {
            end += strcspn(end, "\n");
        } else if (at[0] == '/' && at[1] == '*') {
            end = strstr(at + 2, "*/");
            end = end ? end + 2 : at + strlen(at);
        } else if (at[0] != '/') {
            while (*end && *end != '\n' && *end != at[0])
                end += end[0] == '\\' && end[1] ? 2 : 1;
            end += *end == at[0];
        }
        for (; at < end; at++)
            *at = *at == '\n' ? '\n' : ' ';
    }
}

/* The text before `end`, back to the last brace or semicolon outside parentheses. */
static struct view clause_before(const char *start, const char *end)
{
    const char *at = end;
    for (int depth = 0; at > start && (depth > 0 || !strchr(";{}", at[-1])); at--)
        depth += (at[-1] == ')') - (at[-1] == '(');
    return (struct view){at, (size_t)(end - at)};
}

static bool is_conditional(struct view clause)
{
    return find_word(clause,
                     WORDS("if", "else", "for", "while", "switch", "case", "default", "catch")) ||
           memchr(clause.data, '?', clause.size) || memmem(clause.data, clause.size, "||", 2);
}

/* Walks back from a call to the brace that opens its function. */
static bool is_always_reached(const char *source, const char *call)
{
    if (is_conditional(clause_before(source, call)))
        return false;
    size_t depth = 0;
    for (const char *at = call; at-- > source;) {
        depth += *at == '}';
        if (*at != '{' || depth--)
            continue;
        depth = 0;
        struct view head = clause_before(source, at);
        if (is_conditional(head))
            return false;
        if (memchr(head.data, '(', head.size))
            return !find_word((struct view){at, (size_t)(call - at)}, WORDS("return", "goto"));
    }
    return false;
}

/* `callee` is the helper that it calls, or NULL if it is the innermost. */
static bool only_aborts(const char *place, const char *callee)
{
    const char *colon = strrchr(place, ':');
    AUTO_FREE char *path = memory_copy(place, (size_t)(colon - place));
    CLEANUP(text_free) struct text source = {0};
    if (!file_size(path) || !file_read(path, LARGEST_SOURCE, &source, &(struct error){0}))
        return false;
    blank_all_but_code(source.data);
    const char *start = source.data;
    for (unsigned long number = strtoul(colon + 1, NULL, 10); number > 1; number--) {
        start += strcspn(start, "\n");
        start += *start == '\n';
    }
    const char *call =
        find_word((struct view){start, strcspn(start, "\n")},
                  callee ? WORDS(callee)
                         : WORDS("abort", "exit", "_Exit", "quick_exit", "raise", "terminate",
                                 "throw", "__builtin_trap", "assert(0", "assert(false"));
    return call && is_always_reached(source.data, call);
}

/* A crash may come many times a second, so each place's source is read once. */
static bool is_helper(const struct stack_frame *frame, const char *name, const char *callee)
{
    static struct strings helpers;
    static struct strings others;
    if (!strings_have(&helpers, frame->place) && !strings_have(&others, frame->place))
        strings_add(is_named_so(name) || (frame->has_source && strchr(frame->place, ':') &&
                                          only_aborts(frame->place, callee))
                        ? &helpers
                        : &others,
                    text_format("%s", frame->place));
    return strings_have(&helpers, frame->place);
}

const struct stack_frame *abort_helper_skip(const struct stack *stack)
{
    const struct stack_frame *frame = stack_top(stack);
    AUTO_FREE char *callee = NULL;
    for (const struct stack_frame *caller; (caller = stack_caller(stack, frame)); frame = caller) {
        char *name = bare_name(frame->function);
        bool is_skipped = is_helper(frame, name, callee);
        free(callee);
        callee = name;
        if (!is_skipped)
            break;
    }
    return frame;
}

/* ---- Allocation ---- */

static bool allocates(const char *function)
{
    AUTO_FREE char *name = bare_name(function);
    for (const char *const *ending = WORDS("alloc", "allocate", "dup"); *ending; ending++)
        if (strlen(name) >= strlen(*ending) &&
            strcasecmp(name + strlen(name) - strlen(*ending), *ending) == 0)
            return true;
    return false;
}

struct stack allocation_helper_skip(const struct stack *stack)
{
    const struct stack_frame *frame = stack_top(stack);
    for (const struct stack_frame *caller;
         (caller = stack_caller(stack, frame)) && allocates(frame->function);)
        frame = caller;
    size_t skipped = frame ? (size_t)(frame - stack->frames) : 0;
    return skipped ? (struct stack){stack->frames + skipped, stack->depth - skipped} : *stack;
}
