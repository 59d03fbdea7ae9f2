"""EUSP's search pipeline: a query's domain, then that domain's parser, then its intent."""
