"""From triples to a schema: what is ontology and what is data, then labels, properties and classes."""
