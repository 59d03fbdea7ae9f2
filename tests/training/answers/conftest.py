import pytest

import scanner

TOWNS = """name,island,population
Dunn,Arra,100
Esk,Arra,210
Fenn,Brel,330
Gorm,Corv,57
Hale,Brel,12
Ith,Brel,75
Jura,Corv,640
"""


@pytest.fixture(scope="session")
def islands(tmp_path_factory, environment):
    folder = tmp_path_factory.mktemp("islands")
    (folder / "islands.csv").write_text("name,area\nArra,10\nBrel,3\nCorv,31\n")
    (folder / "towns.csv").write_text(TOWNS)
    return scanner.open_kb(folder)
