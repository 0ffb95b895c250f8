#pragma once

#include <optional>
#include <tuple>

#include "eval/function.h"
#include "frame/time/date_pattern.h"

// Makes a row of the function table from a C++ function of one row's values. Its signature gives
// the types; a null argument gives null without calling it.

namespace mastic {

using Text = std::string_view;
struct Bytes {
  std::string_view bytes;
};
struct Date {
  int64_t days;
};
/// A timestamp as the wall clock shows it.
struct Local {
  int64_t micros;
};
struct Instant {
  int64_t micros;
};
struct Duration {
  int64_t micros;
};
/// A last parameter that is no argument: an empty string that a result may point into.
using Scratch = std::string&;

/// How a C++ type is read from a column, or appended to one. `kType` is its name in SQL.
template <typename T>
struct Carrier;

template <typename T, typename Stored, Kind kOfKind>
struct FixedCarrier {
  using Storage = Stored;
  static Field Type() {
    return kOfKind == Kind::kDayInterval ? IntervalType(kDays, kSeconds) : Scalar(kOfKind);
  }
  static Stored Store(T value) {
    if constexpr (std::is_arithmetic_v<T>) {
      return value;
    } else {
      const auto [number] = value;
      if (number != static_cast<Stored>(number)) throw BadInput("The date is out of range");
      return static_cast<Stored>(number);
    }
  }
  static void Push(T value, Column& to) { to.Push(Store(value)); }

  FixedCarrier(const Vector* values, const SqlSettings& /*settings*/)
      : values_((*values)->values.As<Stored>()), mask_(values->constant ? 0 : -1) {}
  T Get(int64_t row) const { return T{values_[row & mask_]}; }

 private:
  const Stored* values_;
  int64_t mask_;
};

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types.
#define MASTIC_FIXED_CARRIER(T, Stored, kind, name)         \
  template <>                                               \
  struct Carrier<T> : FixedCarrier<T, Stored, Kind::kind> { \
    using FixedCarrier::FixedCarrier;                       \
    static constexpr const char* kType = name;              \
  }
// NOLINTEND(bugprone-macro-parentheses)
MASTIC_FIXED_CARRIER(bool, bool, kBoolean, "boolean");
MASTIC_FIXED_CARRIER(int8_t, int8_t, kByte, "tinyint");
MASTIC_FIXED_CARRIER(int16_t, int16_t, kShort, "smallint");
MASTIC_FIXED_CARRIER(int32_t, int32_t, kInt, "int");
MASTIC_FIXED_CARRIER(int64_t, int64_t, kLong, "bigint");
MASTIC_FIXED_CARRIER(float, float, kFloat, "float");
MASTIC_FIXED_CARRIER(double, double, kDouble, "double");
MASTIC_FIXED_CARRIER(Int128, Int128, kDecimal, "");
MASTIC_FIXED_CARRIER(Date, int32_t, kDate, "date");
MASTIC_FIXED_CARRIER(Local, int64_t, kTimestampNtz, "timestamp_ntz");
MASTIC_FIXED_CARRIER(Instant, int64_t, kTimestamp, "timestamp");
MASTIC_FIXED_CARRIER(Duration, int64_t, kDayInterval, "interval");
#undef MASTIC_FIXED_CARRIER

template <>
struct Carrier<Text> {
  static constexpr const char* kType = "string";
  static Field Type() { return Scalar(Kind::kString); }
  static void Push(Text text, Column& to) { to.PushBytes(text); }

  Carrier(const Vector* values, const SqlSettings& /*settings*/)
      : bytes_((*values)->values.padded_data()),
        offsets_((*values)->offsets.As<int32_t>()),
        mask_(values->constant ? 0 : -1) {}
  Text Get(int64_t row) const {
    return {bytes_ + offsets_[row & mask_], bytes_ + offsets_[(row & mask_) + 1]};
  }

 private:
  const char* bytes_;
  const int32_t* offsets_;
  int64_t mask_;
};

template <>
struct Carrier<std::string> : Carrier<Text> {};

template <>
struct Carrier<Bytes> : Carrier<Text> {
  using Carrier<Text>::Carrier;
  static constexpr const char* kType = "binary";
  static Field Type() { return Scalar(Kind::kBinary); }
  static void Push(Bytes value, Column& to) { to.PushBytes(value.bytes); }
  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): chosen by type, not virtual.
  Bytes Get(int64_t row) const { return {Carrier<Text>::Get(row)}; }
};

template <>
struct Carrier<Scratch> {
  static constexpr const char* kType = "";
  Carrier(const Vector* /*values*/, const SqlSettings& /*settings*/) {}
  Scratch Get(int64_t /*row*/) {
    text_.clear();
    return text_;
  }

 private:
  std::string text_;
};

