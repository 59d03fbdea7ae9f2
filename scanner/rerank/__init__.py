"""SCANNER's reranker: a log-linear model over the parser's executed beam."""
