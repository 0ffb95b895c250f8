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

}  // namespace

void BindQuality(nb::module_& module) {
  nb::class_<Ruleset>(module, "Ruleset")
      .def(nb::init<const std::string&>())
      .def(
          "rule_outcomes",
          [](const Ruleset& self, const FrameHandle& rows) {
            return rows.With(RuleOutcomes(rows.run->sql(), rows.frame, self.rules));
          },
          WithoutGil())
      .def(
          "row_outcomes",
          [](const Ruleset& self, const FrameHandle& rows) {
            return rows.With(RowOutcomes(rows.run->sql(), rows.frame, self.rules));
          },
          WithoutGil());
}

}  // namespace mastic
