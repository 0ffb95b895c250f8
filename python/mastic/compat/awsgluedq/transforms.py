"""EvaluateDataQuality. Nothing is published, and nothing is computed until it is used."""

from __future__ import annotations

from functools import cached_property

from awsglue.dynamicframe import DynamicFrame, DynamicFrameCollection, Options
from awsglue.transforms import GlueTransform
from mastic import _native
from mastic.errors import UnsupportedError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

__all__ = ["EvaluateDataQuality"]

# Other values of these would change the results.
_DEFAULTS = {
    "compositeRuleEvaluation.method": "COLUMN",
    "rowLevelConfiguration.filteredRowLabel": "PASSED",
}


class _Outcomes(DynamicFrame):
    def __init__(self, of: DynamicFrame, compute: Callable[[], _native.Frame], name: str) -> None:
        self._compute = compute
        self.glue_ctx = of.glue_ctx
        self.name = name

    @cached_property
    def _frame(self) -> _native.Frame:  # type: ignore[override]
        return self._compute()


class EvaluateDataQuality(GlueTransform):
    DATA_QUALITY_RULE_OUTCOMES_KEY = "ruleOutcomes"
    DATA_QUALITY_ROW_LEVEL_OUTCOMES_KEY = "rowLevelOutcomes"

    def __call__(
        self, frame: DynamicFrame, ruleset: str, publishing_options: Options | None = None
    ) -> DynamicFrame:
        return self.process_rows(frame, ruleset)[self.DATA_QUALITY_RULE_OUTCOMES_KEY]

    def process_rows(
        self,
        frame: DynamicFrame,
        ruleset: str,
        publishing_options: Options | None = None,
        additional_options: Options | None = None,
        additional_data_sources: dict[str, DynamicFrame] | None = None,
    ) -> DynamicFrameCollection:
        for name, default in _DEFAULTS.items():
            if (additional_options or {}).get(name, default) != default:
                raise UnsupportedError(f"{name} is supported only as {default}.")
        rules = _native.Ruleset(ruleset)
        others = {name: other._frame for name, other in (additional_data_sources or {}).items()}
        rule_key, row_key = (
            self.DATA_QUALITY_RULE_OUTCOMES_KEY,
            self.DATA_QUALITY_ROW_LEVEL_OUTCOMES_KEY,
        )
        frames = [
            _Outcomes(frame, lambda: rules.rule_outcomes(frame._frame, others), rule_key),
            _Outcomes(frame, lambda: rules.row_outcomes(frame._frame, others), row_key),
            frame._named("originalData"),
        ]
        return DynamicFrameCollection(frames, frame.glue_ctx)
