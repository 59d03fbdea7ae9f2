"""SCANNER: a stack LSTM builds an ungrounded tree, and a bilinear grounder maps its words to symbols."""
