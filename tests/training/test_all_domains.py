import scanner
from scanner.data.registry import listing

FORM = "( call SW.listValue ( call SW.getProperty ( call SW.singleton en.{} ) ( string ! type ) ) )"


def test_one_network_learns_every_domain_and_tells_them_apart(tmp_path, monkeypatch):
    folder = tmp_path / "overnight"
    (folder / "grammars").mkdir(parents=True)
    for domain in listing("overnight").splits:
        (folder / "grammars" / f"{domain}.grammar").write_text("")
        for part, copies in (("train", 5), ("test", 1)):
            (folder / f"{domain}_{part}.tsv").write_text(f"list them\t{FORM.format(domain)}\n" * copies)
    monkeypatch.setenv("SCANNER_DATA", str(tmp_path))
    config = tmp_path / "config.toml"
    config.write_text("[decoder]\nall_domains = true\n[training]\nepochs = 12\n")
    scanner.train(data="overnight:housing", parser="seq2act", config=config, out=tmp_path / "model")

    model = scanner.load(tmp_path / "model")
    assert model.parse("list them").form == FORM.format("housing")
    assert scanner.evaluate(model, data="overnight:recipes").scores["exact_match"] == 100
