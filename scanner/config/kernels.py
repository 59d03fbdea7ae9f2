"""`[kernels]`: the tree-kernel reranker."""

from scanner.config.base import Section


class KernelsConfig(Section, frozen=True):
    pass
