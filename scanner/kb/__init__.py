"""Knowledge bases: readers, the store and the evaluator."""
