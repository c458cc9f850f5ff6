"""Each flow, in Chromium. A script error or a breach of the content security policy fails any of them."""

import json
import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from builders import column, pdf_bytes
from citance import Library

CLAIM = "An afternoon nap improves memory for word pairs."
MARKUP = '<img src=x onerror="document.title=1"><script>document.title=1</script>'

expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def browser(require):
    program = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    require(program, "Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def visit(browser):
    problems = []
    with browser.new_context() as context:
        page = context.new_page()
        page.on("pageerror", lambda error: problems.append(error.message))
        page.on(
            "console", lambda message: "Content Security" in message.text and problems.append(message.text)
        )
        page.on(
            "request",
            lambda request: request.url.startswith("http://127.0.0.1:") or problems.append(request.url),
        )

        def visit(address):
            page.goto(address)
            return page

        yield visit
    assert problems == []


@pytest.fixture
def site(serving, own_copy):
    with serving(own_copy) as address:
        yield address


def test_search_by_keyboard_pages_and_opens_the_paper_at_the_sentence(visit, site):
    page = visit(site)
    expect(page.get_by_label("Words")).to_be_focused()
    page.keyboard.type("nap\n")
    expect(page.locator("article")).to_have_count(10)
    expect(page.locator("mark").first).to_have_text(re.compile("nap", re.IGNORECASE))
    page.get_by_role("link", name="Next").click()
    expect(page.locator("article").first).to_contain_text("rank 11")
    page.reload()
    hit = page.locator("article a.plain").first
    text = hit.inner_text()
    hit.press("Enter")
    expect(page.locator(".sentence[aria-current]")).to_contain_text(text)
    page.keyboard.press("ArrowRight")
    expect(page.locator(".sentence[aria-current]")).not_to_contain_text(text)
    page.go_back()
    page.get_by_label("Only in the paper").fill("nap-survey")
    page.keyboard.press("Enter")
    expect(page.locator("article").first).to_contain_text("rank 1 ")
    expect(page.locator("article").filter(has_not_text="nap-survey")).to_have_count(0)


def test_evidence_stands_side_by_side_under_a_slider(visit, site):
    page = visit(f"{site}/evidence")
    page.get_by_label("A factual claim").fill(CLAIM)
    page.get_by_role("button", name="Weigh").click()
    expect(page.locator("section.supports a[href$='id=nap-trial']")).to_be_visible()
    expect(page.locator("section.contradicts a[href$='id=nap-replication']")).to_be_visible()
    page.get_by_role("slider").press("End")
    expect(page.locator("section.supports h2")).to_have_text("✓ For (0)")
    assert "min=100" in page.url


def test_stance_says_why(visit, site):
    page = visit(f"{site}/stance")
    page.get_by_label("Topic", exact=True).fill("We should ban boxing")
    page.get_by_label("Your own claims").fill(
        "Boxing causes terrible injuries.\nBoxing teaches valuable discipline."
    )
    page.get_by_role("button", name="Sort").click()
    expect(page.locator("section.con article")).to_contain_text("discipline")
    page.locator("section.pro summary").click()
    expect(page.locator("section.pro dl")).to_contain_text(
        re.compile("Target.*terrible.*Anchor pair.*Cue counts")
    )


def test_link_shades_the_paper_under_two_methods(visit, site):
    page = visit(f"{site}/link")
    page.get_by_label("The citing sentence").fill("The benefit of a nap grows with slow-wave sleep [3].")
    page.get_by_label("The cited paper").fill("nap-trial")
    page.get_by_label("Compare with").select_option("ql")
    page.get_by_role("button", name="Link").click()
    for method in ("learned", "ql"):
        best = page.get_by_role("region", name=f"shaded by {method}").get_by_title("Rank 1,")
        expect(best).to_contain_text("slow-wave")
        expect(best).to_have_css("--shade", "1")


def test_check_shows_the_doubtful_first_and_downloads(visit, site, draft):
    page = visit(f"{site}/check")
    page.locator("input[type=file]").set_input_files(draft)
    expect(page.locator("article").first).to_contain_text("Doubtful")
    expect(page.locator("article").last).to_contain_text("Supported")
    for name, start in (("Download the report", "<!doctype html>"), ("Download CSV", "sentence,marker")):
        with page.expect_download() as download:
            page.get_by_role("link", name=name).click()
        assert download.value.path().read_text("utf-8-sig").lower().startswith(start)


def test_a_papers_page_shows_what_it_is_cited_for(visit, site):
    page = visit(f"{site}/paper?id=nap-trial")
    page.locator(".text .sentence", has=page.locator(".badge")).first.click()
    expect(page.locator(".citing")).to_contain_text(re.compile(r"Cited \d+ times?, for its \w+"))


def test_an_empty_library_takes_dropped_files_and_shows_a_pdfs_page(visit, serving, tmp_path):
    pdf = pdf_bytes(column(72, 100, "Owls hunt at night in the old forest.", "They sleep through the day."))
    with serving(tmp_path / "new") as address:
        page = visit(address)
        expect(page.get_by_role("heading")).to_have_text("Your library is empty")
        dropped = page.evaluate_handle(
            """(files) => { const sent = new DataTransfer();
                for (const [name, bytes] of files) sent.items.add(new File([new Uint8Array(bytes)], name));
                return sent; }""",
            [["owls.pdf", list(pdf)], ["broken.pdf", list(b"%PDF-1.4 broken")]],
        )
        page.dispatch_event(".drop", "drop", {"dataTransfer": dropped})
        expect(page.locator("td.tone")).to_have_text(["✓ Added", "✗ Failed"])
        visit(f"{address}/search?q=sleep").locator("article a.plain").click()
        expect(page.get_by_alt_text("Page 1, with the sentence marked")).to_have_js_property(
            "naturalHeight", 1800
        )


def test_a_paper_made_of_html_stays_text_in_every_view(visit, site, own_copy, write):
    record = {"doc_id": "<b>x", "title": MARKUP, "abstract": [f"Walruses improve the ice {MARKUP} greatly."]}
    with Library.open(own_copy) as library:
        library.add(write("markup.jsonl", json.dumps(record)))
    claim = "Walruses improve the ice"
    for view in (
        "search?q=walruses",
        "library",
        "paper?id=<b>x",
        f"link?paper=<b>x&text={claim}",
        f"evidence?paper=<b>x&claim={claim}",
    ):
        page = visit(f"{site}/{view}")
        expect(page.locator("main")).to_contain_text(MARKUP)
        assert page.locator("main img, main script, main b").count() == 0


def test_views_fit_a_phone_and_follow_dark_mode(visit, site):
    page = visit(site)
    page.set_viewport_size({"width": 360, "height": 700})
    page.emulate_media(color_scheme="dark")
    for view, last in (
        ("search?q=nap", "article"),
        ("library", "td"),
        ("paper?id=nap-trial", ".badge"),
        ("docs", "dd"),
    ):
        visit(f"{site}/{view}").wait_for_selector(last)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
    expect(page.locator("body")).to_have_css("background-color", "rgb(21, 24, 27)")


def test_a_token_is_asked_for_once(visit, serving, own_copy):
    with serving(own_copy, token="a-token-of-some-length") as address:
        page = visit(f"{address}/search?q=nap")
        page.get_by_label("Token").fill("a-token-of-some-length")
        page.keyboard.press("Enter")
        expect(page.locator("article")).to_have_count(10)
        page.reload()
        expect(page.locator("article")).to_have_count(10)
