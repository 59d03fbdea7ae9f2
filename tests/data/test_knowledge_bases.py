import pytest

import scanner
from scanner.errors import KBError


def test_rows_are_no_knowledge_base():
    with pytest.raises(KBError, match="not a dict"):
        scanner.open_kb([{"name": "Arra"}])
