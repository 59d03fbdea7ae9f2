"""The graph parser's network.

`encode` reads the words. The decoder then opens nodes one `step` at a time: it points at a word, and
chooses a rule that makes a label of that word. When all are open, `relate` finds where each anchor ends,
the properties, and which nodes are joined; `name` labels the edges that are chosen.
"""
