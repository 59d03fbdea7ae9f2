"""EUSP's grammar parser: it answers from the schema and the values alone.

question -> lexicon entries -> phrases  -> query tree -> FunQL -> ranked readings
            preprocessor       chart       search        forms    reranker
"""
