"""English that means the same on every knowledge base: function words, and the wording of operators."""

from scanner.text.english import stem

FUNCTION_WORDS = frozenset(
    """
    a an the this that these those there here its it their them they his her s
    some any all each every one ones
    am is are was were be been being do does did has have had having can could would will shall
    how what which who whom whose whats i me my we our you your
    in of on at to for by with from into within inside through across about as and also both
    give tell show list name names find get display return know want like need let see please kindly
    located situated found exist exists lie lies lying go goes going named called
    currently actually altogether
    """.split()
)
"""Words that state no condition, so that a reading may leave them out."""

TITLES = frozenset(["mr", "mrs", "ms", "miss", "dr", "prof"])
NAMING = frozenset(["named", "called"])

GREATEST = ("largest", "highest", "biggest", "greatest", "most", "maximum")
LEAST = ("smallest", "lowest", "least", "fewest", "minimum")
BIG = ("large", "big")
SMALL = ("small", "tiny")
TOTAL = ("total", "combined", "overall")
AVERAGE = ("average", "mean")
EXCEPT = ("except", "excluding", "other than", "besides", "apart from")
COMPARISONS = {
    "greater": ("more than", "over", "above", "greater than", "larger than", "higher than", "exceeding", ">"),
    "less": ("less than", "under", "below", "fewer than", "smaller than", "lower than", "<"),
    "at_least": ("at least", "no less than", "no fewer than", "not less than", ">="),
    "at_most": ("at most", "no more than", "not more than", "up to", "<="),
}

_ALIKE = [
    GREATEST,
    LEAST,
    BIG,
    SMALL,
    TOTAL,
    AVERAGE,
    ("larger", "bigger", "greater"),
    ("except", "excluding", "besides"),
]
SYNONYMS = {stem(word): tuple(map(stem, group)) for group in _ALIKE for word in group}
"""For a word that a parser never met, the stems that can stand in for it, best first."""

OPERATOR_WORDS = frozenset(
    word
    for phrases in [*_ALIKE, EXCEPT, *COMPARISONS.values(), ("how many much number top or not no between",)]
    for phrase in phrases
    for word in phrase.split()
)
