import re
import runpy
import shutil
from pathlib import Path

import pytest

from citance.retrieval.facets.registry import FACET_METHODS
from citance.retrieval.ltr.ranker import LEARNERS
from citance.retrieval.registry import METHODS
from citance.stance.methods import STANCE_METHODS

ROOT = Path(__file__).parents[1]


def test_the_command_reference_is_current():
    script = runpy.run_path(str(ROOT / "docs/write_commands.py"))
    assert script["PAGE"].read_text(encoding="utf-8") == script["reference"](), "run `make docs`"


@pytest.mark.parametrize(
    ("page", "names"), [("linking", [*METHODS, *LEARNERS, *FACET_METHODS]), ("stance", STANCE_METHODS)]
)
def test_every_method_is_documented(page, names):
    text = (ROOT / f"docs/{page}.md").read_text(encoding="utf-8")
    assert [name for name in names if not re.search(rf"`{name}[`(]", text)] == []


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_python_examples_run(page, sample, tmp_path, monkeypatch, capsys):
    shutil.copytree(sample, tmp_path / "papers")
    monkeypatch.chdir(tmp_path)
    for example in re.findall(r"(?s)```python\n(.*?)```", (ROOT / page).read_text(encoding="utf-8")):
        exec(example, {})
    assert "nap" in capsys.readouterr().out


@pytest.mark.parametrize("page", [ROOT / "README.md", *ROOT.glob("docs/*.md")], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\(([\w./-]+)(?:#([\w-]+))?\)", page.read_text(encoding="utf-8")):
        assert (page.parent / target).exists()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", (page.parent / target).read_text(encoding="utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings]
