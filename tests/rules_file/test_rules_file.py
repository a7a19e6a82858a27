"""Reading and editing ledger-agents.yaml."""

import hashlib
import json
import os
import re
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from pathlib import Path
from typing import get_args

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ledger_agents.bundled import bundled
from ledger_agents.domain.category_rule import CategoryRule
from ledger_agents.domain.entries import Money
from ledger_agents.domain.errors import Refusal
from ledger_agents.domain.findings import VALIDITY
from ledger_agents.domain.rules import Check, Preset, Thresholds
from ledger_agents.rules_file.add_rule import with_first_rule
from ledger_agents.rules_file.load import add_category_rule, as_yaml, defaults, json_schema, load_rules
from ledger_agents.rules_file.parse import parse_rules

DOCS = (Path(__file__).parents[2] / "docs" / "rules.md").read_text(encoding="utf-8")
BAKERY = CategoryRule(description="CRUMB*", account="Expenses:Food:Bakery")
posix = pytest.mark.skipif(os.name != "posix", reason="needs symbolic links and modes")


@pytest.fixture
def file(tmp_path):
    return tmp_path / "ledger-agents.yaml"


def main_beside(file):
    return str(file.with_name("main.beancount"))


def loaded(file, content):
    file.write_bytes(content if isinstance(content, bytes) else content.encode())
    return load_rules(main_beside(file))


def test_without_a_file_every_check_and_threshold_has_its_default(file):
    found = load_rules(main_beside(file))
    assert (found.path, found.hash) == (str(file), None)
    assert set(found.rules.checks) == set(get_args(Check))
    assert set(found.rules.thresholds) == set(Thresholds.__annotations__)


@pytest.mark.parametrize("content", ["", "# nothing yet\n", "---\n", "chart:\ncategorize:\nchecks:\n"])
def test_an_empty_file_gives_the_defaults_and_its_hash(file, content):
    found = loaded(file, content)
    assert found.rules.model_dump() == defaults().model_dump()
    assert found.hash == hashlib.sha256(content.encode()).hexdigest()


def test_the_file_is_laid_over_its_preset_and_that_over_the_defaults(file):
    own = "preset: non-profit\nchecks: {pad: off}\nchart: [{accounts: 'Assets:*', side: debit}]"
    rules = loaded(file, own).rules
    assert [rules.checks[name] for name in ("pad", "hidden-text", "duplicate")] == ["off", "block", "hold"]
    assert (rules.separate_approver, len(rules.chart)) == (True, 3)
    assert not loaded(file, own + "\nseparate_approver: no").rules.separate_approver


@pytest.mark.parametrize("preset", get_args(Preset))
def test_the_rules_in_force_can_be_read_back(file, preset):
    rules = loaded(file, f"preset: {preset}\ncategorize: [{{amount: 1.10, account: 'Expenses:A'}}]").rules
    assert parse_rules("shown", as_yaml(rules)).model_dump() == rules.model_dump() | {"preset": None}


def test_amounts_never_pass_through_float(file):
    rules = loaded(
        file,
        "chart: [{accounts: 'Assets:*', max_amount: '9,007,199,254,740,993.10 EUR'}]\n"
        "categorize: [{amount: 9007199254740993.10, description: 0123, account: 'Expenses:A'}]",
    ).rules
    assert rules.chart[0].max_amount == Money(Decimal("9007199254740993.10"), "EUR")
    assert (str(rules.categorize[0].amount), rules.categorize[0].description) == ("9007199254740993.10", "0123")


def test_a_byte_order_mark_windows_line_ends_and_anchors_are_read(file):
    text = (
        "\ufeffchart:\r\n- {accounts: 'Assets:A', only_with: &own ['Assets:*']}\r\n- {accounts: *own, side: debit}\r\n"
    )
    assert loaded(file, text).rules.chart[1].accounts == ("Assets:*",)


RULE = "chart:\n  - accounts: Expenses:Books\n    "
BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))


