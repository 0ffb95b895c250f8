#pragma once

#include "frame/column.h"
#include "frame/field.h"

namespace mastic {

/// The most fields that one struct may have.
inline constexpr size_t kMaxFields = 20'000;

/// Widens `type` by Glue's rules until it also describes the other, and says whether it changed:
/// null gives way, structs merge by name with new fields last, and other differences make a choice.
bool MergeType(const Field& other, Field& type);
bool MergeType(const Column& other, Field& type);

/// Gives the parts one type, by Glue's rules. New fields are absent.
void MergeTypes(std::vector<Column>& parts, const std::string& name);

/// One column of several that have no value in the same row, named as the first.
Column Overlay(std::vector<Column> columns);

/// Gives the decimal `type` the digits to hold `other` too.
void WidenDecimal(const TypeHead& other, TypeHead& type);

/// The type in which `type` is written: a choice's integer alternatives become the widest of them.
Field WrittenType(Field type);

}  // namespace mastic
