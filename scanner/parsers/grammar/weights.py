"""The features of a reading, and their weights before any training.

A reading in which every word has its plainest sense scores about zero, and each doubtful move costs
something. A feature with a colon in its name is a lexicon entry's own score, which starts at zero.
"""

from collections.abc import Iterable

Features = tuple[str, ...]

PARSER = {
    # How a word matches the schema.
    "inflected": -0.2,
    "derived": -0.6,
    "abbreviated": -0.6,
    "synonym": -0.6,
    "hinted": -0.4,
    "vector_near": -0.9,
    "vector_fair": -1.6,
    "vector_far": -2.0,
    "shadowed": -0.8,
    "fragment": -0.6,
    "missing_generic": -0.3,
    "missing_modifier": -0.6,
    "missing_head": -0.9,
    "reordered": -0.1,
    "unit_word": -0.3,
    "key_attribute": -0.3,
    "flag_as_noun": -1.0,
    "pronoun": -0.6,
    "label_word": -0.1,
    "later_noun": -0.25,
    "unmentioned": -0.25,
    # How a word matches a name.
    "name_inflected": -0.3,
    "name_derived": -0.5,
    "name_partial": -0.9,
    "name_misspelled": -1.0,
    "name_ordinary": -2.5,
    "name_uncommon": -0.2,
    "name": -0.1,
    "name_shadowed": -0.7,
    "unknown_text": -1.5,
    # Words that are passed over.
    "skip_verb": -0.6,
    "skip_odd_verb": -1.2,
    "skip_schema_verb": -0.7,
    "skip_last_verb": -6.0,
    "skip_schema_word": -1.2,
    "skip_operator": -0.8,
    "idle_label": -4.0,
    "skip_name": -2.5,
    # Rules.
    "unstated_attribute": -1.6,
    "unstated_time": -0.4,
    "usual_attribute": 0.7,
    "out_of_range": -1.5,
    "bare_number": -0.5,
    "counted_number": -2.5,
    "and_as_or": -0.3,
    "modifier": 0.1,
    "compound": -0.2,
    "vacuous_noun": -0.3,
    "owner_after": -0.4,
    "vacuous_kind": -0.6,
    "vacuous_attribute": -1.2,
    "name_as_noun": -0.7,
    "rival": -0.5,
    "postposed": -0.4,
    "computed": 0.3,
    "own_rival": -0.3,
    "peers": 0.0,
    "ordering": 0.3,
    "limit": -0.3,
    "deferred_superlative": -0.5,
    # Joins.
    "join": -0.45,
    "join_mediator": -0.2,
    "join_role": -0.4,
    "join_self": -0.7,
    "join_fork": -0.8,
    "join_detour": -0.6,
    "join_repeated": -0.9,
    "join_subclass": -0.15,
    "join_shared": -0.1,
    "join_apart": -0.6,
    "join_confirmed": 0.6,
    # Attachment.
    "far_anchor": -0.35,
    "name_anchor": -0.5,
    "unsaid_anchor": -0.3,
    "wrong_end": -1.2,
    "echo": 0.5,
    "subject": 0.9,
    "borrowed": -1.0,
    "after_denial": -1.5,
    "denies_both": -0.6,
    "of_another": -0.6,
    "same_attribute": 1.2,
    "same_time": 0.3,
    "unstated_equal": -6.0,
    "asked_twice": -1.5,
    "about_a_name": -1.6,
    "restated": -0.2,
    "restated_apart": -2.5,
    "conflict": -3.0,
    "verb_unexplained": -1.5,
    "correlated": -6.0,
    "universal": -6.0,
    # Whether a noun is asked for.
    "unasked": -2.2,
    "unasked_maybe": -0.7,
    "asked_maybe": -0.9,
    "asked_oddly": -3.0,
    "asked_rank": -0.8,
    "asks_its_verb": -1.8,
    "added_up": 0.6,
    "shared_aggregate": 0.3,
    "group_by": -0.1,
    "second_group": -0.1,
    "juxtaposed": -1.0,
    "order_by": -1.5,
    "condition_first": -0.8,
}

RERANKER = {
    "implicit_focus": -0.7,
    "odd_focus": -2.2,
    "asks_what_it_says": -5.0,
    "idle_attribute": -5.0,
    "idle_guess": -5.0,
    "idle_verb": -1.2,
    "either_for_both": -1.2,
    "asks_its_name": -1.2,
    "other_relation": -3.0,
    "unfounded_verb": -8.0,
    "loose_relation": -0.2,
    "exists_attribute": -0.8,
    "aggregate_of_one": -1.8,
    "implicit_group": -0.3,
    "implicit_pair": -0.8,
    "roundabout": -3.0,
    "pooled": 0.4,
    "pooled_bound": -0.3,
    "idle_sum": -3.0,
    "idle_both": -4.0,
    "idle_sort": -1.5,
    "idle_each": -0.3,
    "empty_groups": -1.0,
    "every_group": 0.3,
    "empty": -0.6,
    "tied": -1.2,
    "not_a_number": -4.0,
    "not_a_person": -4.0,
    "asks_nameless": -0.5,
    "exists_thing": -0.2,
    "counts_what_it_says": -1.0,
    "denied": -0.3,
    "refusal": -3.0,
    "refusal_per_phrase": -0.3,
}
"""Global features. "refusal" is the score of not answering, against which all readings compete."""

NOTES = (
    "additive",
    "but",
    "how_much",
    "listing",
    "money",
    "no_year",
    "on_average",
    "per",
    "shortfall",
    "skip_comparator",
    "their",
    "unsigned",
    "versus",
    "with",
)
"""Features that cost nothing, and tell later steps how something was worded."""

GUESSES = frozenset(["vector_near", "vector_fair", "vector_far", "abbreviated", "derived"])
"""Matches that are only believed if the word then does some work in the form."""

DEFAULTS = PARSER | RERANKER | dict.fromkeys(NOTES, 0.0)


class Weights(dict[str, float]):
    def __missing__(self, name: str) -> float:
        if ":" not in name:
            raise KeyError(name)
        return 0.0

    def score(self, features: Iterable[str]) -> float:
        return sum(map(self.__getitem__, features))
