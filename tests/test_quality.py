"""DQDL rules, through awsgluedq."""

import importlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mastic import MasticError
from tests.support.frames import records
from tests.support.lake import json_lines

pytestmark = pytest.mark.both_engines

ROWS = [
    {"id": 1, "k": "a", "n": 10, "t": "12", "day": "2020-01-01", "s": {"x": 1}},
    {"id": 2, "k": "a", "n": 20, "t": "", "day": "2999-01-01", "s": {"x": 2}},
    {"id": 5000000000, "k": "bb", "n": 30, "t": "x"},
    {"id": 4, "k": None, "n": 40, "t": " "},
]
# Each rule, its outcome, its metrics, and the IDs of the rows that fail it if it judges rows.
CASES = [
    ("ColumnCount > 0", "Passed", [6], None),
    ("RowCount between 3 and 4", "Failed", [4], None),
    ("RowCount = 2 where \"k = 'a'\"", "Passed", [2], None),
    ('ColumnExists "k"', "Passed", [1], None),
    ('ColumnExists "z"', "Failed", [], None),
    ('IsComplete "z"', "Failed", [], [1, 2, 4, 5000000000]),
    ('IsComplete "k"', "Failed", [0.75], [4]),
    ('IsComplete "k" where "n > 99"', "Passed", [], []),
    ('Completeness "s.x" >= 0.5', "Passed", [0.5], [4, 5000000000]),
    ('IsUnique "id"', "Passed", [1], []),
    ('IsUnique "k"', "Failed", [1 / 3], [1, 2]),
    ('IsUnique "k" where "n > 10"', "Passed", [1], []),
    ('IsPrimaryKey "k" "n"', "Failed", [0.75], [4]),
    ('Uniqueness "k" > 0.3', "Passed", [1 / 3], [1, 2]),
    ('UniqueValueRatio "k" = 0.5', "Passed", [0.5], [1, 2]),
    ('DistinctValuesCount "k" in [1, 2]', "Passed", [2], None),
    ('Mean "n" = 25', "Passed", [25], None),
    ('Sum "id" < 100', "Failed", [5000000007], None),
    ('StandardDeviation "n" <= 5 where "id < 3"', "Passed", [5], None),
    ('ColumnCorrelation "n" "s.x" > 0.9', "Passed", [1], None),
    ('ColumnValues "n" between 10 and 40', "Failed", [0.5], [1, 4]),
    ('ColumnValues "k" in ["a", "bb"] with threshold > 0.7', "Passed", [0.75], [4]),
    ('ColumnValues "k" != "a"', "Failed", [0.5], [1, 2]),
    ('ColumnValues "k" not in ["a", NULL]', "Failed", [0.25], [1, 2, 4]),
    ('ColumnValues "t" in [EMPTY, WHITESPACES_ONLY]', "Failed", [0.5], [1, 5000000000]),
    (r'ColumnValues "t" matches "\d|x"', "Failed", [0.25], [1, 2, 4]),
    ('ColumnValues "day" > (now() - 3 days) where "id < 3"', "Failed", [0.5], [1]),
    ('DataFreshness "day" <= 24 hours where "id < 3"', "Failed", [0.5], [1]),
    ('ColumnLength "k" < 2', "Failed", [0.75], [5000000000]),
    ('ColumnDataType "t" = "INTEGER"', "Failed", [0.25], [2, 4, 5000000000]),
    ('CustomSql "select max(n) from primary" = 40', "Passed", [40], None),
    ('(IsComplete "k") or (IsUnique "id")', "Passed", [1, 0.75], []),
    ('(IsComplete "k") AND (RowCount > 0)', "Failed", [0.75, 4], None),
]


@pytest.fixture
def evaluate(read):
    quality = importlib.import_module("awsgluedq.transforms").EvaluateDataQuality()
    frame = read(json_lines(ROWS))
    return lambda text: quality.process_rows(frame=frame, ruleset=text)


