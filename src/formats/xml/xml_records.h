#pragma once

#include <pugixml.hpp>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "formats/json/json_node.h"
#include "formats/xml/xml.h"

namespace mastic {

struct XmlSettings {
  XmlNames names;
  bool excludes_attributes = false;
  bool empty_is_null = false;
  bool trims = false;
  bool is_latin1 = false;
  Field columns;
};

/// Gathers elements into columns. Faults throw Malformed, after which it is spent.
class XmlRecords {
 public:
  XmlRecords(const XmlSettings& settings, const Projection& projection)
      : settings_(settings), root_("", &projection, node_count_) {}

  /// `text` is one whole element. Rows must rise.
  void Add(std::string_view text, int64_t row);
  Column Finish(int64_t rows) { return root_.Finish(rows); }
  int64_t node_count() const { return node_count_; }

 private:
  /// A place in the columns, and the type that is declared for it, if any.
  struct Slot {
    JsonNode& node;
    int64_t row;
    const Field* declared;
  };

  /// The children of one element that have one name.
  struct Group {
    pugi::xml_node first;
    Slot slot;
    bool repeats = false;
  };

  void AddGroup(Group group, int depth);
  void AddElement(pugi::xml_node element, Slot slot, int depth);
  void AddFields(pugi::xml_node element, Slot slot, int depth);
  void AddText(std::string_view text, Slot slot) const;
  void AddNamedText(std::string_view prefix, std::string_view name, std::string_view text,
                    Slot parent);
  Slot Member(std::string_view prefix, std::string_view name, Slot parent,
              JsonNode* guess = nullptr);

  const XmlSettings& settings_;
  int64_t node_count_ = 0;
  JsonNode root_;
  pugi::xml_document document_;
  /// Those of each element that is being read, from the outside in.
  std::vector<Group> groups_;
  std::unordered_map<const JsonNode*, const Field*> declared_;
  Buffer text_;
  Buffer name_;
};

}  // namespace mastic
