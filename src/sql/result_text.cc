#include "sql/result_text.h"

#include "engine/pass.h"
#include "eval/evaluator.h"
#include "eval/value_text.h"
#include "frame/json_printer.h"
#include "sql/results.h"

namespace mastic {
namespace {

void AppendQuoted(std::string_view text, Buffer& out) {
  out.Push('"');
  for (size_t quote = 0; (quote = text.find('"')) != std::string_view::npos;
       text.remove_prefix(quote + 1)) {
    out.Append(text.substr(0, quote + 1));
    out.Push('"');
  }
  out.Append(text);
  out.Push('"');
}

class ResultWriter : public Consumer {
 public:
  ResultWriter(ResultStyle style, Field schema, SettingsPtr settings,
               const std::function<void(std::string_view)>& write)
      : style_(style), schema_(std::move(schema)), settings_(std::move(settings)), write_(write) {
    if (style != ResultStyle::kCsv) return;
    for (const Field& column : schema_.children) {
      AppendQuoted(column.name, header_);
      header_.Push(&column == &schema_.children.back() ? '\n' : ',');
    }
  }

  bool needs_order() const override { return true; }
  std::unique_ptr<Lane> NewLane() override { return std::make_unique<TextLane>(*this); }

  void Write(std::string_view text) {
    write_(header_.view());
    header_.Clear();
    write_(text);
  }

 private:
  class TextLane : public Lane {
   public:
    explicit TextLane(ResultWriter& writer) : writer_(writer) {}

    void Add(Batch batch, TaskLog& /*log*/) override {
      Relabel(batch.records, writer_.schema_);
      writer_.style_ == ResultStyle::kCsv ? writer_.AppendCsv(batch.records, text_)
                                          : writer_.AppendJson(batch.records, text_);
    }
    size_t bytes() const override { return text_.size(); }
    Delivery Take() override {
      return [&writer = writer_, text = std::exchange(text_, {})] { writer.Write(text.view()); };
    }

   private:
    ResultWriter& writer_;
    Buffer text_;
  };

  void AppendCsv(const Column& records, Buffer& text) const {
    std::string value;
    for (int64_t row = 0; row < records.length; ++row) {
      for (const Column& column : records.children) {
        if (!column.IsNull(row)) {
          value.clear();
          AppendValueText(column, row, TextStyle::kAthenaResult, *settings_, value);
          AppendQuoted(value, text);
        }
        text.Push(&column == &records.children.back() ? '\n' : ',');
      }
    }
  }

  void AppendJson(const Column& records, Buffer& text) const {
    const JsonRules rules{false, [&](const Column& column, int64_t row) {
                            return ValueText(column, row, TextStyle::kAthenaResult, *settings_);
                          }};
    const JsonPrinter printer(records, JsonPrinter::Style::kCompact, &rules);
    for (int64_t row = 0; row < records.length; ++row) {
      printer.AppendJson(row, text);
      text.Push('\n');
    }
  }

  ResultStyle style_;
  Field schema_;
  SettingsPtr settings_;
  const std::function<void(std::string_view)>& write_;
  Buffer header_;
};

}  // namespace

int64_t WriteResult(SqlContext& context, const Relation& relation, ResultStyle style,
                    const std::function<void(std::string_view)>& write) {
  ResultWriter writer(style, relation.Schema(), context.settings(), write);
  const FramePtr rows = OrderedRows(context, relation);
  const int64_t count = RunPass(*rows, *rows->source().Plan({}), {.consumer = &writer}).rows;
  writer.Write("");
  return count;
}

std::vector<Names> ResultCells(SqlContext& context, const Relation& relation,
                               const std::string& null_text) {
  std::vector<Names> rows;
  const SettingsPtr settings = context.settings();
  for (const Column& records : Collect(context, relation)) {
    for (int64_t row = 0; row < records.length; ++row) {
      Names& cells = rows.emplace_back();
      for (const Column& column : records.children)
        cells.push_back(column.IsNull(row)
                            ? null_text
                            : ValueText(column, row, TextStyle::kAthenaResult, *settings));
    }
  }
  return rows;
}

}  // namespace mastic
