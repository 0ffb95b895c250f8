// ALTER TABLE and MSCK REPAIR TABLE.

#include <nlohmann/json.hpp>

#include "catalog/partition_path.h"
#include "catalog/table_format.h"
#include "sql/io/catalog_table.h"
#include "sql/statements/statement.h"
#include "storage/uri.h"

namespace mastic {
namespace {

class Alteration {
 public:
  explicit Alteration(Statement& statement)
      : statement_(statement),
        parser_(statement.parser),
        id_(statement.TableName()),
        table_(RequireTable(statement.catalog(), id_)),
        keys_(PartitionKeysOf(table_)) {}

  void Run() {
    if (parser_.Sees("add partition") || parser_.Sees("add if")) return AddPartitions();
    if (parser_.Sees("drop partition") || parser_.Sees("drop if")) return DropPartitions();
    if (parser_.Sees("partition")) return ChangePartition();
    if (parser_.Take("recover partitions")) {
      parser_.ExpectEnd();
      AddFoundPartitions(statement_.context, table_);
      return;
    }
    ChangeTable();
    parser_.ExpectEnd();
    std::set<std::string> names;
    for (const Field& columns : {ColumnsOf(table_), keys_}) {
      for (const Field& column : columns.children) {
        if (!names.insert(Lower(column.name)).second)
          throw BadQuery("[COLUMN_ALREADY_EXISTS] The table would have two columns named {}",
                         column.name);
      }
    }
    statement_.catalog().PutTable(id_.database, table_);
  }

 private:
  /// The value of each key; "" for one that is not given, which only `is_partial` allows.
  Names Values(bool is_partial = false) {
    Names values(keys_.children.size());
    for (const auto& [key, value] : statement_.PartitionClause()) {
      const int place = FindIgnoringCase(keys_, key);
      if (place < 0 || !value)
        throw BadQuery("{} is not a partition key with a value", key)
            .Hint(fmt::format("The keys are [{}].", Join(ChildNames(keys_))));
      values[place] = PartitionValue(value, keys_.children[place], statement_.resolver.settings());
    }
    if (!is_partial && std::ranges::count(values, "") > 0)
      throw BadQuery("A partition needs a value for each of the keys {}", Join(ChildNames(keys_)));
    return values;
  }

  Json Request(Json members) const {
    members.update({{"DatabaseName", id_.database}, {"TableName", id_.name}});
    return members;
  }

  std::vector<Json> Matching(const Names& values) const {
    PartitionFilter filter(keys_);
    filter.AddValues(values);
    return statement_.catalog().FindPartitions(table_, filter);
  }

  void AddPartitions() {
    parser_.Expect("add");
    const bool may_exist = parser_.Take("if not exists");
    std::vector<std::pair<Names, std::string>> partitions;
    do {
      Names values = Values();
      const std::string location =
          parser_.Take("location")
              ? StoredLocation(parser_.String())
              : NormalUri(LocationOf(table_)) + PartitionPath(ChildNames(keys_), values);
      if (!may_exist && !Matching(values).empty())
        throw BadQuery("[PARTITIONS_ALREADY_EXIST] The partition {} already exists", Join(values));
      partitions.emplace_back(std::move(values), location);
      parser_.Take(",");
    } while (parser_.Sees("partition"));
    parser_.ExpectEnd();
    statement_.catalog().AddPartitions(table_, partitions);
  }

  void DropPartitions() {
    parser_.Expect("drop");
    const bool may_be_missing = parser_.Take("if exists") || statement_.athena();
    std::vector<Names> partitions;
    do {
      const Names values = Values(/*is_partial=*/true);
      const std::vector<Json> found = Matching(values);
      if (found.empty() && !may_be_missing)
        throw BadQuery("[PARTITIONS_NOT_FOUND] There is no partition {}", Join(values));
      for (const Json& partition : found) partitions.push_back(partition.at("Values"));
    } while (parser_.Take(","));
    parser_.Take("purge");
    parser_.ExpectEnd();
    statement_.catalog().DropPartitions(table_, partitions);
  }

  void ChangePartition() {
    const Names values = Values();
    const Json old = statement_.catalog()
                         .Call("GetPartition", Request({{"PartitionValues", values}}))
                         .at("Partition");
    Json changed = {{"Values", values},
                    {"StorageDescriptor", old.at("StorageDescriptor")},
                    {"Parameters", old.value("Parameters", Json::object())}};
    if (parser_.Take("rename to")) {
      changed["Values"] = Values();
    } else {
      parser_.Expect("set location");
      changed["StorageDescriptor"]["Location"] = StoredLocation(parser_.String());
    }
    parser_.ExpectEnd();
    statement_.catalog().Call(
        "UpdatePartition", Request({{"PartitionValueList", values}, {"PartitionInput", changed}}));
  }