@pytest.mark.parametrize(
    ("content", "line", "advice"),
    [
        ("\nlocked_thru: 2023-01-31", 2, "Did you mean locked_through?"),
        ("locked_through: 2023-01-31\nlocked_through: 2022-01-31", 2, "already set on line 1"),
        ("locked_through: 2023-02-30", 1, "2023-02-30"),
        ("locked_through: 01/02/2023", 1, "YYYY-MM-DD"),
        ("locked_through: 0", 1, "YYYY-MM-DD"),
        ("locked_through:2023-01-31", 1, "key: value"),
        ("locked_through:", 1, "no value"),
        ("git_commit: true\n---\nlocked_through: 2023-01-31", 3, "second document"),
        ("preset: ../defaults", 1, "household"),
        ("checks:\n  unbalanced: off", 2, "validity"),
        ("checks:\n  duplicates: off", 2, "Did you mean duplicate?"),
        ("checks:\n  duplicate: maybe", 2, "'off', 'hold' or 'block'"),
        ("thresholds:\n  past_day: 3", 2, "Did you mean past_days?"),
        ("thresholds:\n  past_days: -3", 2, "0"),
        (RULE + "max_amont: 1 EUR", 3, "Did you mean max_amount?"),
        (RULE + "max_amount: 70.00", 3, "its currency"),
        (RULE + "max_amount: 70,00 EUR", 3, "70.00 USD"),
        (RULE + "max_amount:", 3, "no value"),
        (RULE + "verdict: hold", 2, "give the rule a limit"),
        (RULE + "never_with: Assets:A, Assets:B", 3, "pattern"),
        ("chart:\n  - accounts: expenses:books\n    postable: false", 2, "capitals"),
        ("chart:\n  - accounts: Expenses\n    postable: false", 2, "Expenses:*"),
        ("chart:\n  - postable: false", 2, "no accounts"),
        ("chart:\n  accounts: Expenses:Books", 1, "write a list"),
        ("chart:\n\t- accounts: Expenses:Books", 2, "Indent with spaces"),
        ("categorize:\n  - description: *RENT\n    account: Expenses:Flat", 2, "quotes"),
        ("categorize:\n  - description: RENT\n    acount: Expenses:Flat", 3, "Did you mean account?"),
        ("placeholder: !!python/name:os.system", 1, "tag"),
        ("placeholder: \x00", 1, "control character"),
        ("# caf\xe9".encode("latin-1"), 1, "UTF-8"),
        pytest.param("chart: " + "[" * 20, 1, "levels", id="nesting"),
        pytest.param("chart: " + "[" * 100_000, 1, "", id="endless nesting"),
        pytest.param(BOMB, 17, "values", id="aliases"),
    ],
)
def test_what_is_not_understood_is_refused_with_its_line_and_a_remedy(file, content, line, advice):
    with pytest.raises(Refusal) as refused:
        loaded(file, content)
    assert any(
        part.startswith(f"{file}, line {line}: ") and advice in part for part in refused.value.message.splitlines()
    ), refused.value.message


@pytest.mark.parametrize(
    "name", ["ledger-agents.yml", "ledger_agents.yaml", ".ledger-agents.yaml", "ledger-agents.yaml.txt"]
)
def test_a_file_with_nearly_the_right_name_is_no_open_gate(file, name):
    with pytest.raises(Refusal, match=r"Rename it to ledger-agents\.yaml"):
        loaded(file.with_name(name), "locked_through: 2023-01-31")


@posix
def test_a_link_to_the_ledger_does_not_escape_its_rules_and_a_broken_link_is_refused(file, tmp_path):
    loaded(file, "git_commit: true")
    (tmp_path / "elsewhere").mkdir()
    link = tmp_path / "elsewhere" / "main.beancount"
    link.symlink_to(main_beside(file))
    assert load_rules(str(link)).rules.git_commit
    link.with_name(file.name).symlink_to("gone.yaml")
    with pytest.raises(Refusal, match="broken link"):
        load_rules(str(link))


