#include "app/lvq/formats/digit_glyphs.h"

#include <ft2build.h>
#include FT_FREETYPE_H
#include FT_TRUETYPE_TABLES_H
#include FT_TRUETYPE_TAGS_H

#include <QResource>
#include <algorithm>
#include <cmath>
#include <memory>
#include <set>

#include "gpu/runtime/error.h"

namespace ks::app {
namespace {

void check(FT_Error error) {
  if (error != 0) throw Error("the embedded font cannot be drawn");
}

/// An OpenType GSUB table, as far as it swaps one glyph for another. FreeType does not read it, and the
/// alternatives' names and code points differ between releases of the font.
class Substitutions {
 public:
  explicit Substitutions(FT_Face face) {
    FT_ULong size = 0;
    if (FT_Load_Sfnt_Table(face, TTAG_GSUB, 0, nullptr, &size) != 0) return;
    table_.resize(size);
    check(FT_Load_Sfnt_Table(face, TTAG_GSUB, 0, table_.data(), &size));
  }

  /// `glyph`, and what the open digits (ss01) and the character variants (cv01 to cv99) make of it.
  std::set<int> formsOf(int glyph) const {
    std::set<int> forms{glyph};
    const int features = word(6);
    const int lookups = word(8);
    for (int index = 0; index < word(features); ++index) {
      const int record = features + 2 + 6 * index;
      const bool openDigits = word(record) == pair("ss") && word(record + 2) == pair("01");
      if (!openDigits && word(record) != pair("cv")) continue;
      const int feature = features + word(record + 4);
      for (int use = 0; use < word(feature + 2); ++use)
        forms.insert(lookUp(lookups + word(lookups + 2 + 2 * word(feature + 4 + 2 * use)), glyph));
    }
    return forms;
  }

 private:
  static int pair(const char* letters) { return 256 * letters[0] + letters[1]; }

  int word(int at) const { return at + 1 < std::ssize(table_) ? 256 * table_[at] + table_[at + 1] : 0; }

  int lookUp(int lookup, int glyph) const {
    constexpr int kSingle = 1;
    for (int index = 0; word(lookup) == kSingle && index < word(lookup + 4); ++index) {
      const int swap = lookup + word(lookup + 6 + 2 * index);
      const int place = placeIn(swap + word(swap + 2), glyph);
      if (place >= 0) return word(swap) == 1 ? (glyph + word(swap + 4)) % 65'536 : word(swap + 6 + 2 * place);
    }
    return glyph;
  }

  /// A coverage is a list of glyphs or of ranges. −1 if the glyph is not in it.
  int placeIn(int coverage, int glyph) const {
    for (int index = 0; index < word(coverage + 2); ++index) {
      const int range = coverage + 4 + 6 * index;
      if (word(coverage) == 1 && word(coverage + 4 + 2 * index) == glyph) return index;
      if (word(coverage) == 2 && word(range) <= glyph && glyph <= word(range + 2))
        return word(range + 4) + glyph - word(range);
    }
    return -1;
  }

  std::vector<FT_Byte> table_;
};

lvq::Glyph draw(FT_Face face, FT_UInt index, int digit) {
  // Distances are taken from the bitmap, since those from an outline go wrong where its contours overlap.
  check(FT_Load_Glyph(face, index, FT_LOAD_NO_HINTING | FT_LOAD_RENDER));
  const FT_Bitmap& bitmap = face->glyph->bitmap;
  const auto height = static_cast<float>(bitmap.rows);
  check(FT_Render_Glyph(face->glyph, FT_RENDER_MODE_SDF));
  lvq::Glyph glyph{digit, static_cast<int>(bitmap.rows), static_cast<int>(bitmap.width), height};
  const float spread = (glyph.rows - height) / 2;
  glyph.depths.resize(std::size_t{bitmap.rows} * bitmap.width);
  for (int cell = 0; cell < std::ssize(glyph.depths); ++cell) {
    const int level = bitmap.buffer[cell / glyph.columns * bitmap.pitch + cell % glyph.columns];
    glyph.depths[cell] = (level - 128) / 128.0F * spread;
  }
  return glyph;
}

lvq::Glyph crossed(lvq::Glyph glyph) {
  for (int cell = 0; cell < std::ssize(glyph.depths); ++cell) {
    const int row = cell / glyph.columns;
    const float across = std::abs(cell % glyph.columns - 0.54F * glyph.columns) - 0.22F * glyph.height;
    const float distance = std::hypot(std::max(across, 0.0F), row - 0.52F * glyph.rows);
    glyph.depths[cell] = std::max(glyph.depths[cell], 0.05F * glyph.height - distance);
  }
  return glyph;
}

}  // namespace

std::vector<lvq::Glyph> digitGlyphs() {
  const QByteArray font = QResource(":/fonts/Inter-Regular").uncompressedData();
  FT_Library library = nullptr;
  check(FT_Init_FreeType(&library));
  const std::unique_ptr<FT_LibraryRec_, decltype(&FT_Done_FreeType)> owner(library, FT_Done_FreeType);
  FT_Face face = nullptr;  // the library owns it
  check(FT_New_Memory_Face(library, reinterpret_cast<const FT_Byte*>(font.data()), font.size(), 0, &face));
  check(FT_Set_Pixel_Sizes(face, 0, 72));

  const Substitutions substitutions(face);
  std::vector<lvq::Glyph> glyphs{draw(face, FT_Get_Char_Index(face, 'I'), 1)};
  for (int digit = 0; digit < 10; ++digit) {
    for (const int form : substitutions.formsOf(static_cast<int>(FT_Get_Char_Index(face, '0' + digit)))) {
      glyphs.push_back(draw(face, form, digit));
      if (digit == 7) glyphs.push_back(crossed(glyphs.back()));
    }
  }
  return glyphs;
}

}  // namespace ks::app
