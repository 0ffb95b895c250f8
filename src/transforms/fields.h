#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "frame/batch.h"
#include "frame/merge.h"
#include "frame/projection.h"

// What the transforms share: finding fields, and choosing and joining records.

namespace mastic {

/// Names from the outside in. kElements stands for the elements of an array.
using FieldPath = std::vector<std::string>;
inline constexpr std::string_view kElements = "[]";

/// As ParseFieldPath, where "a[].b" gives three steps.
FieldPath ParseNestedPath(std::string_view text);
std::vector<FieldPath> ParseNestedPaths(const std::vector<std::string>& texts);

/// Calls `visit` with each column at `path`, and its parent. It looks through choices and arrays,
/// and takes a name that holds dots for the path that it spells. Names must match in case.
void ForEachField(Column& parent, std::span<const std::string> path,
                  const std::function<void(Column& parent, size_t place)>& visit);

/// Throws if `parent`, which is in `records`, is an array or inside one.
void RequireOnePerRecord(const Column& records, const Column& parent, std::string_view transform,
                         std::string_view path);

/// The top-level fields that `later` needs and those where `paths` start, each whole and as it is.
Projection WholeFields(const Projection& later, const std::vector<FieldPath>& paths = {});

/// Remarks on each top-level field that a path would name but for its case.
void RemarkOnCase(const Column& records, const std::vector<FieldPath>& paths, Tally& tally);

/// Keeps the rows whose flag is set. Where types follow values, those of the other rows go too.
void KeepRows(Batch& batch, const std::vector<char>& kept);

/// Throws if two fields of the struct have one name. `maker` is the transform.
void RequireDistinctNames(const Column& parent, std::string_view maker);

}  // namespace mastic
