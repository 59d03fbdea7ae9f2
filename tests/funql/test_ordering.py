import pytest

import scanner
from scanner.errors import FunQLError


def opened(tmp_path, values, domain=""):
    rows = "".join(f"{name}\t{value}\n" for name, value in zip("abcd", values, strict=False))
    (tmp_path / "parts.tsv").write_text(f"name\tprice\n{rows}")
    (tmp_path / "parts.domain.toml").write_text(domain)
    return scanner.open_kb(tmp_path / "parts.tsv")


@pytest.mark.parametrize(
    "values",
    [
        ["$9", "€10"],
        ["1,5", "10.25", "2.5"],
        ["100", "9", "pending"],
        ["9:30", "10:15"],
        ["9 acres", "10 hectares"],
    ],
)
def test_numbers_that_are_read_as_text_are_not_ranked(tmp_path, values):
    kb = opened(tmp_path, values)
    with pytest.raises(FunQLError, match="price cannot be put in order"):
        kb.query("largest_one(price_1(all))")
    assert kb.query("price_1(all)").answer == sorted(values)


def test_numbers_with_one_unit_are_ranked(tmp_path):
    assert opened(tmp_path, ["9 acres", "10 acres"]).query("max(price_1(all))").answer == [10]


@pytest.mark.parametrize(
    "form",
    [
        "max(price_1(all))",
        "top(price_1(all), 2)",
        "descending(price_1(all))",
        "greater(price_1(all), '$5')",
        "smallest_one(per(all, price_1(it)))",
        "min(cost_1(all))",
    ],
)
def test_no_operator_orders_them(tmp_path, form):
    kb = opened(tmp_path, ["$9", "€10"], "[properties.cost]\ndefine = 'price_1(it)'")
    with pytest.raises(FunQLError, match="price cannot be put in order"):
        kb.query(form)


def test_they_can_still_be_counted_and_matched(tmp_path):
    kb = opened(tmp_path, ["$9", "€10", "$9"])
    assert kb.query("most(price_1(all))").answer == ["$9"]
    assert kb.query("max(label(contains(price_1(all), '$')))").answer == ["c"]


def test_text_of_one_width_and_text_that_the_domain_file_orders_are_ranked(tmp_path):
    assert opened(tmp_path, ["09:30", "10:15"]).query("max(price_1(all))").answer == ["10:15"]
    kb = opened(tmp_path, ["$9", "$10a"], "[properties.price]\nordered = true")
    assert kb.query("max(price_1(all))").answer == ["$9"]


def test_dates_that_stay_text_in_rdf_are_not_ranked(tmp_path):
    (tmp_path / "a.ttl").write_text('<urn:a> <urn:born> "02/01/2010" . <urn:b> <urn:born> "01/02/2011" .')
    with pytest.raises(FunQLError, match="born cannot be put in order"):
        scanner.open_kb(tmp_path / "a.ttl").query("max(born_1(all))")
