#include "change/diff.h"

#include <limits.h>

struct parser {
    struct diff *diff;
    struct changed_file *file; /* NULL for one that was deleted */
    bool has_header, has_diff, is_removing;
    bool has_prefix; /* the old path starts as git's do */
    uint64_t old_left, new_left, number;
    size_t line;
};

bool diff_is_source(const char *path)
{
    static const char *const endings[] = {".c",   ".h",   ".cc",  ".cpp", ".cxx", ".c++", ".hh",
                                          ".hpp", ".hxx", ".inc", ".inl", ".ipp", ".java"};
    const char *ending = strrchr(path, '.');
    for (size_t i = 0; ending && i < LENGTH(endings); i++)
        if (strcasecmp(ending, endings[i]) == 0)
            return true;
    return false;
}

/* ---- Headers ---- */

/* git quotes an odd path as C does. */
static void unquote(struct view rest, struct text *path)
{
    static const char letters[] = "abtnvfr";
    for (size_t at = 1; at < rest.size && rest.data[at] != '"'; at++) {
        char byte = rest.data[at];
        if (byte == '\\' && at + 3 < rest.size && digit_value(rest.data[at + 1]) < 4) {
            byte = (char)(digit_value(rest.data[at + 1]) << 6 |
                          digit_value(rest.data[at + 2]) << 3 | digit_value(rest.data[at + 3]));
            at += 3;
        } else if (byte == '\\' && at + 1 < rest.size) {
            byte = rest.data[++at];
            const char *letter = byte ? strchr(letters, byte) : NULL;
            byte = (char)(letter ? '\a' + (letter - letters) : byte);
        }
        text_append(path, &byte, 1);
    }
}

/* A date may follow it, after a tab. */
static char *path_in(struct view line)
{
    struct view rest = view_trim(view_skip(line, strlen("+++ ")));
    const char *tab = memchr(rest.data, '\t', rest.size);
    struct text path = {0};
    text_puts(&path, "");
    if (view_starts_with(rest, "\""))
        unquote(rest, &path);
    else
        text_append(&path, rest.data, tab ? (size_t)(tab - rest.data) : rest.size);
    return path.data;
}

static bool starts_as_git(const char *path)
{
    return *path && strchr("abciwo", *path) && path[1] == '/';
}

static void take_new_path(struct parser *self, struct view line)
{
    AUTO_FREE char *path = path_in(line);
    const char *name = path + (self->has_prefix && starts_as_git(path) ? 2 : 0);
    self->has_header = true;
    self->file = NULL;
    if (strcmp(path, "/dev/null") == 0)
        return;
    APPEND(self->diff->files, self->diff->count, (struct changed_file){text_format("%s", name)});
    self->file = &self->diff->files[self->diff->count - 1];
}

/* Such as +12,3, in which the count is optional. */
static bool take_range(struct view *rest, const char *sign, uint64_t *first, uint64_t *count)
{
    struct view word = view_take_word(rest);
    if (!view_starts_with(word, sign))
        return false;
    const char *comma = memchr(word.data, ',', word.size);
    size_t size = comma ? (size_t)(comma - word.data) : word.size;
    *count = 1;
    return view_to_number((struct view){word.data + 1, size - 1}, 10, first) &&
           (!comma || view_to_number(view_skip(word, size + 1), 10, count)) &&
           *first < INT_MAX / 2 && *count < INT_MAX / 2;
}

static bool take_hunk_header(struct parser *self, struct view line, struct error *error)
{
    struct view rest = view_skip(line, strlen("@@ "));
    if (!self->has_header)
        return error_set(error, "a hunk comes before any file's name, on a line +++ FILE");
    if (!take_range(&rest, "-", &self->number, &self->old_left) ||
        !take_range(&rest, "+", &self->number, &self->new_left))
        return error_set(error, "a hunk should start as in @@ -12,3 +12,4 @@");
    self->number += !self->new_left || !self->number;
    self->has_diff = true;
    const struct changed_file *file = self->file;
    return !file || !file->line_count || file->lines[file->line_count - 1].number < self->number ||
           error_set(error, "the hunks of %s are out of order", file->path);
}

