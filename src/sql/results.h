#pragma once

#include "engine/derived/derived_source.h"
#include "sql/context.h"

// Running relations.

namespace mastic {

/// With its fields named 0, 1 and so on.
Field ByPlaces(Field schema);

/// The rows as a frame whose fields are `schema`'s, which has the shape of the relation's own.
/// Unless `in_order`, they keep their order only if they were sorted.
FramePtr RowsOf(SqlContext& context, const Relation& relation, const Field& schema, bool in_order);

/// The rows in order, with fields named by their places.
FramePtr OrderedRows(SqlContext& context, const Relation& relation);

/// All rows in order, as one or more struct columns with the relation's schema.
std::vector<Column> Collect(SqlContext& context, const Relation& relation);

int64_t CountRows(SqlContext& context, const Relation& relation);

/// What rdd.getNumPartitions gives: into how many tasks or files the rows fall.
size_t CountPartitions(SqlContext& context, const Relation& relation);

/// DynamicFrame.toDF: a choice becomes the struct of its alternatives. No rows are copied.
Relation FromFrame(const FramePtr& frame, const Field& found);
inline Relation FromFrame(const FramePtr& frame) {
  return FromFrame(frame, frame->SchemaForQueries());
}

/// The frame to write, or to make a DynamicFrame of. Throws if files could not hold its columns.
FramePtr ToFrame(SqlContext& context, const Relation& relation);

/// The same rows, which are computed when they are first needed and then kept.
Relation Cached(SqlContext& context, const Relation& relation);

/// The text of DataFrame.show(). Cells are cut to `width`, unless that is 0.
std::string ShowText(SqlContext& context, const Relation& relation, int64_t rows, int64_t width,
                     bool vertical);

}  // namespace mastic
