// Data quality rules.

#include "bindings/handles.h"
#include "sql/quality/checks.h"
#include "sql/quality/outcomes.h"

namespace mastic {
namespace {

struct Ruleset {
  explicit Ruleset(const std::string& text) : rules(ParseRuleset(text)) {
    for (const Rule& rule : rules) RequireKnown(rule);
  }

  std::vector<Rule> rules;
};

using Handles = std::map<std::string, FrameHandle>;

NamedFrames FramesOf(const Handles& handles) {
  NamedFrames frames;
  for (const auto& [name, handle] : handles) frames.emplace(name, handle.frame);
  return frames;
}

}  // namespace

void BindQuality(nb::module_& module) {
  nb::class_<Ruleset>(module, "Ruleset")
      .def(nb::init<const std::string&>())
      .def(
          "rule_outcomes",
          [](const Ruleset& self, const FrameHandle& rows, const Handles& others) {
            return rows.With(
                RuleOutcomes(rows.run->sql(), rows.frame, FramesOf(others), self.rules));
          },
          WithoutGil())
      .def(
          "row_outcomes",
          [](const Ruleset& self, const FrameHandle& rows, const Handles& others) {
            return rows.With(
                RowOutcomes(rows.run->sql(), rows.frame, FramesOf(others), self.rules));
          },
          WithoutGil());
}

}  // namespace mastic
