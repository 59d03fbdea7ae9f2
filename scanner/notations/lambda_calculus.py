"""Lambda forms as Zettlemoyer and Collins (2007) write them: `( _lambda $0 e ( _flight $0 ) )`.

A list's first word is its node's name. Variables, constants (`name:_type`) and a lambda's type are leaves.
"""

from scanner.notations.brackets import Brackets, NotationError, Tree, children, read_brackets, write_brackets

BINDERS = frozenset(["_lambda", "_exists", "_the", "_count", "_sum", "_min", "_max", "_argmin", "_argmax"])
"""Their first argument is a variable, which they bind in the others."""
CONNECTIVES = frozenset(["_and", "_or"])
"""They take any number of arguments, in any order."""


def read(text: str) -> Tree:
    return _tree(read_brackets(text))


def write(tree: Tree) -> str:
    return " ".join(["(", tree.name, *map(write, children(tree)), ")"]) if tree.args else tree.name


def is_variable(tree: Tree) -> bool:
    return tree.name.startswith("$") and not tree.args


def constant_type(tree: Tree) -> str | None:
    """The type of `denver:_ci` is `ci`."""
    _, colon, kind = tree.name.rpartition(":_")
    return kind if colon and not tree.args else None


def canonical(tree: Tree) -> Tree:
    """The tree with its conjuncts and disjuncts sorted, and each variable named for its binder's depth."""
    return _canonical(tree, {}, 0)


def _canonical(tree: Tree, bound: dict[str, str], depth: int) -> Tree:
    if is_variable(tree):
        # A free variable is marked, so that it cannot be taken for a renamed one.
        return Tree(bound.get(tree.name) or tree.name.removesuffix("?") + "?")
    args = children(tree)
    if tree.name in BINDERS and args and is_variable(args[0]):
        bound, depth = bound | {args[0].name: f"${depth}"}, depth + 1
    renamed = [_canonical(argument, bound, depth) for argument in args]
    return Tree(tree.name, tuple(sorted(renamed, key=str) if tree.name in CONNECTIVES else renamed))


def _tree(item: Brackets) -> Tree:
    if isinstance(item, str):
        return Tree(item)
    if len(item) < 2 or not isinstance(item[0], str):
        raise NotationError(f"expected a name and its arguments but found {write_brackets(item)[:60]}")
    return Tree(item[0], tuple(map(_tree, item[1:])))
