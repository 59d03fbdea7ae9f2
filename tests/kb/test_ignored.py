"""What a domain file leaves out is not saved."""

import pytest

import scanner

SOURCES = {
    "a.ttl": '@prefix : <http://e/> . :al a :P; :town "Rome"; :secret "hush" . :bo a :P; :secret "mum" .',
    "a.pl": "secret(al, 'hush').\nsecret(bo, 'mum').\ntown(al, 'Rome').\n",
    "a.csv": "name,secret,town\nal,hush,Rome\nbo,mum,\n",
}


@pytest.mark.parametrize("name", SOURCES)
def test_the_values_of_an_ignored_property_are_not_saved(tmp_path, name):
    (tmp_path / name).write_text(SOURCES[name])
    aliases = "[tables.a]\naliases = ['secret']" * name.endswith("csv")
    (tmp_path / "a.domain.toml").write_text(f"[properties.secret]\nignore = true\n{aliases}")
    kb = scanner.open_kb(tmp_path / name)
    kb.save(tmp_path / "saved")
    assert kb.query("columns(town_2('Rome'), it, town_1(it))").answer == [["al", "Rome"]]
    assert not any(b"hush" in path.read_bytes() for path in (tmp_path / "saved").iterdir())
