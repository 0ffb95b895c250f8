// The Spark engine's two ends: the driver's calls to python/mastic/spark/host.py, and the tasks
// that python/mastic/spark/executor.py runs.

#include <nanobind/stl/function.h>

#include "bindings/callbacks.h"
#include "bindings/handles.h"
#include "bindings/partition_map.h"
#include "bindings/type_tuples.h"
#include "cluster/executor.h"
#include "cluster/foreign_write.h"
#include "cluster/spark_engine.h"
#include "sql/io/catalog_table.h"
#include "sql/results.h"
#include "sql/statements/statement.h"

namespace mastic {
namespace {

nb::handle Held(const std::shared_ptr<void>& object) {
  return object ? nb::handle(static_cast<PyObject*>(object.get())) : nb::handle(Py_None);
}

nb::list HeldList(const std::vector<std::shared_ptr<void>>& objects) {
  nb::list list;
  for (const auto& object : objects) list.append(Held(object));
  return list;
}

nb::bytes BytesOf(const std::string& bytes) { return nb::bytes(bytes.data(), bytes.size()); }

nb::list BytesList(const std::vector<std::string>& texts) {
  nb::list list;
  for (const std::string& text : texts) list.append(BytesOf(text));
  return list;
}

std::vector<std::string> StringsOf(nb::handle list) {
  std::vector<std::string> strings;
  for (const nb::handle item : list) {
    const auto bytes = nb::cast<nb::bytes>(item);
    strings.emplace_back(bytes.c_str(), bytes.size());
  }
  return strings;
}

nb::dict DictOf(const Overrides& overrides) {
  nb::dict dict;
  for (const auto& [number, jobs] : overrides) {
    for (size_t job = 0; job < jobs.size(); ++job)
      dict[nb::make_tuple(number, job)] = BytesList(jobs[job]);
  }
  return dict;
}

nb::tuple PartsOf(const SparkJob& job) {
  return nb::make_tuple(BytesList(job.tasks), HeldList(job.functions), Held(job.rows),
                        job.partitions.files, job.partitions.spread);
}

/// `batches` is an iterator over Arrow's record batches.
ColumnStream StreamOf(nb::handle batches) {
  return [held = HoldObject(nb::iter(batches))]() -> std::optional<Column> {
    const nb::gil_scoped_acquire gil;
    const nb::object batch = nb::steal(PyIter_Next(held.get()));
    if (PyErr_Occurred() != nullptr) throw nb::python_error();
    return batch ? std::optional(ImportArray(batch)) : std::nullopt;
  };
}

class PythonHost : public SparkHost {
 public:
  explicit PythonHost(nb::handle host) : host_(HoldObject(host)) {}

  size_t Slots() override {
    const nb::gil_scoped_acquire gil;
    return nb::cast<size_t>(Method("slots")());
  }
  std::vector<std::string> Run(const SparkJob& job, const Overrides& overrides) override {
    const nb::gil_scoped_acquire gil;
    return StringsOf(Method("run")(PartsOf(job), DictOf(overrides)));
  }
  DataFrame Export(int64_t number, const std::vector<SparkJob>& jobs, const Field& schema,
                   FileCount partitions) override {
    const nb::gil_scoped_acquire gil;
    nb::list tuples;
    for (const SparkJob& job : jobs) tuples.append(PartsOf(job));
    return HoldObject(Method("export")(number, tuples, ExportArray(MakeColumn(schema)),
                                       partitions.files, partitions.spread));
  }
  std::vector<std::string> TakeResults() override {
    const nb::gil_scoped_acquire gil;
    return StringsOf(Method("take_results")());
  }
  DataFrame Join(const DataFrame& left, const DataFrame& right, const std::string& type,
                 const std::string& condition) override {
    const nb::gil_scoped_acquire gil;
    return HoldObject(Method("join")(Held(left), Held(right), type, condition));
  }
  ColumnStream Stream(const DataFrame& rows, const Overrides& overrides) override {
    const nb::gil_scoped_acquire gil;
    return StreamOf(Method("stream")(Held(rows), DictOf(overrides)));
  }
  Lineage LineageOf(const DataFrame& rows) override {
    const nb::gil_scoped_acquire gil;
    using Numbers = std::vector<int64_t>;
    return std::make_from_tuple<Lineage>(
        nb::cast<std::pair<Numbers, Numbers>>(Method("lineage_of")(Held(rows))));
  }

 private:
  nb::object Method(const char* name) const { return nb::handle(host_.get()).attr(name); }

  std::shared_ptr<PyObject> host_;
};

struct DriverHandle {
  std::shared_ptr<JobRun> run;

