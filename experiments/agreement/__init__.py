"""Do other engines, given an exported query, agree with our evaluator? See `experiments.differential`."""
