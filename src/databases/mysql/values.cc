#include "databases/mysql/values.h"

#include <mariadb/mysql.h>

#include <cmath>

#include "base/text.h"
#include "base/utf8.h"
#include "frame/json_printer.h"
#include "frame/scalar_cast.h"
#include "frame/value_parser.h"

namespace mastic {
namespace {

Field DecimalFor(const MyConnection::ResultColumn& result) {
  const bool is_signed = (result.flags & UNSIGNED_FLAG) == 0;
  const int digits =
      static_cast<int>(result.length) - (result.decimals > 0 ? 1 : 0) - (is_signed ? 1 : 0);
  if (digits > kMaxDecimalDigits) return MakeField(result.name, Kind::kString);
  return {{result.name, Kind::kDecimal, std::max({1, digits, result.decimals}), result.decimals}};
}

/// Prints one column's values as literals.
class LiteralPrinter {
 public:
  LiteralPrinter(const Column& column, const MyTarget& target)
      : column_(column),
        text_(column),
        into_integer_(target.type.ends_with("int")),
        into_json_(target.type == "json"),
        into_text_(target.type.ends_with("text") || target.type.ends_with("char")) {
    if (column.kind != Kind::kChoice) return;
    for (const Column& alternative : column.children)
      alternatives_.emplace_back(alternative, target);
  }

  std::string Text(int64_t row) const { return text_.Text(row); }

  /// False if the server would change the value without a word, or has no literal for it.
  bool Append(int64_t row, Buffer& scratch, Buffer& out) const {
    if (column_.IsNull(row)) return out.Append("NULL"), true;
    const Kind kind = column_.kind;
    if (kind == Kind::kChoice)
      return alternatives_[&column_.Chosen(row) - column_.children.data()].Append(row, scratch,
                                                                                  out);
    if (kind == Kind::kBinary) return out.Append("x'" + ToHex(column_.Bytes(row)) + "'"), true;
    if (kind == Kind::kString) {
      AppendMyLiteral(column_.Bytes(row), out);
      return !into_integer_ || IsWhole(column_.Bytes(row));
    }
    if (into_json_ || into_text_ || (!IsNumber(kind) && kind != Kind::kBoolean)) {
      scratch.Clear();
      into_json_ ? text_.AppendJson(row, scratch) : text_.AppendText(row, scratch);
      AppendMyLiteral(scratch.view(), out);
      return true;
    }
    const size_t start = out.size();
    text_.AppendText(row, out);
    if (IsFloating(kind) && !std::isfinite(column_.Floating(row))) return false;
    return !into_integer_ || IsInteger(kind) || IsWhole(out.view().substr(start));
  }

 private:
  /// Text that is no number at all is left for the server to refuse.
  static bool IsWhole(std::string_view text) {
    if (text.find_first_of("eE") == std::string_view::npos) {
      const size_t point = text.find('.');
      return point == std::string_view::npos ||
             text.find_first_of("123456789", point) == std::string_view::npos;
    }
    const double value = ParseDouble(text).value_or(0);
    return value == std::trunc(value);
  }

