// The methods of DynamicFrames that give other frames.

#include <nlohmann/json.hpp>

#include "bindings/callbacks.h"
#include "bindings/from_python.h"
#include "bindings/handles.h"
#include "bindings/partition_map.h"
#include "catalog/table_format.h"
#include "engine/derived/frames.h"
#include "engine/derived/relationalize.h"
#include "engine/error_records.h"
#include "frame/glue_schema.h"
#include "sql/dynamic_frames.h"

namespace mastic {
namespace {

using OfFrame = const FrameHandle&;
using MappingTuples = std::vector<std::tuple<std::string, std::string, std::string, std::string>>;
using UseTuple = std::optional<std::pair<Names, Names>>;

std::optional<FieldUse> UseOf(const UseTuple& use) {
  return use ? std::optional(FieldUse{use->first, use->second}) : std::nullopt;
}

FrameHandle AfterOneSchema(OfFrame self, TransformPtr step) {
  return self.With(WithOneSchema(self.frame)->Then(std::move(step)));
}

/// `find` is given the whole frame's schema.
template <typename FindSpecs>
FrameHandle ResolveAll(OfFrame self, FindSpecs find) {
  const FramePtr frame = WithOneSchema(self.frame);
  return self.With(frame->Then(MakeResolveChoice(find(frame->Schema()))));
}

void BindFieldTransforms(nb::class_<FrameHandle>& frame) {
  frame
      .def("apply_mapping",
           [](OfFrame self, const MappingTuples& tuples, bool case_sensitive) {
             std::vector<Mapping> mappings;
             for (const auto& tuple : tuples)
               mappings.push_back(std::make_from_tuple<Mapping>(tuple));
             return self.Then(MakeApplyMapping(mappings, case_sensitive));
           })
      .def("select_fields",
           [](OfFrame self, const Names& paths) { return self.Then(MakeSelectFields(paths)); })
      .def("drop_fields",
           [](OfFrame self, const Names& paths) { return self.Then(MakeDropFields(paths)); })
      .def("rename_field",
           [](OfFrame self, const std::string& from, const std::string& to) {
             return self.Then(MakeRenameField(from, to));
           })
      .def(
          "null_fields", [](OfFrame self) { return NullFields(self.frame->SchemaForQueries()); },
          WithoutGil())
      .def("with_schema",
           [](OfFrame self, const std::string& schema) {
             return self.Then(MakeConform(ParseGlueSchema(schema)));
           })
      .def(
          "resolve_choices",
          [](OfFrame self, const ChoiceSpecs& specs) {
            TransformPtr step = MakeResolveChoice(specs);
            return NeedsWholeSchema(specs) ? AfterOneSchema(self, std::move(step))
                                           : self.Then(std::move(step));
          },
          WithoutGil())
      .def(
          "resolve_all_choices",
          [](OfFrame self, const std::string& action) {
            return ResolveAll(
                self, [&](const Field& schema) { return SpecsForAllChoices(schema, action); });
          },
          WithoutGil())
      .def(
          "match_catalog",
          [](OfFrame self, const std::string& database, const std::string& table) {
            const Field columns =
                ColumnsOf(self.run->session().workspace.catalog->GetTable(database, table));
            return ResolveAll(self,
                              [&](const Field& schema) { return SpecsToMatch(schema, columns); });
          },
          WithoutGil())
      .def(
          "unnest", [](OfFrame self) { return AfterOneSchema(self, MakeUnnest()); }, WithoutGil())
      .def(
          "unwrap_dynamo",
          [](OfFrame self, bool deeply) { return AfterOneSchema(self, MakeDynamoUnwrap(deeply)); },
          WithoutGil())
      .def("unbox",
           [](OfFrame self, const std::string& path, const std::string& format,
              const nb::dict& given) {
             Options options;
             options.Merge(ToJson(given));
             const TransformPtr step = MakeUnbox(path, format, options);
             self.run->session().NoteUnused(options);
             return self.Then(step);
           })
      .def(
          "relationalize",
          [](OfFrame self, const std::string& root) {
            std::vector<std::pair<std::string, FrameHandle>> tables;
            for (const auto& [name, table] : Relationalize(self.frame, root))
              tables.emplace_back(name, self.With(table));
            return tables;
          },
          WithoutGil());
}

void BindRowTransforms(nb::class_<FrameHandle>& frame) {
  frame
      .def(
          "filter",
          [](OfFrame self, nb::handle function, const UseTuple& use) {
            return self.Then(MakeFilter(function, UseOf(use)));
          },
          nb::arg(), nb::arg().none())
      .def(
          "map",
          [](OfFrame self, nb::handle function, const UseTuple& use) {
            return self.Then(MakeMap(function, UseOf(use)));
          },
          nb::arg(), nb::arg().none())
      .def("map_partitions",
           [](OfFrame self, nb::handle function) {
             return self.With(MapPartitions(self.frame, function));
           })
      .def("split_rows",
           [](OfFrame self,
              const std::vector<std::tuple<std::string, std::string, nb::object>>& tests,
              bool matching) {
             std::vector<Comparison> comparisons;
             comparisons.reserve(tests.size());
             for (const auto& [path, operation, constant] : tests)
               comparisons.push_back({path, operation, LiteralValue(constant)});
             return self.Then(MakeSplitRows(comparisons, matching));
           })
      .def(
          "sample",
          [](OfFrame self, int64_t rows, double share) {
            return self.With(MemoryFrame(self.run->session(),
                                         self.frame->Then(MakeSample(share))->FirstRows(rows)));
          },
          WithoutGil())
      .def(
          "join",
          [](OfFrame self, const Names& keys, OfFrame other, const Names& other_keys) {
            return self.With(
                JoinFrames(self.run->sql(), self.frame, keys, other.frame, other_keys));
          },
          WithoutGil())
      .def(
          "union",
          [](OfFrame self, OfFrame other) {
            return self.With(UniteFrames(self.frame, other.frame));
          },
          WithoutGil())
      .def(
          "merge",
          [](OfFrame self, OfFrame staging, const Names& keys) {
            return self.With(MergeFrames(self.run->sql(), self.frame, staging.frame, keys));
          },
          WithoutGil());
}

void BindErrorRecords(nb::class_<FrameHandle>& frame) {
  frame
      .def("with_thresholds",
           [](OfFrame self, int64_t stage, int64_t total) {
             return self.Then(MakeThreshold({stage, total}));
           })
      .def(
          "error_counts",
          [](OfFrame self) {
            const std::vector<ErrorRecord> records = FindErrorRecords(*self.frame);
            return std::pair(records.size(),
                             std::ranges::count_if(records, &ErrorRecord::is_of_last_stage));
          },
          WithoutGil())
      .def(
          "error_frame",
          [](OfFrame self) {
            return self.With(ErrorFrame(self.run->session(), FindErrorRecords(*self.frame)));
          },
          WithoutGil());
}

}  // namespace

void BindTransforms(nb::class_<FrameHandle>& frame) {
  BindFieldTransforms(frame);
  BindRowTransforms(frame);
  BindErrorRecords(frame);
}

}  // namespace mastic
