// The methods of a SparkSession.

#include <nlohmann/json.hpp>

#include "bindings/from_python.h"
#include "bindings/handles.h"
#include "bindings/type_tuples.h"
#include "sql/io/reading.h"
#include "sql/statements/statement.h"

namespace mastic {
namespace {

struct SparkHandle {
  std::shared_ptr<JobRun> run;

  SqlContext& context() const { return run->sql(); }
  RelationHandle With(Relation relation) const { return {run, Stamped(std::move(relation))}; }
};
using OfSpark = const SparkHandle&;

Field InferSchema(const nb::list& records) {
  Field schema = MakeSchema();
  for (const nb::handle record : records) InferRecordType(record, schema);
  if (records.empty() || Holds(schema, Kind::kNull))
    throw nb::value_error(
        "[CANNOT_DETERMINE_TYPE] A column's type cannot be inferred, as it has no values. Give the "
        "schema.");
  return schema;
}

RelationHandle FromRecords(OfSpark self, const nb::list& records, nb::handle schema) {
  Column column =
      MakeColumn(WithNullable(schema.is_none() ? InferSchema(records) : FieldOf(schema), false));
  for (const nb::handle record : records) PushObject(record, column);
  return self.With(MemoryRelation(self.run->session(), std::move(column)));
}

RelationHandle Read(OfSpark self, const std::string& format, Names paths, nb::handle schema,
                    const nb::dict& options) {
  const Json given = ToJson(options);
  ReadCall call{.format = SparkFormatName(format),
                .paths = std::move(paths),
                .schema = schema.is_none() ? std::nullopt : std::optional(FieldOf(schema))};
  call.options.Merge(given);
  const nb::gil_scoped_release release;
  return self.With(call.format == "jdbc" ? ReadDatabase(self.context(), given)
                                         : ReadFiles(self.context(), std::move(call)));
}

}  // namespace

void BindSpark(nb::module_& module) {
  nb::class_<SparkHandle>(module, "Spark")
      .def(nb::init<std::shared_ptr<JobRun>>())
      .def(
          "sql",
          [](OfSpark self, const std::string& text, Parameters parameters) {
            return self.With(Execute(self.context(), text, std::move(parameters)).rows);
          },
          WithoutGil())
      .def(
          "table",
          [](OfSpark self, const std::string& name) {
            return self.With(Resolver(self.context()).Table(ParseDottedName(name)));
          },
          WithoutGil())
      .def(
          "has_table",
          [](OfSpark self, const std::string& name) {
            const Names parts = ParseDottedName(name);
            return self.context().FindView(Join(parts, ".")) ||
                   LookUp(self.context().catalog(), {parts, *self.context().settings()});
          },
          WithoutGil())
      .def("name_parts",
           [](OfSpark /*self*/, std::string name) { return ParseDottedName(std::move(name)); })
      .def("set_table_properties",
           [](OfSpark self, const std::string& name, const nb::dict& properties) {
             const TableId id(ParseDottedName(name), *self.context().settings());
             Json table = RequireTable(self.context().catalog(), id);
             table["Parameters"].update(ToJson(properties));
             self.context().catalog().PutTable(id.database, table);
           })
      .def("range",
           [](OfSpark self, int64_t start, int64_t end, int64_t step, int partitions) {
             return self.With(RangeRelation(self.run->session(), start, end, step, partitions));
           })
      .def("from_records", FromRecords, nb::arg(), nb::arg().none())
      .def("read", Read, nb::arg(), nb::arg(), nb::arg().none(), nb::arg())
      .def(
          "set",
          [](OfSpark self, const std::string& key, const std::optional<std::string>& value) {
            self.context().Set(key, value);
          },
          nb::arg(), nb::arg().none())
      .def("get", [](OfSpark self, const std::string& key) { return self.context().Get(key); })
      .def("all_set", [](OfSpark self) { return self.context().AllSet(); })
      .def("add_function",
           [](OfSpark self, const std::string& name, const ExprPtr& udf) {
             self.context().AddFunction(name, udf->callback);
           })
      .def("drop_view", [](OfSpark self, const std::string& name) {
        return self.context().DropView(Join(ParseDottedName(name), "."));
      });
}

}  // namespace mastic
