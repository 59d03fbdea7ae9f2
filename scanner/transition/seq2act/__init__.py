"""Seq2Act (Chen, Sun and Han 2018): a parser predicts the actions that build a semantic graph.

`converters` turn forms into the graph of `graph.py`, and `actions.py` turns that into actions. C1 is in
`structure.py`; C2 is in `funql_types.py` and `selection.py`. `system.py` puts them together.
"""