  Json ColumnList() {
    const bool in_parentheses = parser_.Take("(");
    Json columns = parser_.List([&] { return ReadColumn(parser_); });
    if (in_parentheses) parser_.Expect(")");
    parser_.Take("cascade");
    return columns;
  }

  void ChangeTable() {
    Json& descriptor = table_["StorageDescriptor"];
    Json& columns = descriptor["Columns"];
    if (parser_.Take("add columns") || parser_.Take("add column")) {
      for (const Json& column : ColumnList()) columns.push_back(column);
    } else if (parser_.Take("replace columns")) {
      columns = ColumnList();
    } else if (parser_.Take("change column") || parser_.Take("change")) {
      const std::string name = parser_.Name();
      const int place = FindIgnoringCase(ColumnsOf(table_), name);
      if (place < 0) throw UnknownColumn(name, ChildNames(ColumnsOf(table_)));
      columns[place] = ReadColumn(parser_);
    } else if (parser_.Take("set location")) {
      descriptor["Location"] = StoredLocation(parser_.String());
    } else if (parser_.Take("set tblproperties")) {
      table_["Parameters"].update(statement_.Properties());
    } else if (parser_.Take("set serdeproperties")) {
      descriptor["SerdeInfo"]["Parameters"].update(statement_.Properties());
    } else if (parser_.Take("unset tblproperties")) {
      parser_.Take("if exists");
      parser_.Expect("(");
      table_.emplace("Parameters", Json::object());
      for (const std::string& key : parser_.List([&] { return parser_.String(); }))
        table_["Parameters"].erase(key);
      parser_.Expect(")");
    } else {
      throw parser_.Here().Mark(
          Unsupported("This form of ALTER TABLE is not supported")
              .Hint("It can add, drop, rename and move partitions; add, replace and change "
                    "columns; and set the location and properties."));
    }
  }

  Statement& statement_;
  Parser& parser_;
  TableId id_;
  Json table_;
  Field keys_;
};

}  // namespace

Names AddFoundPartitions(SqlContext& context, const Json& table) {
  const Field keys = PartitionKeysOf(table);
  const std::string root = NormalUri(LocationOf(table));
  std::set<Names> known;
  for (const Json& partition : context.catalog().FindPartitions(table, PartitionFilter(keys)))
    known.insert(partition.at("Values").get<Names>());
  std::vector<std::pair<Names, std::string>> found;
  Names names;
  for (const ObjectInfo& file :
       keys.children.empty()
           ? std::vector<ObjectInfo>()
           : context.session().workspace.storage.For(root).List(root, /*recursive=*/true).objects) {
    Names folders = SplitText(
        std::string_view(file.uri).substr(std::min(root.size() + 1, file.uri.size())), '/');
    Names values;
    for (size_t i = 0; i + 1 < folders.size() && i < keys.children.size() && values.size() == i;
         ++i) {
      const auto partition = ParsePartitionFolder(folders[i]);
      if (partition && EqualsIgnoringCase(partition->first, keys.children[i].name))
        values.push_back(partition->second);
    }
    if (values.size() < keys.children.size() || !known.insert(values).second) continue;
    folders.resize(values.size());
    found.emplace_back(std::move(values), root + "/" + names.emplace_back(Join(folders, "/")));
  }
  context.catalog().AddPartitions(table, found);
  return names;
}

Outcome Alter(Statement& statement) {
  if (!statement.parser.Take("table"))
    throw statement.parser.Here().Mark(Unsupported("Only ALTER TABLE is supported"));
  Alteration(statement).Run();
  return statement.Done();
}

Outcome Repair(Statement& statement) {
  statement.parser.Take("repair");
  statement.parser.Expect("table");
  const TableId id = statement.TableName();
  statement.parser.Take("add partitions");
  if (statement.parser.Sees("drop") || statement.parser.Sees("sync"))
    throw Unsupported("MSCK REPAIR TABLE only adds partitions").Hint("Drop them with ALTER TABLE.");
  statement.parser.ExpectEnd();
  std::vector<Names> lines;
  for (const std::string& name :
       AddFoundPartitions(statement.context, RequireTable(statement.catalog(), id)))
    lines.push_back({name});
  return statement.athena() ? statement.Texts({"added_partition"}, lines) : statement.Done();
}

}  // namespace mastic
