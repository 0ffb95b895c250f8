// The methods of DataFrames.

#include <nlohmann/json.hpp>

#include "bindings/handles.h"
#include "bindings/to_python.h"
#include "bindings/type_tuples.h"
#include "expr/parser.h"
#include "sql/io/reading.h"
#include "sql/io/writing.h"
#include "sql/results.h"
#include "sql/verbs/verbs.h"

namespace mastic {
namespace {

using OfRelation = const RelationHandle&;

/// A method that calls `verb` with the resolver and the relation before its own arguments.
template <typename Result, typename Input, typename... Args>
auto Method(Result (*verb)(const Resolver&, Input, Args...)) {
  return [verb](OfRelation self, Args... args) {
    const nb::gil_scoped_release release;
    Result result = verb(Resolver(self.context()), self.relation, std::move(args)...);
    if constexpr (std::is_same_v<Result, Relation>) {
      return self.With(std::move(result));
    } else {
      return result;
    }
  };
}

std::vector<Column> CollectParts(OfRelation self) {
  const nb::gil_scoped_release release;
  return Collect(self.context(), self.relation);
}

nb::list CollectRows(OfRelation self) {
  std::vector<Column> parts = CollectParts(self);
  // The collector would go over the new rows again and again, and find no cycles.
  const std::shared_ptr<void> paused(nullptr, [was_on = PyGC_Disable()](void* /*nothing*/) {
    if (was_on != 0) PyGC_Enable();
  });
  nb::list rows;
  for (Column& part : parts) {
    const Column records = std::move(part);
    const ObjectMaker make(records);
    for (int64_t row = 0; row < records.length; ++row) rows.append(make(row));
  }
  return rows;
}

nb::list CollectForNumpy(OfRelation self) {
  nb::list columns;
  const Column records = Concatenate(CollectParts(self));
  for (const Column& column : records.children) columns.append(ColumnForNumpy(column));
  return columns;
}

Options OptionsOf(const nb::dict& given) {
  Options options;
  options.Merge(ToJson(given));
  return options;
}

TableId TableNamed(OfRelation self, const std::string& name) {
  return {ParseDottedName(name), *self.context().settings()};
}

/// `table` is "" to write to the option path.
void Save(OfRelation self, const std::string& format, const std::string& mode, const Names& keys,
          const nb::dict& options, const std::string& table) {
  const Json given = ToJson(options);
  WriteCall call{.format = format.empty() ? "" : SparkFormatName(format),
                 .mode = ParseSaveMode(mode),
                 .partition_keys = keys,
                 .options = OptionsOf(options)};
  const nb::gil_scoped_release release;
  if (call.format == "jdbc") {
    if (!table.empty())
      throw Unsupported("saveAsTable with the format jdbc is not supported")
          .Hint("Use save or jdbc.");
    return SaveToDatabase(self.context(), self.relation, given, call.mode);
  }
  table.empty()
      ? SaveFiles(self.context(), self.relation, std::move(call))
      : SaveTable(self.context(), self.relation, TableNamed(self, table), std::move(call));
}

void BindActions(nb::class_<RelationHandle>& relation) {
  relation
      .def(
          "count", [](OfRelation self) { return CountRows(self.context(), self.relation); },
          WithoutGil())
      .def(
          "show",
          [](OfRelation self, int64_t rows, int64_t width, bool vertical) {
            return ShowText(self.context(), self.relation, rows, width, vertical);
          },
          WithoutGil())
      .def("collect", CollectRows)
      .def("collect_for_numpy", CollectForNumpy)
      .def("arrow_stream", [](OfRelation self) { return ExportStream(CollectParts(self)); })
      .def("explain", [](OfRelation self) { return Explain(*self.relation.plan); })
      .def(
          "partition_count",
          [](OfRelation self) { return CountPartitions(self.context(), self.relation); },
          WithoutGil())
      .def(
          "to_frame",
          [](OfRelation self) {
            return FrameHandle{self.run, ToFrame(self.context(), self.relation)};
          },
          WithoutGil())
      .def("add_view",
           [](OfRelation self, const std::string& name, bool replaces) {
             self.context().AddView(Join(ParseDottedName(name), "."), self.relation, replaces);
           })
      .def("save", Save)
      .def("insert", [](OfRelation self, const std::string& table, Names columns, bool overwrites,
                        const nb::dict& options) {
        Insertion insertion{
            .columns = std::move(columns), .overwrites = overwrites, .options = OptionsOf(options)};
        const nb::gil_scoped_release release;
        Insert(self.context(), self.relation, TableNamed(self, table), std::move(insertion));
      });
}

void BindClauses(nb::class_<RelationHandle>& relation) {
  relation
      .def(
          "select",
          [](OfRelation self, Exprs items) {
            return self.With(
                Resolver(self.context()).Select(self.relation, {.items = std::move(items)}));
          },
          WithoutGil())
      .def(
          "filter",
          [](OfRelation self, const ExprPtr& test) {
            return self.With(Resolver(self.context()).Filter(self.relation, test));
          },
          WithoutGil())
      .def(
          "sort",
          [](OfRelation self, const Exprs& keys) {
            return self.With(Resolver(self.context()).Sort(self.relation, keys));
          },
          WithoutGil())
      .def(
          "join",
          [](OfRelation self, OfRelation other, const std::string& type,
             const std::optional<ExprPtr>& test, const Names& keys) {
            return self.With(
                Resolver(self.context())
                    .Join(self.relation, other.relation, type, test.value_or(nullptr), keys));
          },
          nb::arg(), nb::arg(), nb::arg().none(), nb::arg(), WithoutGil())
      .def("combine",
           [](OfRelation self, OfRelation other, const std::string& operation) {
             return self.With(
                 Resolver(self.context()).Combine({self.relation, other.relation}, operation));
           })
      .def("union_by_name",
           [](OfRelation self, OfRelation other, bool allows_missing) {
             return self.With(UnionByName(Resolver(self.context()), self.relation, other.relation,
                                          allows_missing));
           })
      .def("limit", [](OfRelation self, int64_t offset,
                       int64_t count) { return self.With(Limited(self.relation, offset, count)); })
      .def("qualified",
           [](OfRelation self, const std::string& name) {
             return self.With(Qualified(self.relation, {name}));
           })
      .def("with_names",
           [](OfRelation self, const Names& names) {
             return self.With(WithNames(self.relation, names));
           })
      .def("conform",
           [](OfRelation self, nb::handle schema) {
             return self.With(Conform(Resolver(self.context()), self.relation, FieldOf(schema)));
           })
      .def("cached",
           [](OfRelation self) {
             return RelationHandle{self.run, Cached(self.context(), self.relation)};
           })
      .def("with_file_count", [](OfRelation self, int files, bool spread) {
        Relation changed = self.relation;
        changed.file_count = changed.file_count.Then({files, spread});
        return self.With(std::move(changed));
      });
}

}  // namespace

void BindRelation(nb::module_& module) {
  nb::class_<RelationHandle> relation(module, "Relation");
  BindActions(relation);
  BindClauses(relation);
  relation
      .def_static(
          "from_frame",
          [](const FrameHandle& frame) {
            return RelationHandle{frame.run, Stamped(FromFrame(frame.frame))};
          },
          WithoutGil())
      .def_prop_ro("schema", [](OfRelation self) { return TupleOf(self.relation.Schema()); })
      .def_prop_ro("names", [](OfRelation self) { return ChildNames(self.relation.Schema()); })
      .def("all_columns", [](OfRelation self) { return ReferAll(self.relation.columns); })
      .def("column", Method(ColumnOf))
      .def("columns_matching", Method(ColumnsMatching))
      .def("with_columns", Method(WithColumns))
      .def("rename", Method(WithColumnsRenamed))
      .def("drop", Method(Drop))
      .def("drop_duplicates", Method(DropDuplicates), nb::arg().none())
      .def("drop_nulls", Method(DropNulls), nb::arg(), nb::arg().none())
      .def("fill_nulls", Method(FillNulls), nb::arg(), nb::arg().none())
      .def("fill_nulls_by_name", Method(FillNullsByName))
      .def("replace", Method(Replace), nb::arg(), nb::arg().none())
      .def("group_by", Method(GroupBy))
      .def("of_numbers", Method(OfNumbers))
      .def("pivot", Method(Pivot), nb::arg(), nb::arg(), nb::arg().none(), nb::arg())
      .def("unpivot", Method(Unpivot), nb::arg().none(), nb::arg().none(), nb::arg(), nb::arg())
      .def("summarize", Method(Summarize));
}

}  // namespace mastic
