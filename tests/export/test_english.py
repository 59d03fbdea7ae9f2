import pytest

from experiments.agreement.sample import sample_kb

# A form on the world knowledge base, and under it its reading.
LINES = """\
country(borders_2(countryid('Peru')))
    the countries that border Peru
largest_one(population_1(city(country_2(countryid('Japan')))))
    the city in Japan with the greatest population
largest_one(population_1(capital_1(country(continent_2(continentid('Asia'))))))
    the capital with the greatest population among the capitals of the countries in Asia
largest_one(population_1(capital_1(country(all))))
    the capital with the greatest population among the capitals of all countries
count(greater(population_1(city(country_2(borders_2(countryid('Peru'))))), 1000000))
    the number of cities in (the countries that border Peru) whose population is more than 1,000,000
intersection(country(continent_2(continentid('Europe'))), currency_2(currencyid('Euro')))
    the countries in Europe that use Euro
exclude(country(continent_2(continentid('Europe'))), currency_2(currencyid('Euro')))
    the countries in Europe other than the countries that use Euro
country(continent_2(union(continentid('Asia'), continentid('Europe'))))
    the countries in Asia or Europe
sum(population_1(country(continent_2(continentid('Asia')))))
    the total population of the countries in Asia
avg(per(country(all), count(city(country_2(it)))))
    the average, over each country, of the number of cities in it
largest_one(area_1(union(countryid('India'), countryid('Peru'))))
    the country with the greatest area out of India or Peru
max(area_1(country(all)))
    the greatest area of all countries
exists(intersection(countryid('Peru'), borders_2(countryid('Chile'))))
    whether Peru borders Chile
exists(greater(population_1(countryid('Peru')), population_1(countryid('Chile'))))
    whether Peru's population is more than that of Chile
not(exists(borders_2(countryid('Japan'))))
    whether there are no countries that border Japan
most(country(borders_2(country(all))))
    the country that borders the most countries
fewest(intersection(country_1(city(all)), continent_2(continentid('Asia'))))
    the country in Asia that the fewest cities are in
top(tally(continent_1(country(all))), 3)
    the 3 continents with the greatest number of countries in it
top(population_1(country(all)), 3)
    the 3 countries with the greatest population
descending(area_1(borders_2(countryid('Peru'))))
    the countries that border Peru, sorted by area, greatest first
between(area_1(country(all)), 10, 100)
    the countries whose area is between 10 and 100
greater(area_1(country(all)), area_1(country(continent_2(continentid('Asia')))))
    the countries whose area is more than that of one of the countries in Asia
greater(area_1(country(all)), population_1(country(all)))
    the countries whose area is more than their own population
starts_with(label(country(all)), 'Z')
    the countries whose name starts with "Z"
unequal(currency_1(country(all)), currencyid('Euro'))
    the countries whose currency is not Euro
divide(population_1(countryid('Peru')), area_1(countryid('Peru')))
    the population of Peru divided by the area of Peru
largest_one(divide(population_1(country(all)), area_1(country(all))))
    the country for which (its population divided by its area) is greatest
having(country(all), at_least(count(borders_2(it)), 9))
    the countries for which the number of countries that border it is at least 9
having(country(all), greater(population_1(it), 5000000))
    the countries whose population is more than 5,000,000
having(country(all), not(exists(capital_1(it))))
    the countries that have no capital
largest_one(per(continent(all), sum(area_1(country(continent_2(it))))))
    the continent with the greatest total area of the countries in it
columns(top(area_1(country(all)), 3), it, capital_1(it), count(city(country_2(it))))
    for each of the 3 countries with the greatest area: the country; its capital; the number of cities in it
population_1(cityid('Springfield'))
    the populations of the 3 cities named Springfield
population_1(cityid('Singapore'))
    the population of the city Singapore
country_1(cityid('London', 'Canada'))
    the country of the city London (Canada)
capital(city(country_2(countryid('Atlantis'))))
    the capitals in the country "Atlantis"
exists(capital(cityid('Lima')))
    whether Lima is a capital
""".splitlines()


@pytest.mark.parametrize(("form", "reading"), list(zip(LINES[::2], LINES[1::2], strict=True)))
def test_readings(world_kb, form, reading):
    assert world_kb.translate(form, "english") == reading.strip()


@pytest.mark.parametrize(
    ("form", "reading"),
    [
        ("smallest_one(born_1(manager(all)))", "the manager with the earliest born"),
        ("greater(born_1(person(all)), 1990)", "the people whose born is after the year 1990"),
        ("person(tag_2('red'))", 'the people whose tag is "red"'),
        ("count(tag_1(person(all)))", "the number of different tags of all people"),
        ("most(tag_1(person(all)))", "the most common tag of all people"),
        ("count(person(active_2(false)))", "the number of people marked not active"),
        (
            "columns(greater(age_1(person(all)), 40), it, age_1(it), tag_1(it), home_1(it))",
            "the people whose age is more than 40, each with its age, tag and home",
        ),
        ("senior(manager(all))", "the senior ones among all managers"),
    ],
)
def test_readings_where_the_schema_has_no_verbs(form, reading):
    assert sample_kb().translate(form, "english") == reading


@pytest.mark.parametrize(
    ("form", "reading", "titles"),
    [
        (
            "columns(month_of(born_1(person(all))), it, count(equal(month_of(born_1(person(all))), it)))",
            "for each month of the borns of all people: the month;"
            " the number of people whose born is in that month",
            ["month", "number of people"],
        ),
        (
            "per_pair(person(all), home_1(it), tag_1(it), avg(age_1(it)))",
            "with each person grouped by its home and its tag: the average age of the people in the group",
            ["home", "tag", "average age"],
        ),
        (
            "columns(town(all), it, percent_of(count(home_2(it)), 10))",
            "for each town: the town; ((the number of people with that home) as a percentage of 10)",
            ["town", "number of people (%)"],
        ),
        (
            "then_descending(ascending(tag_1(person(all))), age_1(it))",
            "all people, sorted by tag, from A to Z, then by age, greatest first",
            [],
        ),
    ],
)
def test_readings_and_headings_of_groups_and_orders(form, reading, titles):
    kb = sample_kb()
    assert (kb.translate(form, "english"), kb.query(form).columns) == (reading, titles)
