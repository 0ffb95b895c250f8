// Runs, and the methods of DynamicFrames that use their rows.

#include <nlohmann/json.hpp>

#include "api/api.h"
#include "bindings/handles.h"
#include "engine/connectors.h"
#include "engine/files/purges.h"
#include "engine/write.h"
#include "frame/glue_schema.h"
#include "frame/type_names.h"
#include "jobs/preview.h"
#include "storage/uri.h"

namespace mastic {

void BindFrame(nb::module_& module) {
  nb::class_<FrameHandle> frame(module, "Frame");
  BindTransforms(frame);
  frame
      .def("with_file_count",
           [](const FrameHandle& self, int files, bool spread) {
             return self.With(self.frame->WithFileCount({files, spread}));
           })
      .def(
          "count", [](const FrameHandle& self) { return self.frame->Count(); }, WithoutGil())
      .def(
          "partition_count", [](const FrameHandle& self) { return self.frame->PartitionCount(); },
          WithoutGil())
      .def(
          "schema_tree", [](const FrameHandle& self) { return SchemaTree(self.frame->Schema()); },
          WithoutGil())
      .def(
          "schema_json",
          [](const FrameHandle& self) { return PrintGlueSchema(self.frame->Schema()); },
          WithoutGil())
      .def(
          "show", [](const FrameHandle& self, int64_t rows) { return self.frame->Show(rows); },
          WithoutGil())
      .def(
          "send_preview",
          [](const FrameHandle& self, const std::string& name) { SendPreview(name, *self.frame); },
          WithoutGil())
      .def("arrow_stream",
           [](const FrameHandle& self) {
             std::vector<Column> parts = (nb::gil_scoped_release(), self.frame->Collect());
             return ExportStream(std::move(parts));
           })
      .def("write", [](const FrameHandle& self, const nb::dict& call) {
        const Json request = ToJson(call);
        const nb::gil_scoped_release release;
        Write(
            *self.frame, [&] { return OpenSink(self.run->session(), request); },
            request.value("context", ""));
      });
}

void BindRun(nb::module_& module) {
  nb::class_<JobRun>(module, "Run")
      .def_static("interactive",
                  [](const std::vector<std::string>& words) {
                    return std::make_shared<JobRun>(Settings::FromEnvironment(), "", words);
                  })
      .def_prop_ro("argv", &JobRun::argv)
      .def_prop_ro("s3_root",
                   [](JobRun& self) { return self.session().workspace.settings.s3_root; })
      .def_prop_ro("catalog",
                   [](JobRun& self) { return self.session().workspace.settings.catalog; })
      .def_prop_ro("on_spark",
                   [](JobRun& self) { return self.session().workspace.settings.on_spark; })
      .def_prop_ro("master", [](JobRun& self) { return self.session().workspace.settings.master; })
      .def_prop_ro("warehouse",
                   [](JobRun& self) { return self.session().workspace.settings.warehouse(); })
      .def_prop_ro("spark_settings", [](JobRun& self) { return self.arguments().SparkSettings(); })
      .def("serve_s3_root",
           [](JobRun& self, const std::string& program_folder) {
             const FolderServer& server = self.ServeS3Root(program_folder);
             return nb::make_tuple(server.url(), FolderServer::kAccessKeyId, server.secret_key());
           })
      .def("call_api",
           [](JobRun& self, const std::string& service, const std::string& operation,
              const std::string& request) {
             const ApiReply reply =
                 (nb::gil_scoped_release(),
                  CallApi(self.session().workspace, service, operation, request));
             return nb::make_tuple(reply.status, reply.body);
           })
      .def_prop_ro("id", [](JobRun& self) { return self.session().run.id; })
      .def("local_path",
           [](JobRun& self, const std::string& path) -> std::optional<std::string> {
             std::string uri = NormalUri(path);
             const std::string& root = self.session().workspace.settings.s3_root;
             if (!IsS3(uri)) return uri;
             return root.empty() ? std::nullopt
                                 : std::optional(root + uri.substr(uri.find('/') + 1));
           })
      .def("fetch",
           [](JobRun& self, const std::string& path) {
             const std::string uri = NormalUri(path);
             const std::string bytes =
                 (nb::gil_scoped_release(), self.session().workspace.storage.ReadWhole(uri));
             return nb::bytes(bytes.data(), bytes.size());
           })
      .def("argument",
           [](JobRun& self, const std::string& flag) { return self.arguments().Find(flag); })
      .def(
          "jdbc_conf",
          [](JobRun& self, const std::string& name) {
            auto conf = JdbcConf(self.session(), name);
            self.AddSecret(conf.at("password"));
            return conf;
          },
          WithoutGil())
      .def_prop_ro("threads", [](JobRun& self) { return self.session().resources().threads; })
      .def_prop_ro("initialized", &JobRun::initialized)
      .def("recover", &JobRun::Recover, WithoutGil())
      .def("init", &JobRun::Init, WithoutGil())
      .def("commit", &JobRun::Commit, WithoutGil())
      .def("finish", &JobRun::Finish, nb::arg("error").none())
      .def("note", [](JobRun& self, const std::string& text) { self.session().report.Note(text); })
      .def("redact", &JobRun::Redact)
      .def("read",
           [](const std::shared_ptr<JobRun>& self, const nb::dict& call) {
             const Json request = ToJson(call);
             const nb::gil_scoped_release release;
             return FrameHandle{self, self->Read(request)};
           })
      .def("purge",
           [](JobRun& self, const std::string& place, const std::string& table,
              const nb::dict& given) {
             Options options;
             options.Merge(ToJson(given));
             const nb::gil_scoped_release release;
             Purges& purges = *self.session().purges;
             table.empty() ? purges.PurgePath(place, options)
                           : purges.PurgeTable(place, table, options);
           })
      .def("empty_frame", [](const std::shared_ptr<JobRun>& self) {
        return FrameHandle{self, std::make_shared<Frame>(EmptySource(self->session()))};
      });
}

}  // namespace mastic
