import shutil

import pytest
from playwright.sync_api import sync_playwright


@pytest.fixture(scope="session")
def browser():
    program = shutil.which("chromium") or shutil.which("google-chrome")
    assert program, "Chromium is not on PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)
