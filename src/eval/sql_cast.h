#pragma once

#include "eval/settings.h"
#include "eval/term.h"

namespace mastic {

/// What becomes of a value that does not convert.
enum class CastMode {
  /// Spark's with ANSI off: null, and counted. An integer that overflows is an error all the same.
  kLenient,
  /// An error, as in Athena and on the way into a table.
  kStrict,
  /// Null.
  kTry,
};

bool CanCast(const Field& from, const Field& to, Dialect dialect);

/// The types must be ones that CanCast() allows. `dialect` decides how text is read and printed.
Column CastColumn(const Column& from, const Field& to, CastMode mode, Dialect dialect,
                  const SqlSettings& settings, Tally& tally);

/// Throws kAnalysis if there is no such cast.
TermPtr CastTerm(const TermPtr& value, Field to, CastMode mode, Dialect dialect,
                 const SettingsPtr& settings, const Place& place = {});

/// The same in another process, from the `cast` of a term in Spark's dialect.
TermPtr RemakeCast(const TermPtr& value, const Field& to, const std::string& cast);

/// The error for an integer that does not fit.
Error Overflow(std::string_view what, const Field& type);

}  // namespace mastic
