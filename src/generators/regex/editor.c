#include "generators/regex/editor.h"

struct editor *editor_begin(struct view text, size_t offers_to_skip)
{
    static struct editor editor;
    editor.text = text;
    editor.piece.size = editor.result.size = 0;
    editor.offers_to_skip = offers_to_skip;
    return &editor;
}

void editor_replace(struct editor *editor, struct stretch stretch)
{
    struct view rest = view_skip(editor->text, stretch.to);
    editor->result.size = 0;
    text_append(&editor->result, editor->text.data, stretch.from);
    text_append(&editor->result, editor->piece.data, editor->piece.size);
    text_append(&editor->result, rest.data, rest.size);
    editor->piece.size = 0;
}

bool editor_offer(struct editor *editor, struct stretch stretch)
{
    bool is_taken = language_compare(text_view(&editor->piece), editor_view(editor, stretch)) < 0 &&
                    editor->offers_to_skip-- == 0;
    if (is_taken)
        editor_replace(editor, stretch);
    editor->piece.size = 0;
    return is_taken;
}
