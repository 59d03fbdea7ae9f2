"""Chinese that means the same on every knowledge base. Each character is a token."""

FUNCTION_CHARACTERS = frozenset(
    "的地得了着过吗呢吧啊呀嘛么什怎样哪谁几这那个些一下我你您他她它们是不没有在和与或也都就还要想会能可以请给帮把被"
)
"""A listed term made of these alone is ordinary wording far more often than it is a name."""
