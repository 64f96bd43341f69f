"""The page and /docs in a real browser. `.ci/page` runs this."""

import csv
import os
import re
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

ANALOGON = os.environ.get("ANALOGON", Path(__file__).parents[2] / "target/debug/analogon")
MARKUP = '<img src=x onerror="window.ran=1">'
LEXICONS = {
    "fr": [
        ("faillite", "bankruptcy"),
        ("faillites", "bankruptcies"),
        ("futilité", "triviality"),
        ("chat", "cat"),
        ("chat", "tomcat"),
        ("image", MARKUP),
        ("somme", "=SUM(A1;B1)"),
    ],
    "ar": [("معلم", "teacher"), ("معلمون", "teachers"), ("مهندس", "engineer")],
}


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    folder = tmp_path_factory.mktemp("models")
    for source, pairs in LEXICONS.items():
        lexicon = folder / f"{source}.tsv"
        lexicon.write_text("".join(f"{a}\t{b}\n" for a, b in pairs), encoding="utf-8")
        languages = ["--source", source, "--target", "en"]
        subprocess.run([ANALOGON, "build", lexicon, *languages, "--output", folder / source], check=True)
    return [f"--model={folder / source}" for source in LEXICONS]


@contextmanager
def serving(*arguments):
    command = [ANALOGON, "serve", "--listen=127.0.0.1:0", *arguments]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            yield re.search("http://.*", server.stderr.readline())[0] + "/"
        finally:
            server.kill()


@pytest.fixture(scope="module")
def url(models):
    with serving(*models) as address:
        yield address


@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def page(browser):
    """A tab that fails its test on a script error or an outside request."""
    tab = browser.new_page()
    faults, requests = [], []
    tab.on("pageerror", lambda error: faults.append(error))
    tab.on("console", lambda m: "Security Policy" in m.text and faults.append(m.text))
    tab.on("request", lambda request: requests.append(request.url))
    yield tab
    tab.close()
    assert not faults
    assert all(one.startswith(("http://127.0.0.1:", "data:")) for one in requests)


def ask(page, url, words, pair="French → English"):
    page.goto(url)
    page.get_by_label("Language pair").select_option(label=pair)
    page.get_by_label("Words or terms").fill("\n".join(words))
    page.get_by_role("button", name="Translate").click()
    expect(page.get_by_role("status")).to_contain_text(f"{len(words):,} word")


def test_an_analogy_is_drawn_in_factors_source_above_target(page, url):
    ask(page, url, ["futilités"])
    result = page.locator(".result")
    expect(result.locator(".candidate").first).to_contain_text("trivialities")
    expect(result.locator(".target .change")).to_have_text(["y", "ies", "y", "ies"])
    expect(result.locator(".source .first")).to_have_text(["faillite"] * 2)
    expect(result.locator(".source .second")).to_have_text(["futilité"] * 2)
    source, target = (result.locator(f".inferred .{side}").bounding_box() for side in ("source", "target"))
    assert source["y"] + source["height"] <= target["y"] + 1

    percent = int(result.locator(".percent").first.inner_text().strip("<%"))
    bar, fill = (result.locator(s).first.bounding_box() for s in (".bar", ".bar span"))
    assert 100 * fill["width"] / bar["width"] == pytest.approx(percent, abs=2)


def test_the_keyboard_reaches_everything(page, url):
    page.goto(url)
    expect(page.get_by_label("Language pair")).to_contain_text("French")
    page.keyboard.type("chat")
    expect(page.locator(".candidate")).to_have_count(2)
    for name in ["#pair", "#ask button", "#download", ".candidate >> nth=0"]:
        page.keyboard.press("Tab")
        expect(page.locator(name)).to_be_focused()
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", pressed=True)).to_contain_text("tomcat")


def test_text_stays_text_on_the_page_and_in_the_csv(page, url):
    typed = '<b>"gras", non</b>'
    ask(page, url, ["image", "somme", typed, "-5", "futilité"])
    expect(page.locator(".candidate").first).to_contain_text(MARKUP)
    expect(page.locator(".result h2").nth(2)).to_have_text(typed)
    expect(page.locator("#results img, #results b")).to_have_count(0)

    with page.expect_download() as download:
        page.get_by_role("button", name="Download CSV").click()
    with open(download.value.path(), encoding="utf-8-sig", newline="") as file:
        rows = {row["word"]: row["candidate"] for row in csv.DictReader(file)}
    assert list(rows) == ["image", "somme", typed, "-5", "futilité"]
    assert (rows["image"], rows["somme"], rows["-5"]) == (MARKUP, "'=SUM(A1;B1)", "-5")


def test_a_long_list_is_drawn_in_part_and_downloaded_whole(page, url):
    ask(page, url, [str(number) for number in range(1234)])
    expect(page.locator(".result")).to_have_count(20)
    page.get_by_role("button", name="Show more").click()
    expect(page.locator(".result")).to_have_count(40)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download CSV").click()
    assert len(download.value.path().read_bytes().splitlines()) == 1 + 1234


def test_right_to_left_on_a_phone(page, url):
    page.set_viewport_size({"width": 360, "height": 700})
    ask(page, url, ["مهندسون", "ب" * 200], pair="Arabic → English")
    word = page.locator(".result .inferred .source").first
    expect(word.locator(".change")).to_have_text("ون")
    stem, ending = (word.locator(s).bounding_box() for s in (".second", ".change"))
    assert ending["x"] < stem["x"]
    expect(page.get_by_label("Words or terms")).to_have_css("direction", "rtl")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_the_key_is_asked_for_and_a_lost_service_is_reported(page, models):
    with serving(*models, "--set=api_key=sesame") as url:
        page.goto(url)
        key = page.get_by_label("needs its key")
        key.fill("barley")
        key.press("Enter")
        expect(page.get_by_role("alert")).to_have_text("That is not the key.")
        key.fill("sesame")
        key.press("Enter")
        expect(key).to_be_hidden()
        page.get_by_label("Words or terms").fill("chat")
        expect(page.locator(".candidate").first).to_contain_text("cat")
    page.get_by_label("Words or terms").press("Control+Enter")
    expect(page.get_by_role("alert")).to_contain_text("cannot be reached")


def test_docs_work_offline_and_can_call_the_service(page, url):
    page.goto(url + "docs")
    page.get_by_text("List the loaded language pairs").click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text('"source": "ar"')