  const Column& column_;
  JsonPrinter text_;
  bool into_integer_;
  bool into_json_;
  bool into_text_;
  std::vector<LiteralPrinter> alternatives_;
};

}  // namespace

MyColumn ColumnFor(const MyConnection::ResultColumn& result, const DatabaseAddress& address) {
  const std::string name = MyName(result.name);
  const bool is_unsigned = (result.flags & UNSIGNED_FLAG) != 0;
  const auto as = [&](Kind kind, bool can_be_key, const std::string& expression) {
    return MyColumn{MakeField(result.name, kind), expression, can_be_key};
  };
  switch (result.type) {
    case MYSQL_TYPE_TINY:
      if (result.length == 1 && address.Get("tinyint1isbit", "true") == "true")
        return as(Kind::kBoolean, false, name);
      [[fallthrough]];
    case MYSQL_TYPE_SHORT:
    case MYSQL_TYPE_INT24: return as(Kind::kInt, true, name);
    case MYSQL_TYPE_LONG: return as(is_unsigned ? Kind::kLong : Kind::kInt, true, name);
    case MYSQL_TYPE_LONGLONG:
      if (is_unsigned) return {{{result.name, Kind::kDecimal, 20, 0}}, name, true};
      return as(Kind::kLong, true, name);
    case MYSQL_TYPE_BIT:
      if (result.length == 64) return {{{result.name, Kind::kDecimal, 20, 0}}, name + " + 0"};
      return as(result.length == 1 ? Kind::kBoolean : Kind::kLong, false, name + " + 0");
    // The server prints a FLOAT with only six digits.
    case MYSQL_TYPE_FLOAT: return as(Kind::kFloat, false, "CAST(" + name + " AS DOUBLE)");
    case MYSQL_TYPE_DOUBLE: return as(Kind::kDouble, false, name);
    case MYSQL_TYPE_DECIMAL:
    case MYSQL_TYPE_NEWDECIMAL: {
      const Field field = DecimalFor(result);
      return {field, name, field.kind == Kind::kDecimal};
    }
    case MYSQL_TYPE_YEAR:
      if (address.Get("yearisdatetype", "true") != "true") return as(Kind::kInt, true, name);
      return as(Kind::kDate, false, "CONCAT(" + name + ", IF(" + name + ", '-01-01', '-00-00'))");
    case MYSQL_TYPE_DATE: return as(Kind::kDate, true, name);
    case MYSQL_TYPE_DATETIME:
    case MYSQL_TYPE_TIMESTAMP: return as(Kind::kTimestamp, true, name);
    case MYSQL_TYPE_TIME:
    case MYSQL_TYPE_JSON:
    case MYSQL_TYPE_NULL: return as(Kind::kString, false, name);
    default:
      return as(result.is_binary ? Kind::kBinary : Kind::kString,
                !result.is_binary && (result.flags & (ENUM_FLAG | SET_FLAG | BLOB_FLAG)) == 0,
                name);
  }
}

void AddMyCell(std::string_view cell, bool zero_date_is_null, Column& column, RowBatches& rows) {
  if (IsBytes(column.kind)) {
    if (column.kind == Kind::kBinary || IsAscii(cell) || IsUtf8(cell))
      return column.PushBytes(cell);
    return rows.Refuse(column.name, "text that is not UTF-8", column);
  }
  if (column.kind == Kind::kBoolean) {
    if (cell != "0" && cell != "1")
      rows.tally().Add(column.name +
                           ": numbers other than 1 were read as true; "
                           "tinyInt1isBit=false in the URL keeps them",
                       1, std::string(cell));
    return column.Push(static_cast<uint8_t>(cell != "0"));
  }
  if (PushFromText(cell, column) == CastOutcome::kConverted) return;
  if (zero_date_is_null && cell.starts_with("0000-00-00")) return column.PushNulls(1);
  rows.Refuse(column.name, cell, column);
}

void AppendMyRows(const std::vector<MyTarget>& targets, const Batch& batch, Buffer& out) {
  const Column nulls = MakeColumn({}, batch.rows());
  std::vector<LiteralPrinter> printers;
  printers.reserve(targets.size());
  for (const MyTarget& target : targets) {
    const Column* column = FindChild(batch.records, target.source);
    printers.emplace_back(column == nullptr ? nulls : *column, target);
  }
  Buffer scratch;
  for (int64_t row = 0; row < batch.rows(); ++row) {
    for (size_t i = 0; i < printers.size(); ++i) {
      out.Push(i == 0 ? '(' : ',');
      if (printers[i].Append(row, scratch, out)) continue;
      throw BadInput("The column {} is {}, and cannot hold {}", targets[i].name, targets[i].type,
                     Excerpt(printers[i].Text(row)))
          .At(batch.Locate(row))
          .Hint("Correct the value, or convert it with ApplyMapping.");
    }
    out.Append("),\n");
  }
}

}  // namespace mastic
