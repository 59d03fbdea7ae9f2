import pytest

from experiments.agreement.sample import sample_kb
from scanner.errors import FunQLError

KB = sample_kb()


def message(form):
    try:
        return KB.query(form).message
    except FunQLError as problem:
        return str(problem)


@pytest.mark.parametrize(
    ("form", "mended"),
    [
        ("count(age_1('Chloé'))", "age_1(personid('Chloé'))"),
        ("age_1(person('Chloé'))", "personid('Chloé')"),
        ("age_1(Chloé)", "personid('Chloé')"),
        ("home_1(townid('Fröbe'))", "home_2(townid('Fröbe'))"),
        ("greater(budget_1(all), 1,000,000)", "greater(budget_1(all), 1000000)"),
        ("greater(age_1(all), '40')", "greater(age_1(all), 40)"),
        ("less(born_1(all), '1990-01-01')", "less(born_1(all), date('1990-01-01'))"),
        ("subtract(max(born_1(all)), min(born_1(all)))", "days_between(min(born_1(all)), max(born_1(all)))"),
        ("union(town(all), team(all), all)", "union(union(town(all), team(all)), all)"),
        ("contains(town(all), 'w')", "contains(label(town(all)), 'w')"),
        ("not(town(all))", "not(exists(town(all)))"),
    ],
)
def test_a_mistake_is_shown_mended(form, mended):
    assert message(form).endswith(f"; try {mended}")
    assert KB.query(mended).status == "answered"


@pytest.mark.parametrize(
    ("form", "ending"),
    [
        ("per(town(all), sum(home_2(it)))", "try sum(age_1(home_2(it)))"),
        ("age_1(town(all))", "age_1 takes people, not towns"),
        ("top(age_1(all))", "write top(PROPERTY_1(X), N)"),
        ("COUNT(all)", "did you mean count?"),
        ("mean(age_1(all))", "did you mean avg?"),
        ("people(all)", "did you mean person?"),
        ("xyzzy(all)", "`scanner inspect` lists the symbols"),
        ("columns(all, age_1(X))", "each item is written `it`"),
        ("age_1(all) > 5", "less(...) or equal(...)"),
        ("less(born_1(all), 1990-01-01)", "a date is written date('2010-03-28')"),
        ("who is the oldest?", "goes to `scanner ask`"),
    ],
)
def test_other_mistakes_get_a_hint(form, ending):
    assert message(form).endswith(ending)