  SparkEngine& engine() const { return static_cast<SparkEngine&>(*run->session().cluster); }
};
using OfDriver = const DriverHandle&;

void BindDriver(nb::module_& module) {
  nb::class_<DriverHandle>(module, "Driver")
      .def("__init__",
           [](DriverHandle* self, const std::shared_ptr<JobRun>& run, nb::handle host) {
             run->session().cluster =
                 std::make_unique<SparkEngine>(run->session(), std::make_unique<PythonHost>(host));
             new (self) DriverHandle{run};
           })
      .def("to_dataframe",
           [](OfDriver self, const RelationHandle& rows) {
             const DataFrame made =
                 (nb::gil_scoped_release(),
                  self.engine().ToDataFrame(OrderedRows(self.run->sql(), rows.relation)
                                                ->WithLayout(rows.relation.file_count)));
             return nb::borrow(Held(made));
           })
      .def("from_dataframe",
           [](OfDriver self, nb::handle rows, nb::handle no_rows) {
             const Field schema = TypeOf(ImportArray(no_rows));
             const FramePtr frame = self.engine().FromDataFrame(HoldObject(rows), ByPlaces(schema));
             return RelationHandle{self.run,
                                   Stamped(WithNames(FromFrame(frame), ChildNames(schema)))};
           })
      .def("no_rows",
           [](OfDriver /*self*/, const RelationHandle& rows) {
             return ExportArray(MakeColumn(rows.relation.Schema()));
           })
      .def("type_of", [](OfDriver /*self*/,
                         nb::handle no_rows) { return TupleOf(TypeOf(ImportArray(no_rows))); })
      .def(
          "table",
          [](OfDriver self, const Names& name, const Names& predicates) {
            return RelationHandle{self.run,
                                  CatalogRelation(Resolver(self.run->sql()), name, predicates)};
          },
          WithoutGil())
      .def(
          "execute",
          [](OfDriver self, const std::string& sql,
             const std::function<RelationHandle(std::string)>& query) {
            const auto rows_of = [&](const std::string& text) { return query(text).relation; };
            return RelationHandle{self.run, Execute(self.run->sql(), sql, {}, rows_of).rows};
          },
          WithoutGil())
      .def("write_foreign", [](OfDriver self, nb::handle rows, const std::string& target,
                               bool replaces, nb::handle write) {
        const DataFrame held = HoldObject(rows);
        const nb::gil_scoped_release release;
        WriteForeign(self.engine(), held, target, replaces ? Replaces::kYes : Replaces::kNo,
                     [&](const Overrides& overrides) {
                       const nb::gil_scoped_acquire gil;
                       const nb::object refusal = write(DictOf(overrides));
                       if (!refusal.is_none()) throw BadQuery("{}", nb::str(refusal).c_str());
                     });
      });
}

/// Its threads may need the GIL, so it must end without.
struct AttemptHandle {
  std::unique_ptr<Attempt> attempt;
};

void BindAttempt(nb::module_& module) {
  nb::class_<AttemptHandle>(module, "Attempt")
      .def(
          "__init__",
          [](AttemptHandle* self, const nb::bytes& task, int index, int64_t number, size_t threads,
             const std::string& scratch_folder, const nb::list& functions, nb::handle input) {
            TaskContext context{index, number, threads, scratch_folder};
            for (const nb::handle function : functions)
              context.functions.push_back(HoldObject(function));
            if (!input.is_none()) context.input = StreamOf(input);
            context.make_step = [](const Recipe& recipe) {
              return recipe.function ? RemakeCallback(recipe) : MakeRejectFaults();
            };
            context.make_source = [](const Recipe& recipe, const FramePtr& rows, int first) {
              return MappedPartitions(rows, Held(recipe.function), first);
            };
            new (self) AttemptHandle{
                std::make_unique<Attempt>(std::string_view(task.c_str(), task.size()), context)};
          },
          nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg().none())
      .def("run",
           [](AttemptHandle& self) {
             const std::string result = (nb::gil_scoped_release(), self.attempt->Run());
             return BytesOf(result);
           })
      .def("next",
           [](AttemptHandle& self) -> nb::object {
             std::optional<Column> records = (nb::gil_scoped_release(), self.attempt->Next());
             return records ? nb::object(ExportArray(std::move(*records))) : nb::none();
           })
      .def("finish",
           [](AttemptHandle& self) {
             const std::string result = (nb::gil_scoped_release(), self.attempt->Finish());
             return BytesOf(result);
           })
      .def("close", [](AttemptHandle& self) { self.attempt.reset(); }, WithoutGil());
}

}  // namespace

void BindCluster(nb::module_& module) {
  BindDriver(module);
  BindAttempt(module);
}

}  // namespace mastic
