#include "formats/xml/xml_records.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "base/utf8.h"
#include "formats/text/text_format.h"
#include "frame/value_parser.h"

namespace mastic {
namespace {

bool IsText(pugi::xml_node node) {
  return node.type() == pugi::node_pcdata || node.type() == pugi::node_cdata;
}

/// All the text that stands directly in the element. It lies in `joined` if it has several parts.
std::string_view TextOf(pugi::xml_node element, std::string& joined) {
  const pugi::xml_node first = element.first_child();
  if (!first.next_sibling()) return first.value();
  for (const pugi::xml_node child : element.children()) {
    if (IsText(child)) joined += child.value();
  }
  return joined;
}

/// Sets the number that the text spells. A code such as 007, or one that has more digits than its
/// type would keep, is none.
bool SetNumber(std::string_view text, JsonNode& node, int64_t row) {
  const std::string_view digits = text.substr(text.starts_with('-') ? 1 : 0);
  if (digits.empty() || !IsDigit(digits[0]) || !IsDigit(digits.back()) ||
      (digits.size() > 1 && digits[0] == '0' && digits[1] != '.'))
    return false;
  if (const auto whole = ParseInteger(text)) {
    if (*whole == static_cast<int32_t>(*whole)) {
      node.Builder(Kind::kInt).Set(row, static_cast<int32_t>(*whole));
    } else {
      node.Builder(Kind::kLong).Set(row, *whole);
    }
    return true;
  }
  const auto number = digits.find('.') == std::string_view::npos ? std::nullopt : ParseDouble(text);
  if (number) node.Builder(Kind::kDouble).Set(row, *number);
  return number.has_value();
}

}  // namespace

void XmlRecords::Add(std::string_view text, int64_t row) {
  if (!settings_.is_latin1 && !IsUtf8(text))
    throw Malformed{nullptr, std::string(kNotUtf8) + ", or set the format option encoding"};
  text_.Clear();
  text_.Append(text);
  const pugi::xml_parse_result result = document_.load_buffer_inplace(
      text_.data(), text_.size(), pugi::parse_default | pugi::parse_ws_pcdata_single,
      settings_.is_latin1 ? pugi::encoding_latin1 : pugi::encoding_utf8);
  if (!result)
    throw Malformed{nullptr, fmt::format("The XML is malformed: {}", result.description())};
  AddFields(document_.document_element(), {root_, row, &settings_.columns}, 1);
}

XmlRecords::Slot XmlRecords::Member(std::string_view prefix, std::string_view name, Slot parent,
                                    JsonNode* guess) {
  if (guess == nullptr || guess->name() != name) {
    name_.Clear();
    name_.Append(prefix);
    name_.Append(name);
    guess = &parent.node.Member({name_.padded_data(), name_.size()});
  }
  if (parent.declared == nullptr || parent.declared->children.empty())
    return {*guess, parent.row, nullptr};
  const auto [known, is_new] = declared_.try_emplace(guess);
  if (const int place = is_new ? FindIgnoringCase(*parent.declared, guess->name()) : -1; place >= 0)
    known->second = &parent.declared->children[place];
  return {*guess, parent.row, known->second};
}

void XmlRecords::AddNamedText(std::string_view prefix, std::string_view name, std::string_view text,
                              Slot parent) {
  const Slot slot = Member(prefix, name, parent);
  if (std::exchange(slot.node.last_row, slot.row) == slot.row)
    throw Malformed{nullptr, fmt::format("Two parts of an element would be the field {}. Choose "
                                         "another attributePrefix or valueTag",
                                         Excerpt(slot.node.name()))};
  if (slot.node.kept()) AddText(text, slot);
}

void XmlRecords::AddFields(pugi::xml_node element, Slot slot, int depth) {
  if (depth > kMaxNesting)
    throw Malformed{
        nullptr, fmt::format("The record nests deeper than the limit of {} levels", kMaxNesting)};
  slot.node.Builder(Kind::kStruct).Mark(slot.row);
  JsonNode** guess = &slot.node.first_member;
  bool has_text = false;
  const size_t first_group = groups_.size();
  for (const pugi::xml_node child : element.children()) {
    if (child.type() != pugi::node_element) {
      has_text = true;
      continue;
    }
    const Slot member = Member("", child.name(), slot, *guess);
    if (std::exchange(member.node.last_row, slot.row) == slot.row) {
      std::ranges::find(groups_.rbegin(), groups_.rend(), &member.node, [](const Group& group) {
        return &group.slot.node;
      })->repeats = true;
      continue;
    }
    *guess = &member.node;
    guess = &member.node.next_member;
    groups_.push_back({child, member});
  }
  for (size_t i = first_group; i < groups_.size(); ++i) {
    if (groups_[i].slot.node.kept()) AddGroup(groups_[i], depth);
  }
  while (groups_.size() > first_group) groups_.pop_back();
  for (const pugi::xml_attribute attribute : element.attributes()) {
    if (!settings_.excludes_attributes)
      AddNamedText(settings_.names.attribute_prefix, attribute.name(), attribute.value(), slot);
  }
  std::string joined;
  if (const std::string_view text = has_text ? TextOf(element, joined) : ""; !Trim(text).empty())
    AddNamedText("", settings_.names.value_tag, text, slot);
}

void XmlRecords::AddGroup(Group group, int depth) {
  auto [node, row, declared] = group.slot;
  const bool is_declared_array = declared != nullptr && declared->kind == Kind::kArray;
  if (!is_declared_array && !group.repeats) return AddElement(group.first, group.slot, depth);
  if (is_declared_array)
    declared = declared->children.empty() ? nullptr : declared->children.data();
  const int64_t first = node.element_count;
  for (pugi::xml_node same = group.first; !same.empty(); same = same.next_sibling(same.name()))
    AddElement(same, {node.Element(), node.element_count++, declared}, depth + 1);
  node.Builder(Kind::kArray).SetLength(row, node.element_count - first);
}

void XmlRecords::AddElement(pugi::xml_node element, Slot slot, int depth) {
  const bool has_attributes = !element.first_attribute().empty();
  if (has_attributes && element.attribute("xsi:nil").as_bool()) return slot.node.SetNull(slot.row);
  const bool is_struct = slot.declared != nullptr && slot.declared->kind == Kind::kStruct;
  if (is_struct || (has_attributes && !settings_.excludes_attributes) ||
      !element.find_child([](pugi::xml_node child) { return !IsText(child); }).empty())
    return AddFields(element, slot, depth + 1);
  std::string joined;
  AddText(TextOf(element, joined), slot);
}

void XmlRecords::AddText(std::string_view text, Slot slot) const {
  if (settings_.trims) text = Trim(text);
  const Kind declared = slot.declared == nullptr ? Kind::kChoice : slot.declared->kind;
  const bool is_typed = declared != Kind::kChoice && declared != Kind::kString;
  if (text.empty() && (settings_.empty_is_null || is_typed)) return slot.node.SetNull(slot.row);
  if (declared == Kind::kChoice || declared == Kind::kBoolean || IsInteger(declared) ||
      IsFloating(declared)) {
    if (SetNumber(text, slot.node, slot.row)) return;
    if (text == "true" || text == "false")
      return slot.node.Builder(Kind::kBoolean).Set(slot.row, static_cast<uint8_t>(text == "true"));
  }
  ColumnBuilder& strings = slot.node.Builder(Kind::kString);
  strings.bytes().Append(text);
  strings.SetLength(slot.row, text.size());
}

}  // namespace mastic
