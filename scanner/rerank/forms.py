"""A question and one of its FunQL forms as a tree, for the tree kernels.

    (ROOT (QUESTION which states border @) (state states (next_to_2 border (stateid))))

Each symbol has the word that it was grounded in. A mention's own words are left out, as in `features.py`.
"""

from collections.abc import Mapping
from itertools import count

from scanner.funql.language import Language
from scanner.funql.tree import Call, Form
from scanner.grounding.utterance import Utterance
from scanner.rerank.ranker import Leaves
from scanner.rerank.trees import Tree


def words_of(utterance: Utterance) -> list[str]:
    return ["@" if word.referents else word.text for word in utterance.words]


def tree_of(
    utterance: Utterance, form: Form, starts: Mapping[int, int], language: Language, leaves: Leaves
) -> Tree:
    """`starts` says where in the question the word of each node starts. Nodes count parents first."""
    words, nodes = {word.start: word.text for word in utterance.words if not word.referents}, count()

    def tree(form: Form) -> Tree:
        word = words.get(starts.get(next(nodes), -1))
        if not isinstance(form, Call):
            return Tree(type(form.value).__name__)
        below = () if language.is_leaf(form) else tuple(map(tree, form.args))
        return Tree(form.name, (*leaves.of([word] if word else []), *below))

    return Tree("ROOT", (Tree("QUESTION", leaves.of(words_of(utterance))), tree(form)))
