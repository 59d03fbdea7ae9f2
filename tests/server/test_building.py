from msgspec.structs import replace

from scanner.data.defaults import settings
from scanner.server.building import Builder


def test_a_build_has_the_settings_of_the_command_line(tmp_path, monkeypatch):
    (tmp_path / "towns.csv").write_text("name,population\nDunn,100\n")
    given = {}
    monkeypatch.setattr("scanner.api.train", lambda out, **options: given.update(options))
    monkeypatch.setattr("os.nice", lambda _: 0, raising=False)
    Builder(print).train(str(tmp_path), "kb", "model", None, "scanner", epochs=7)
    assert given["config"].training == replace(settings().training, epochs=7)
