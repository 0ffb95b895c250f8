#include "eval/value_text.h"
#include "sql/results.h"

namespace mastic {
namespace {

using Grid = std::vector<Names>;

std::string Escaped(std::string_view text) {
  std::string out;
  for (const char c : text) {
    const size_t known = std::string_view("\n\r\t\f\b\v\a").find(c);
    out +=
        known == std::string_view::npos ? std::string(1, c) : std::string{'\\', "nrtfbva"[known]};
  }
  return out;
}

std::string Cut(std::string text, int64_t width) {
  if (width <= 0 || CountCharacters(text) <= width) return text;
  text.resize(BytesOfCharacters(text, width < 4 ? width : width - 3));
  return width < 4 ? text : text + "...";
}

std::string Padded(const std::string& text, size_t width, bool on_left) {
  const std::string blanks(width - DisplayWidth(text), ' ');
  return on_left ? blanks + text : text + blanks;
}

constexpr size_t kLeastWidth = 3;

std::string AsTable(const Grid& grid, bool aligns_right) {
  std::vector<size_t> widths(grid[0].size(), kLeastWidth);
  for (const Names& row : grid) {
    for (size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], DisplayWidth(row[i]));
  }
  Names dashes;
  for (const size_t width : widths) dashes.emplace_back(width, '-');
  const std::string rule = "+" + Join(dashes, "+") + "+\n";
  std::string text = rule;
  for (const Names& row : grid) {
    Names cells;
    for (size_t i = 0; i < row.size(); ++i)
      cells.push_back(Padded(row[i], widths[i], aligns_right));
    text += "|" + Join(cells, "|") + "|\n" + (&row == grid.data() ? rule : "");
  }
  return text + rule;
}

std::string AsRecords(const Grid& grid) {
  std::array<size_t, 2> widths = {kLeastWidth, kLeastWidth};
  for (const Names& row : grid) {
    size_t& width = widths.at(&row == grid.data() ? 0 : 1);
    for (const std::string& cell : row) width = std::max(width, DisplayWidth(cell));
  }
  std::string text = grid.size() == 1 ? "(0 rows)" : "";
  for (size_t row = 1; row < grid.size(); ++row) {
    text += fmt::format("{:-<{}}\n", fmt::format("-RECORD {}", row - 1), widths[0] + widths[1] + 5);
    for (size_t i = 0; i < grid[0].size(); ++i)
      text += fmt::format(" {} | {} \n", Padded(grid[0][i], widths[0], false),
                          Padded(grid[row][i], widths[1], false));
  }
  return text;
}

}  // namespace

std::string ShowText(SqlContext& context, const Relation& relation, int64_t rows, int64_t width,
                     bool vertical) {
  rows = std::clamp<int64_t>(rows, 0, std::numeric_limits<int32_t>::max());
  const SettingsPtr settings = context.settings();
  Grid grid(1);
  for (const Attribute& column : relation.columns) grid[0].push_back(Escaped(column.name));
  for (const Column& records : Collect(context, Limited(relation, 0, rows + 1))) {
    for (int64_t row = 0; row < records.length; ++row) {
      Names& cells = grid.emplace_back();
      for (const Column& column : records.children)
        cells.push_back(
            Cut(Escaped(ValueText(column, row, TextStyle::kSparkShow, *settings)), width));
    }
  }
  const bool has_more = std::ssize(grid) > rows + 1;
  if (has_more) grid.pop_back();
  const std::string text = vertical ? AsRecords(grid) : AsTable(grid, width > 0);
  return has_more ? fmt::format("{}only showing top {} {}", text, rows, rows == 1 ? "row" : "rows")
                  : text;
}

}  // namespace mastic