static bool take_header(struct parser *self, struct view line, struct error *error)
{
    if (view_starts_with(line, "@@@"))
        return error_set(error, "it is the combined diff of a merge; compare two revisions");
    if (view_starts_with(line, "diff --git ") || view_starts_with(line, "Binary files ") ||
        view_starts_with(line, "Only in "))
        self->has_diff = true;
    if (view_starts_with(line, "--- ")) {
        AUTO_FREE char *path = path_in(line);
        self->has_prefix = starts_as_git(path) || strcmp(path, "/dev/null") == 0;
    }
    if (view_starts_with(line, "+++ "))
        take_new_path(self, line);
    return !view_starts_with(line, "@@ ") || take_hunk_header(self, line, error);
}

/* ---- Hunks ---- */

static void end_removal(struct parser *self)
{
    if (self->is_removing && self->file)
        APPEND(self->file->removals, self->file->removal_count, (unsigned)self->number);
    self->is_removing = false;
}

/* An editor may have stripped the blank of an empty line of context. */
static bool take_hunk_line(struct parser *self, struct view line, struct error *error)
{
    int sign = line.size ? *line.data : ' ';
    if (sign == '\\')
        return true;
    if (!sign || !strchr("+- ", sign) || (sign != '+' && !self->old_left) ||
        (sign != '-' && !self->new_left))
        return error_set(error, "the hunk does not have the lines that its @@ counts");
    if (sign == '+' && self->file)
        APPEND(
            self->file->lines, self->file->line_count,
            (struct added_line){(unsigned)self->number, memory_copy(line.data + 1, line.size - 1)});
    if (sign == ' ')
        end_removal(self);
    self->is_removing = sign == '-';
    self->old_left -= sign != '+';
    self->new_left -= sign != '-';
    self->number += sign != '-';
    if (!self->old_left && !self->new_left)
        end_removal(self);
    return true;
}

/* Without its end, and without the colours of git diff --color. */
static void take_line(struct view *rest, char end, struct text *line)
{
    const char *stop = memchr(rest->data, end, rest->size);
    size_t size = stop ? (size_t)(stop - rest->data) : rest->size;
    line->size = 0;
    for (size_t at = 0; at < size; at++) {
        size_t code = at + 2;
        while (rest->data[at] == '\033' && code < size && strchr("0123456789;", rest->data[code]))
            code++;
        if (rest->data[at] == '\033' && code < size && rest->data[code] == 'm')
            at = code;
        else
            text_append(line, rest->data + at, 1);
    }
    while (line->size && line->data[line->size - 1] == '\r')
        line->size--;
    *rest = view_skip(*rest, size + 1);
}

bool diff_parse(struct diff *diff, struct view text, struct error *error)
{
    struct parser self = {diff};
    CLEANUP(text_free) struct text line = {0};
    *diff = (struct diff){0};
    char end = text.size && memchr(text.data, '\n', text.size) ? '\n' : '\r';
    for (struct view rest = text; rest.size;) {
        take_line(&rest, end, &line);
        self.line++;
        if (!(self.old_left || self.new_left ? take_hunk_line
                                             : take_header)(&self, text_view(&line), error))
            return error_set(error, "line %zu: %s", self.line, error->message);
    }
    /* Only blank lines of context, which get trimmed, can be missing from both sides alike. */
    if (self.old_left != self.new_left)
        return error_set(error, "it ends in the middle of a hunk");
    end_removal(&self);
    return self.has_diff || !view_skip_blanks(text).size ||
           error_set(error, "it is not a unified diff, as from git diff or diff -u");
}

void diff_free(struct diff *diff)
{
    for (struct changed_file *file = diff->files; file != diff->files + diff->count; file++) {
        for (size_t i = 0; i < file->line_count; i++)
            free(file->lines[i].text);
        free(file->path);
        free(file->lines);
        free(file->removals);
    }
    free(diff->files);
    *diff = (struct diff){0};
}

static int by_number(const void *a, const void *b)
{
    return COMPARE(((const struct added_line *)a)->number, ((const struct added_line *)b)->number);
}

const struct added_line *diff_find_line(const struct changed_file *file, unsigned number)
{
    return file->line_count ? bsearch(&(struct added_line){number}, file->lines, file->line_count,
                                      sizeof *file->lines, by_number)
                            : NULL;
}
