"""Each question's answer is checked against SQL that SQLite runs on the same tables."""

import pytest

from experiments import invented, own_kb

CASES = {
    "company": [
        "How many people work in Sales?",
        "Who does Ada Abara manage?",
        "Which employees are managed by Ada Abara?",
        "Who is Carla Costa's manager?",
        "Which employees have no manager?",
        "List the first and last names of employees born before 1965.",
        "total salary by department",
        "Which department has the highest average salary?",
        "What are the job titles whose average salary is above 85000?",
        "top 3 employees by salary",
        "Who has the second highest salary?",
        "Who is the highest paid employee in each department?",
        "Who is the oldest employee?",
        "Which employees earn more than Ada Abara?",
        "Who is in the same department as Boris Brandt?",
        "Which employees are clerks or earn less than 40000?",
        "Which projects started before March 1, 2020?",
        "Display the email and salary of employees whose first name starts with 'A'.",
        "Does Ada Abara work in Legal?",
    ],
    "concerts": [
        "What is the average, minimum, and maximum age for all French singers?",
        "List all song names by singers above the average age.",
        "Show countries where a singer above age 55 and a singer below 30 are from.",
        "Find the name and location of the stadiums which some concerts happened "
        "in the years of both 2014 and 2015.",
        "What are the names of all stadiums that did not have a concert in 2014?",
        "What is the name and capacity of the stadium with the most concerts after 2013?",
        "How many female singers are there?",
    ],
    "films": ["Who directed Silver Harbor?", "Which films are longer than 3 hours?", "best comedy"],
    "shop": ["What is the average number of orders per customer?", "How many orders were there each year?"],
    "flights": ["How many flights fly from Aberdeen to Denver?"],
}


@pytest.mark.parametrize(("name", "question"), [(name, q) for name, found in CASES.items() for q in found])
def test_a_construction(made_up, name, question):
    (gold,) = [each for each in invented.questions(name) if each["question"] == question]
    answer = made_up(name).ask(question)
    assert answer.status in ("answered", "empty"), answer.message
    assert own_kb.is_right(answer.answer, gold), answer.funql


@pytest.mark.parametrize(
    ("question", "part"),
    [
        ("Which departments have at least 2 active projects?", "at_least(per(department(all), count("),
        ("Which employees were born in the 1980s?", "between(birth_date_1(employee(all)), 1980, 1989)"),
        ("Find the email of each employee and the name of their department.", "department_1(it)"),
        ("What are the names of employees in Sales?", "first_name_1(it), last_name_1(it)"),
        ("Who has the phone number 5551234?", "'5551234'"),
        ("What percentage of projects are active?", "percent_of(count(status_2('active')), count(project("),
    ],
)
def test_a_form(made_up, question, part):
    assert part in made_up("company").ask(question).funql


@pytest.mark.parametrize("style", ["csv", "turtle"])
def test_the_form_of_the_files_does_not_matter(made_up, style):
    question = "What are the names of the singers who performed in a concert in 2014?"
    assert made_up("concerts", style).ask(question).answer == made_up("concerts").ask(question).answer != []


@pytest.mark.parametrize(
    ("wording", "descending"),
    [
        ("sorted by age", False),
        ("in descending order of age", True),
        ("ordered by age from the oldest to the youngest", True),
        ("youngest first", False),
    ],
)
def test_order(made_up, wording, descending):
    ages = [age for _, age in made_up("concerts").ask(f"List the name and age of singers {wording}").answer]
    assert len(ages) == 24
    assert ages == sorted(ages, reverse=descending)
