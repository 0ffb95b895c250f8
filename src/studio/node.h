#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "state/request.h"
#include "studio/python_text.h"

namespace mastic {

/// What the nodes of one script share.
struct ScriptParts {
  std::set<std::string> imports;
  /// The text of each, by its name.
  std::map<std::string, std::string> functions;
  /// Statements that follow all writes.
  std::string ending;
};

/// A node of a visual job, while its statements are written. Its faults are kBadInput.
struct Node {
  std::string id;
  /// Glue's, such as "ApplyMapping".
  std::string type;
  Json settings;
  /// Holds its result.
  std::string variable;
  std::vector<const Node*> inputs;
  ScriptParts* script = nullptr;

  /// A member that must not be empty.
  std::string Text(const char* member) const;
  /// A list that must not be empty; `item` says of what, for the message.
  const Json& List(const char* member, const char* item) const;
  /// The variable of the input that has this ID.
  const std::string& Input(const std::string& input_id) const;
  const std::string& input() const { return inputs[0]->variable; }
  /// Its transformation_ctx, as a literal. It is the ID, so that a new name keeps the bookmark.
  std::string context() const { return PythonLiteral(id); }

  /// "variable = function(arguments, transformation_ctx=...)".
  std::string Assign(const std::string& function, PythonArguments arguments) const;
  /// "variable = DynamicFrame.fromDF(...)".
  std::string AssignDataFrame(const std::string& source) const;
};

struct NodeType {
  enum Gives { kFrame, kCollection, kNothing };
  enum Takes { kFrames, kOneCollection };

  /// Returns the statements, without a final line feed.
  std::string (*write)(const Node& node);
  size_t fewest_inputs = 1;
  size_t most_inputs = 1;
  Gives gives = kFrame;
  Takes takes = kFrames;
};

using NodeTypes = std::map<std::string, NodeType>;

NodeTypes SourceNodeTypes();
NodeTypes FieldNodeTypes();
NodeTypes RowNodeTypes();
NodeTypes CodeNodeTypes();
NodeTypes TargetNodeTypes();

inline constexpr size_t kMostInputs = 100;

}  // namespace mastic
