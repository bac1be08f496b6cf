/* Opens a font with FreeType, which ships no harness, and draws its first glyphs in several ways.
 */
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <freetype/freetype.h>
#include <freetype/ftmm.h>

enum { MAX_GLYPHS = 16, MAX_AXES = 8, PIXELS = 16, MAX_SIDE = 256 };

static FT_Library library;

static void choose_size(FT_Face face)
{
    if (FT_Set_Pixel_Sizes(face, 0, PIXELS) != 0 && FT_HAS_FIXED_SIZES(face))
        FT_Select_Size(face, 0);
}

static void choose_variation(FT_Face face)
{
    FT_MM_Var *variations;
    if (FT_Get_MM_Var(face, &variations) != 0)
        return;
    FT_Fixed position[MAX_AXES];
    FT_UInt axes = variations->num_axis < MAX_AXES ? variations->num_axis : MAX_AXES;
    for (FT_UInt i = 0; i < axes; i++)
        position[i] = variations->axis[i].def / 2 + variations->axis[i].maximum / 2;
    FT_Set_Var_Design_Coordinates(face, axes, position);
    FT_Done_MM_Var(library, variations);
}

static void draw(FT_Face face, FT_UInt glyph, FT_Int32 flags)
{
    if (FT_Load_Glyph(face, glyph, flags) == 0 && face->glyph->bitmap.width <= MAX_SIDE &&
        face->glyph->bitmap.rows <= MAX_SIDE)
        FT_Render_Glyph(face->glyph, FT_LOAD_TARGET_MODE(flags));
}

static void look_up_characters(FT_Face face)
{
    FT_UInt glyph;
    FT_ULong character = FT_Get_First_Char(face, &glyph);
    for (int i = 0; i < MAX_GLYPHS && glyph != 0; i++) {
        char name[64];
        FT_Vector kerning;
        FT_Get_Glyph_Name(face, glyph, name, sizeof name);
        FT_Get_Kerning(face, FT_Get_Char_Index(face, 'a'), glyph, FT_KERNING_DEFAULT, &kerning);
        character = FT_Get_Next_Char(face, character, &glyph);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!library && FT_Init_FreeType(&library) != 0)
        abort();
    FT_Face face;
    if (FT_New_Memory_Face(library, data, (FT_Long)size, 0, &face) != 0)
        return 0;
    choose_size(face);
    choose_variation(face);
    FT_Get_Postscript_Name(face);
    look_up_characters(face);
    for (FT_UInt glyph = 0; glyph < MAX_GLYPHS && glyph < face->num_glyphs; glyph++) {
        draw(face, glyph, FT_LOAD_COLOR);
        draw(face, glyph, FT_LOAD_TARGET_MONO);
        draw(face, glyph, FT_LOAD_FORCE_AUTOHINT);
    }
    FT_Done_Face(face);
    return 0;
}