template <typename T>
struct Carrier<std::optional<T>> {
  static Field Type() { return Carrier<T>::Type(); }
  static void Push(const std::optional<T>& value, Column& to) {
    value ? Carrier<T>::Push(*value, to) : to.PushNulls(1);
  }
};

template <typename T>
inline constexpr bool kIsOptional = requires(T value) { value.has_value(); };

template <typename T>
struct Carrier<std::vector<T>> {
  static Field Type() { return ArrayOf(WithNullable(Carrier<T>::Type(), kIsOptional<T>)); }
  static void Push(const std::vector<T>& values, Column& to) {
    for (const T& value : values) Carrier<T>::Push(value, to.children[0]);
    to.EndList();
  }
};

/// Text that is costly to make sense of, such as a pattern. T(text, settings) is made anew only
/// when the text differs from the last that this thread saw.
template <typename T>
struct Carrier<const T&> : Carrier<Text> {
  Carrier(const Vector* values, const SqlSettings& settings)
      : Carrier<Text>(values, settings), settings_(settings), constant_(values->constant) {}

  const T& Get(int64_t row) {
    if (current_ && (constant_ || Carrier<Text>::Get(row) == text_)) [[likely]]
      return *current_;
    constexpr size_t kMostKept = 64;
    thread_local std::map<std::pair<std::string, bool>, std::shared_ptr<const T>> kept;
    text_ = Carrier<Text>::Get(row);
    if (kept.size() > kMostKept) kept.clear();
    auto& made = kept[{std::string(text_), settings_.legacy_time_parser}];
    if (!made) made = std::make_shared<T>(text_, settings_);
    return *(current_ = made);
  }

 private:
  const SqlSettings& settings_;
  bool constant_;
  Text text_;
  std::shared_ptr<const T> current_;
};

template <typename Result, typename... Args, typename Compute, size_t... kIndexes>
Column ComputeRows(const Compute& compute, const Inputs& in, const SqlSettings& settings,
                   std::index_sequence<kIndexes...> /*indexes*/) {
  std::tuple<Carrier<Args>...> args{Carrier<Args>(in.values.data() + kIndexes, settings)...};
  Column result = MakeColumn(in.type);
  Bitmap valid = in.AllValid();
  const int64_t rows = in.rows;
  if constexpr (std::is_arithmetic_v<Result> || requires { typename Carrier<Result>::Storage; }) {
    auto* __restrict out = result.values.Extend<typename Carrier<Result>::Storage>(rows);
    const auto fill = [&](int64_t row) {
      out[row] = Carrier<Result>::Store(compute(std::get<kIndexes>(args).Get(row)...));
    };
    if (valid.all_set()) {
      for (int64_t row = 0; row < rows; ++row) fill(row);
    } else {
      std::fill_n(out, rows, 0);
      valid.ForEachSet(rows, fill);
    }
    result.length = rows;
    result.valid = std::move(valid);
  } else {
    result.values.Reserve(rows * std::max<size_t>(ValueWidth(result.kind), 8));
    for (int64_t row = 0; row < rows; ++row)
      valid.Get(row) ? Carrier<Result>::Push(compute(std::get<kIndexes>(args).Get(row)...), result)
                     : result.PushNulls(1);
  }
  return result;
}

template <typename Compute, typename Method = decltype(&Compute::operator())>
struct RowFunction;

template <typename Compute, typename Result, typename... Args>
struct RowFunction<Compute, Result (Compute::*)(Args...) const> {
  static std::vector<const char*> ParameterTypes() { return {Carrier<Args>::kType...}; }
  static Field ResultType(const Terms& args) {
    return WithNullable(Carrier<Result>::Type(), kIsOptional<Result> || AnyNullable(args));
  }
  static Kernel MakeKernel(Compute compute, SettingsPtr settings) {
    return [compute = std::move(compute), settings = std::move(settings)](const Inputs& in) {
      return ComputeRows<Result, Args...>(compute, in, *settings,
                                          std::index_sequence_for<Args...>());
    };
  }
};

/// The call of `compute` on arguments that are stored as its parameters are. The result has
/// `type`, if that is given, which must be stored as `compute`'s is.
template <typename Compute>
TermPtr PerRow(const Call& call, Compute compute, std::optional<Field> type = std::nullopt) {
  const Field own = RowFunction<Compute>::ResultType(call.args);
  return call.Make(type ? WithNullable(*type, own.nullable) : own,
                   RowFunction<Compute>::MakeKernel(std::move(compute), call.settings()));
}

template <typename Compute>
Function Computed(Audience audience, std::string names, std::string parameters, Compute compute) {
  return {audience, std::move(names), std::move(parameters),
          [compute](Call& call) { return PerRow(call, compute); },
          RowFunction<Compute>::ParameterTypes()};
}

}  // namespace mastic
