"""Take the README's screenshot, on the fictional sample. Needs Chromium."""

import re
import shutil
import subprocess
import sys
import tempfile
from importlib import resources
from pathlib import Path

from playwright.sync_api import sync_playwright

from citance import Library

PACKAGE = Path(str(resources.files("citance")))


def photograph(address: str) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1200, "height": 720}, device_scale_factor=1.5)
        page.goto(f"{address}/check")
        page.locator("input[type=file]").set_input_files(PACKAGE / "manuscript/draft.md")
        page.wait_for_selector("article", timeout=300_000)
        page.screenshot(path=Path(__file__).with_name("images") / "reading-room.png")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        with Library.open(folder, create=True) as library:
            library.add(PACKAGE / "sample")
        command = [sys.executable, "-m", "citance", "serve", "--port", "0", "--library", folder]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
            try:
                photograph(
                    re.findall(r"http://[\d.:]+", server.stderr.readline() if server.stderr else "")[0]
                )
            finally:
                server.terminate()