@pytest.mark.parametrize(
    "content",
    [
        "",
        "git_commit: true # no line end",
        "categorize: # mine\n# none yet\ngit_commit: true\n",
        "categorize: []\n",
        "# café\ncategorize: [{description: '*', account: 'Expenses:Books'}] # all\n",
        "\ufeffcategorize:\r\n    # all\r\n    -   description: '*'\r\n        account: Expenses:Books\r\n",
        "categorize:\n- description: '*'\n  account: Expenses:Books\nchart: []\n",
    ],
)
def test_a_saved_rule_comes_first_and_every_other_byte_stays(file, content):
    old = loaded(file, content).rules.categorize
    add_category_rule(main_beside(file), BAKERY)
    add_category_rule(main_beside(file), BAKERY)
    assert load_rules(main_beside(file)).rules.categorize == (BAKERY, *old)
    saved = file.read_bytes().decode()
    rest = iter(saved)
    assert all(character in rest for character in content)
    assert saved.count("\r\n") in (0, saved.count("\n"))


@given(st.text(st.characters(exclude_categories=["Cs"]), min_size=1))
def test_any_bank_text_is_saved_as_that_text(text):
    rule = CategoryRule(description=text, account="Expenses:A", amount=Decimal("1.10"), tags=("a",), meta={"ab": text})
    assert parse_rules("saved", with_first_rule("saved", "", rule)).categorize == (rule,)


def test_rules_that_are_saved_at_once_are_all_kept(file):
    rules = [CategoryRule(description=str(n), account="Expenses:Books") for n in range(6)]
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda rule: add_category_rule(main_beside(file), rule), rules))
    assert sorted(rule.description for rule in load_rules(main_beside(file)).rules.categorize) == list("012345")


@pytest.mark.parametrize("content", ["lokced: 1\n", "{git_commit: true}\n"])
def test_a_file_that_cannot_take_a_rule_is_left_alone(file, content):
    file.write_text(content)
    with pytest.raises(Refusal):
        add_category_rule(main_beside(file), BAKERY)
    assert file.read_text() == content


@posix
def test_saving_keeps_the_mode_and_a_symbolic_link(file):
    real = file.with_name("shared.yaml")
    real.touch(0o600)
    file.symlink_to(real)
    add_category_rule(main_beside(file), BAKERY)
    assert (file.is_symlink(), real.stat().st_mode & 0o777, "CRUMB" in real.read_text()) == (True, 0o600, True)


def test_the_schema_is_current():
    saved = json.loads((bundled("rules") / "schema.json").read_text(encoding="utf-8"))
    assert saved == json_schema(), "run: ledger-agents rules --schema > rules/schema.json"


def test_the_manual_names_every_rule_and_threshold_and_its_examples_are_valid():
    chart = ["not-postable", "missing-meta", "never-with", "only-with", "wrong-side", "max-amount", "min-balance"]
    names = [*get_args(Check), *VALIDITY, *chart, *Thresholds.__annotations__]
    assert [name for name in names if f"| `{name}` |" not in DOCS] == []
    examples = [text for text in re.findall(r"```yaml\n(.*?)```", DOCS, re.DOTALL) if "repos:" not in text]
    assert all(parse_rules("docs", text).model_fields_set for text in examples)


def test_words_may_be_in_any_letter_case_and_a_date_may_have_dots():
    text = "preset: Household\nlocked_through: 02.03.2025\nchecks: {pad: OFF}\n"
    text += "chart:\n  - {accounts: Assets:Bank, side: Debit, verdict: Hold}\n"
    rules = parse_rules("ledger-agents.yaml", text)
    assert (rules.preset, str(rules.locked_through), rules.checks["pad"]) == ("household", "2025-03-02", "off")
    assert (rules.chart[-1].side, rules.chart[-1].verdict) == ("debit", "hold")
