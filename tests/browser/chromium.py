"""Find and start the browser. Run as a script, this fails when there is none."""

import os
import shutil
import sys
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

MISSING = "No Chromium or Chrome is on PATH. Install one, or set CHROMIUM to its program."


def find_chromium():
    names = [os.getenv("CHROMIUM", ""), "google-chrome", "chromium", "chromium-browser"]
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium() or sys.exit(MISSING))
        yield browser
        browser.close()


if __name__ == "__main__":
    print(find_chromium() or sys.exit(MISSING))
