"""FunQL: the tree, its syntax, operators and types, and lowering to the relational core."""