def test_rules(evaluate):
    results = evaluate("Rules = [ # all at once\n" + ",\n".join(case[0] for case in CASES) + "]")
    rows = sorted(records(results["rowLevelOutcomes"]), key=lambda row: row["id"])
    for case, found in zip(CASES, records(results["ruleOutcomes"]), strict=True):
        rule, outcome, metrics, failing = case
        assert (found["Rule"], found["Outcome"]) == (rule, outcome)
        assert list(found["EvaluatedMetrics"].values()) == pytest.approx(metrics), rule
        assert (found["FailureReason"] is None) == (outcome == "Passed")
        for row in rows:
            verdict = "Skip" if failing is None else "Fail" if row["id"] in failing else "Pass"
            assert rule in row["DataQualityRules" + verdict]


def test_rows_keep_their_values(evaluate):
    rows = records(evaluate('Rules = [IsComplete "k"]')["rowLevelOutcomes"])
    assert [(row["t"], row["DataQualityEvaluationResult"]) for row in rows] == [
        (row["t"], "Passed" if row["k"] else "Failed") for row in ROWS
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('Rules = [\n IsComplete "k" IsUnique "k"]', "line 2.*needs , here"),
        ('Rules = [IsComplete "k]', "closing quote"),
        ("Rules = [RowCount]", "RowCount needs a condition"),
        ('Rules = [Entropy "k" > 1]', "The rule type Entropy is not supported"),
        ('Rules = [ColumnValues "k" > NULL]', 'The rule ColumnValues "k" > NULL: '),
        ("Rules = [" + "(" * 999, "fewer parentheses"),
    ],
)
def test_mistakes_are_named(evaluate, text, message):
    with pytest.raises(MasticError, match=f"(?is){message}"):
        evaluate(text)["ruleOutcomes"].count()


@given(
    case=st.sampled_from(CASES),
    cut=st.integers(0, 60),
    junk=st.text('"\\()[],#.-=* 1a', max_size=3),
)
def test_a_damaged_rule_gives_an_outcome_or_an_error(evaluate, case, cut, junk):
    try:
        results = evaluate(f"Rules = [{case[0][:cut]}{junk}{case[0][cut + 1 :]}]")
        outcomes = {row["Outcome"] for row in records(results["ruleOutcomes"])}
    except MasticError as error:
        assert str(error)
    else:
        assert outcomes <= {"Passed", "Failed"}


def test_rules_on_two_frames_and_on_a_querys_rows(read):
    rules = {
        'ReferentialIntegrity "k" "known.code" >= 0.5': ("Passed", 0.5, [4, 5000000000]),
        'ReferentialIntegrity "k,n" "known.{code,n}" = 1': ("Failed", 0.25, [2, 4, 5000000000]),
        'RowCountMatch "known" = 2': ("Passed", 2, []),
        'AggregateMatch "sum(n)" "sum(known.n)" < 1': ("Failed", 4, []),
        'CustomSql "select count(*) from primary join known on k = code" = 4': ("Passed", 4, []),
        'CustomSql "select id, k from primary where n > 15"': ("Failed", 0.75, [1]),
        'CustomSql "select id from primary where n > 15" with threshold > 0.7': (
            "Passed",
            0.75,
            [1],
        ),
    }
    results = (
        importlib.import_module("awsgluedq.transforms")
        .EvaluateDataQuality()
        .process_rows(
            frame=read(json_lines(ROWS)),
            ruleset=f"Rules = [{','.join(rules)}]",
            additional_data_sources={
                "known": read('{"code": "a", "n": 10} {"code": "a", "n": 15}')
            },
        )
    )
    rows = records(results["rowLevelOutcomes"])
    for found in records(results["ruleOutcomes"]):
        failing = sorted(row["id"] for row in rows if found["Rule"] in row["DataQualityRulesFail"])
        assert (found["Outcome"], *found["EvaluatedMetrics"].values(), failing) == rules.pop(
            found["Rule"]
        )
    assert not rules and len(rows) == len(ROWS)
