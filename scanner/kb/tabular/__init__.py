"""From tables to a schema and its facts: `fields`, `keys`, `links`, `symbols`, then `facts`."""
