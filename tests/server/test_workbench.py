"""The page, in a real Chromium."""

import json
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

import scanner

MARKUP = "<img src=x onerror=alert(1)>"
TABLE = "Show the name and population of each town"
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser():
    if not (program := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("needs chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def page(browser, server, client):
    """A page that must raise no error, open no dialog, break no policy and call no other host."""
    faults = []
    with browser.new_context(base_url=server.url) as context:
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("dialog", lambda dialog: (faults.append(dialog), dialog.dismiss()))
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        page.on("request", lambda request: "://127.0.0.1:" in request.url or faults.append(request.url))
        page.goto("/")
        expect(page.locator("#question")).to_be_focused()
        yield page
    assert faults == []


def ask(page, question):
    page.get_by_label("Question", exact=True).fill(question)
    page.keyboard.press("Enter")
    expect(page.locator("#result")).to_have_attribute("aria-busy", "false")


def tab_to(page, selector):
    for _ in range(40):
        page.keyboard.press("Tab")
        if page.evaluate("(selector) => document.activeElement.matches(selector)", selector):
            return
    pytest.fail(f"the keyboard does not reach {selector}")


def downloaded(page, button):
    with page.expect_download() as download:
        page.get_by_role("button", name=button).click()
    return download.value.path()


def test_ask_and_follow_the_parse_by_keyboard(page):
    page.keyboard.type("What is the area of Arra?\n")
    expect(page.locator("#answer")).to_have_text("10")
    expect(page.locator("#words mark").last).to_have_text("Arra")
    expect(page.locator("#trees [data-node]").last.locator("text")).to_have_text(["Arra", "islandid('Arra')"])
    tab_to(page, "#step")
    page.keyboard.press("Home")
    expect(page.locator("#parse-stack li")).to_have_text(["answer("])
    expect(page.locator("#trees [data-node]:not(.ahead)")).to_have_count(1)
    tab_to(page, "#formats input")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#export")).to_contain_text("SELECT DISTINCT")


def test_a_suggested_table_has_bars_and_its_labels_stay_text(page):
    page.get_by_role("button", name=TABLE).click()
    expect(page.get_by_role("cell", name=MARKUP)).to_be_visible()
    fenn, dunn = (
        page.locator(f"tr:has-text('{name}') .chart div").bounding_box() for name in ("Fenn", "Dunn")
    )
    assert fenn["width"] == pytest.approx(3 * dunn["width"], abs=1)
    assert '"\'=1+1",-5' in downloaded(page, "Download CSV").read_text()
    ask(page, f"population of {MARKUP}")
    expect(page.locator("#answer")).to_have_text("50")
    expect(page.locator("#trees")).to_contain_text("<img src=x")
    expect(page.locator("main img")).to_have_count(0)


def test_a_column_s_numbers_are_written_alike(page):
    write = "async (cells) => (await import('./static/format.js')).columnTexts(cells)"
    assert page.evaluate(write, [1500, 2500, None]) == ["1,500", "2,500", ""]
    assert page.evaluate(write, [1999, 2024]) == ["1999", "2024"]
    assert page.evaluate(write, [3308.75, 2868.8, 14]) == ["3,308.75", "2,868.80", "14.00"]
    assert page.evaluate(write, [0.00012, 0.5]) == ["0.00012", "0.5"]


def test_a_dark_screen_gets_a_dark_page(page):
    page.emulate_media(color_scheme="dark")
    expect(page.locator("body")).to_have_css("background-color", "rgb(17, 17, 18)")


def test_a_server_that_is_gone_leaves_no_old_answer_on_show(page):
    ask(page, "how many islands")
    page.route("**/explain", lambda route: route.abort())
    ask(page, "how many towns")
    expect(page.locator("#ask-notice")).to_contain_text("did not answer")
    expect(page.locator("#result")).to_be_hidden()


def test_teach_a_word_and_forget_it(page):
    ask(page, "how many zorbs are on Arra")
    expect(page.locator("#answer-title")).to_have_text("Not understood")
    expect(page.get_by_label("Word or phrase")).to_have_value("zorbs")
    page.get_by_label("Means").fill("town")
    page.keyboard.press("Enter")
    expect(page.locator("#answer")).to_have_text("2")
    page.get_by_text("Lessons (1)").click()
    page.get_by_role("button", name="Forget zorbs").click()
    expect(page.locator("#answer-title")).to_have_text("Not understood")


def test_pick_an_alternative(page, client):
    question = "population of Esk"
    first = client.ask(question)
    other = client.post("/query", json={"funql": first["alternatives"][0]["funql"]}).json()["answer"]
    assert other != first["answer"]
    ask(page, question)
    page.get_by_role("button", name="Use this").first.click()
    expect(page.locator("#teach-notice")).to_contain_text("now means")
    expect(page.locator("#answer")).to_have_text(str(*other))
    assert client.ask(question)["answer"] == other


def test_browse_the_schema_and_an_evaluation_on_a_narrow_screen(page, tmp_path):
    def fits():
        return page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    page.set_viewport_size({"width": 340, "height": 700})
    page.get_by_role("link", name="Schema").click()
    expect(page.locator("#schema-list")).to_contain_text("area")
    page.get_by_label("Filter the schema").fill("popul")
    expect(page.locator("#schema-list tbody tr")).to_have_count(1)
    assert fits()

    page.get_by_role("link", name="Evaluate").click()
    (tmp_path / "examples.csv").write_text(f"question,answer\nhow many islands,3\n{TABLE},7\n")
    page.locator("#evaluation-file").set_input_files(tmp_path / "examples.csv")
    expect(page.locator("#scores")).to_contain_text("denotation accuracy50.0%")
    assert fits()
    page.get_by_role("button", name=f"Open: {TABLE}").click()
    expect(page.locator("#answer tbody tr")).to_have_count(6)
    assert fits()


def test_the_predictions_of_the_command_can_be_looked_through(page, tiny, tmp_path, cli):
    (examples := tmp_path / "examples.jsonl").write_text(
        json.dumps({"question": "area of Arra", "answer": 11})
    )
    cli("evaluate", "--model", tiny / "model", "--examples", examples, "--predictions", tmp_path / "out")
    page.get_by_role("link", name="Evaluate").click()
    page.locator("#evaluation-file").set_input_files(tmp_path / "out")
    expect(page.locator("#errors dd")).to_contain_text(["11", "10"])


def test_upload_review_cancel_build_try_download_and_load(page, tmp_path, monkeypatch):
    (tmp_path / "birds.csv").write_text("name,wingspan\nWren,15\nHeron,180\nRook,90\n")
    page.get_by_role("link", name="Build").click()
    page.locator("#build-files").set_input_files(tmp_path / "birds.csv")
    expect(page.locator("#guesses")).to_contain_text("bird → number")

    page.get_by_text("Correct it in the domain file").click()
    domain = page.get_by_role("textbox", name="Domain file")
    domain.fill(domain.input_value().replace("[synonyms]", '[synonyms]\n"birdid(\'Wren\')" = ["Jenny"]'))
    page.get_by_text("Examples and settings").click()
    page.get_by_label("Synthesised questions").fill("200")
    page.get_by_label("Epochs").fill("3")
    page.get_by_role("button", name="Build", exact=True).click()
    page.get_by_role("button", name="Cancel").click()
    expect(page.locator("#train-notice")).to_have_text("Training was cancelled.")
    page.get_by_role("button", name="Build", exact=True).click()
    expect(page.locator("#progress[value]")).to_be_visible()
    page.reload()

    page.get_by_role("button", name="Try it").click()
    ask(page, "What is the wingspan of Jenny?")
    expect(page.locator("#answer")).to_have_text("15")
    page.get_by_label("Word or phrase").fill("zorbs")
    page.get_by_label("Means").fill("bird")
    page.get_by_role("button", name="Teach", exact=True).click()
    expect(page.locator("#teach-notice")).to_contain_text("now means")

    page.get_by_role("link", name="Build").click()
    shutil.copy(downloaded(page, "Download zip"), tmp_path / "model.zip")
    page.evaluate("window.confirm = () => true")
    page.get_by_role("button", name="Discard this build").click()
    expect(page.locator("#model option")).to_have_text(["towns"])
    monkeypatch.setenv("SCANNER_CACHE", str(tmp_path / "another machine"))
    model = scanner.load(tmp_path / "model.zip")
    questions = ["What is the wingspan of Jenny?", "How many zorbs are there?"]
    assert [answer.answer for answer in model.ask_many(questions)] == [[15], [3]]


def test_slots_are_highlighted_and_graphs_drawn(page, structures):
    page.goto(structures.url)
    expect(page.get_by_role("button", name="Parse")).to_be_visible()
    ask(page, "cheap sushi please")
    expect(page.locator("#segments mark")).to_have_text(["cheapprice", "sushifood"])
    expect(page.locator("#frame td")).to_have_text(["price", "cheap", "food", "sushi"])
    expect(page.locator("#teaching")).to_be_hidden()

    page.locator("#model").select_option("sums")
    ask(page, "add 2 and 7")
    expect(page.locator("#answer")).to_have_text("9")
    expect(page.locator("#slots")).to_be_hidden()
    expect(page.locator("#graph [data-edge]")).to_have_text(["left", "right"])
    page.get_by_text("PENMAN").click()
    expect(page.locator("#export")).to_contain_text(":left (n")
    assert "<svg" in downloaded(page, "Download the graph").read_text()


def test_a_pipeline_shows_domains_and_intents_even_where_it_has_no_model(page, serve, towns, tmp_path):
    queries = [
        {"question": question, "domain": domain, "intent": intent}
        for domain, intent, questions in (
            ("towns", "count", ["how many towns", "how many islands"]),
            ("weather", "forecast", ["will it rain today", "will it snow tomorrow"]),
        )
        for question in questions
    ]
    models = {"towns": scanner.load(kb=towns)}
    scanner.train_search(tmp_path / "pipeline", models=models, examples=queries, vectors=False)
    with serve("--model", tmp_path / "pipeline", "--workers", 1) as routed:
        page.goto(routed.url)
        ask(page, "will it rain today")
        expect(page.locator("#badges .badge")).to_have_text(["domain: weather", "intent: forecast"])
        expect(page.locator("#teaching")).to_be_hidden()
        page.get_by_role("link", name="Schema").click()
        expect(page.locator("#schema-list")).to_contain_text("population")


def test_the_openapi_page_needs_no_other_host(page):
    page.get_by_role("link", name="API").click()
    expect(page.locator(".opblock-summary-path[data-path='/ask']")).to_be_visible()


def test_the_page_asks_for_the_token(page, serve, towns):
    token = "a+token/for=this.test"
    with serve("--kb", towns, "--workers", 1, SCANNER_TOKEN=token) as guarded:
        page.goto(guarded.url)
        expect(page.get_by_label("Token")).to_be_focused()
        page.keyboard.type(f"{token}\n")
        ask(page, "how many islands")
        expect(page.locator("#answer")).to_have_text("3")
