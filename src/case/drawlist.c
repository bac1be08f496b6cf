#include "case/drawlist.h"

#include "case/casefile.h"

/* Adds a line to the list, and frees the text. */
static void add(bd_case *c, uintptr_t caller, bool is_whole_value, struct text *text)
{
    size_t index = c->record.state->draws_listed++;
    if (index < RECORD_MAX_DRAWS) {
        struct listed_draw *draw = &c->record.draws[index];
        int room = (int)(sizeof draw->text - sizeof "...");
        uint32_t end = c->record.state->choice_count;
        *draw = (struct listed_draw){caller, is_whole_value ? c->value_first : end - 1, end,
                                     is_whole_value};
        snprintf(draw->text, sizeof draw->text, "%.*s%s", room, text->data,
                 text->size > (size_t)room ? "..." : "");
    }
    text_free(text);
}

void drawlist_add_choice(bd_case *c, uintptr_t caller)
{
    struct choices choices = record_choices(&c->record);
    struct text text = {0};
    casefile_format_choice(&choices, choices.count - 1, &text);
    add(c, caller, false, &text);
}

void drawlist_add_text(bd_case *c, uintptr_t caller, const char *generator, bd_slice text)
{
    struct text line = {0};
    text_printf(&line, "%s ", generator);
    text_quote(&line, text.data, text.size);
    add(c, caller, true, &line);
}

void drawlist_add_value(bd_case *c, uintptr_t caller, const char *value)
{
    struct text line = {0};
    text_show_line(&line, value);
    add(c, caller, true, &line);
}
