"""The graph parser, after i-Parser (Morio et al. 2021): a text in, a graph of any framework out."""
