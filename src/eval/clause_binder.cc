// DISTINCT, FILTER, ORDER BY and OVER, as they go with aggregate and window functions.

#include "eval/binder.h"
#include "eval/coercion.h"
#include "eval/sort_keys.h"
#include "eval/value_text.h"

namespace mastic {

Binder::Clauses Binder::BindClauses(const Expr& call) {
  // A definition's aggregates have the clauses of the user's call, and their own as well.
  Clauses clauses = context_.is_internal ? context_.clauses : Clauses();
  clauses.distinct |= call.distinct;
  clauses.ignore_nulls |= call.ignore_nulls;
  if (call.filter) clauses.filter = AndTerm(clauses.filter, BindCondition(call.filter));
  for (const ExprPtr& key : call.order) clauses.order.push_back(BindSortKey(key));
  if (call.window) clauses.window = BindWindow(*call.window);
  return clauses;
}

Binder::Clauses::Window Binder::BindWindow(WindowSpec window) {
  for (int depth = 0; !window.base.empty(); ++depth) {
    const WindowSpec* base = scope_.FindWindow(window.base);
    if (base == nullptr || depth > kMaxNesting)
      throw BadQuery("The window {} is not defined", window.base);
    window = {base->base, window.partition.empty() ? base->partition : window.partition,
              window.order.empty() ? base->order : window.order,
              window.frame ? window.frame : base->frame};
  }
  Clauses::Window bound;
  for (const ExprPtr& key : window.partition) bound.partition.push_back(Comparable(Bind(key)));
  for (const ExprPtr& key : window.order) bound.order.push_back(BindSortKey(key));
  if (const auto& frame = window.frame) {
    const std::string start = BindBound(frame->start, *frame, bound.order);
    const std::string end = BindBound(frame->end, *frame, bound.order);
    const auto side = [](const std::string& sql) {
      return sql.ends_with("PRECEDING") ? -1 : sql.ends_with("FOLLOWING") ? 1 : 0;
    };
    if (side(start) > side(end) || start == "UNBOUNDED FOLLOWING" || end == "UNBOUNDED PRECEDING")
      throw BadQuery("The window's frame starts after its end");
    bound.frame = fmt::format("{} BETWEEN {} AND {}", frame->unit, start, end);
  }
  return bound;
}

std::string Binder::BindBound(const FrameBound& bound, const WindowFrame& frame,
                              std::vector<SortKey>& order) {
  if (bound.side == FrameBound::kCurrentRow) return "CURRENT ROW";
  const char* side = bound.side < FrameBound::kCurrentRow ? "PRECEDING" : "FOLLOWING";
  if (!bound.offset) return fmt::format("UNBOUNDED {}", side);
  TermPtr offset = Bind(bound.offset);
  Field type = Scalar(Kind::kLong);
  if (frame.unit == "RANGE") {
    if (order.size() != 1)
      throw BadQuery("A RANGE with an offset needs exactly one key in ORDER BY");
    // The key and the offset become numbers of one unit, wide enough for their sum.
    TermPtr& key = order[0].value;
    const Kind kind = key->type.kind;
    if (offset->type.kind == Kind::kMonthInterval)
      throw Unsupported("A RANGE of months or years is not supported").Hint("Give it in days.");
    if (offset->type.kind == Kind::kDayInterval && IsDateOrTimestamp(kind)) {
      key = Cast(key, Scalar(Kind::kTimestampNtz));
      type = offset->type;
    } else if (!IsNumber(offset->type.kind) || (!IsNumber(kind) && kind != Kind::kDate)) {
      throw BadQuery("[DATATYPE_MISMATCH] A RANGE of {} does not fit a key of {}",
                     TypeName(offset->type, dialect()), TypeName(key->type, dialect()));
    } else if (kind != Kind::kDate) {
      if (!IsInteger(kind))
        type = IsFloating(kind) ? Scalar(Kind::kDouble)
                                : DecimalType(kMaxDecimalDigits, key->type.scale);
      key = Cast(key, type);
    }
  } else if (!IsInteger(offset->type.kind)) {
    throw BadQuery("The offset of a frame of {} must be an integer", frame.unit);
  }
  offset = Cast(offset, type);
  if (offset->op != Term::kConstant || offset->value->IsNull(0))
    throw BadQuery("The offset of a frame must be a constant");
  Column stored = *offset->value;
  stored.scale = 0;
  if (stored.kind == Kind::kDayInterval) stored.kind = Kind::kLong;
  const std::string text = ValueText(stored, 0, TextStyle::kSparkShow, *settings_);
  if (!text.starts_with('-')) return fmt::format("{} {}", text, side);
  return fmt::format("{} {}", text.substr(1),
                     bound.side < FrameBound::kCurrentRow ? "FOLLOWING" : "PRECEDING");
}

}  // namespace mastic
