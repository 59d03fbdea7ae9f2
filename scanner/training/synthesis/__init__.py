"""Questions with their forms, made up from any schema, to train a parser where there are no examples.

The domain file's `words`, `verbs`, `high`, `low` and `units` vary the wording; a schema without them
gets plainer questions. A form nests as its phrase does, so that the parser reads from the head outwards.
"""
