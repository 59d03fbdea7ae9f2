import pytest

from scanner.data.overnight import DOMAINS, World
from scanner.evaluation.metrics import same_answer


@pytest.mark.parametrize(
    ("domain", "question", "funql"),
    [
        (
            "housing",
            "find cat friendly housing units that charge 1500 dollars as rent",
            "intersection(allows_cats_2(true), rent_2(1500))",
        ),
        ("calendar", "find me a meeting shorter than three hours", "less(length_1(meeting(all)), 3)"),
        ("basketball", "what year did kobe bryant play", "season_1(player_2(playerid('kobe bryant')))"),
    ],
)
def test_the_facts_give_the_reference_answers(shared_data, domain, question, funql):
    world = World(shared_data("overnight"), domain)
    gold = next(example.answer for example in world.examples("train") if example.question == question)
    assert gold and same_answer(world.kb().query(funql).answer, gold)


@pytest.mark.parametrize("domain", DOMAINS)
def test_labels_tell_entities_apart_so_that_answers_can_be_compared_by_them(shared_data, domain):
    labels = World(shared_data("overnight"), domain).kb().query("all").answer
    assert len(set(labels)) == len(labels) > 50
