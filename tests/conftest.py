import gc
import hashlib
import shutil
import uuid

import pytest
from report_support import settled

from loopfeat import limits
from loopfeat.frontend.preprocessing.compiler import find_compiler
from loopfeat.runtime.build import PROBES, Builder


def pytest_collection_finish():
    """As in the command. The analysis makes many objects and little garbage."""
    gc.freeze()
    gc.set_threshold(limits.OBJECTS_PER_COLLECTION)


def pytest_runtest_logfinish():
    """While a test's garbage is young, it is cheap to collect. What survives is not seen again."""
    gc.collect(0)
    gc.freeze()


@pytest.fixture(scope="session", autouse=True)
def _never_the_users_cache(tmp_path_factory):
    """For fixtures that outlive a test."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LOOPFEAT_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session", autouse=True)
def _each_sink_compiled_once(tmp_path_factory):
    """The objects are kept in files, as many commands run in a fork."""
    kept, compile_ = tmp_path_factory.mktemp("sinks"), Builder._object

    def reusing(self, source, folder, flags):
        if source.parent != PROBES:
            return compile_(self, source, folder, flags)
        path = (
            kept
            / f"{hashlib.sha256(repr((find_compiler(), source, flags)).encode()).hexdigest()}.o"
        )
        if not path.exists():
            shutil.copy(compile_(self, source, folder, flags), path)
        return str(path)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Builder, "_object", reusing)
        yield


@pytest.fixture(autouse=True)
def cache_dir(tmp_path_factory, monkeypatch):
    """Each test has a cache of its own, which is made only if it is used."""
    folder = tmp_path_factory.getbasetemp() / "caches" / uuid.uuid4().hex
    monkeypatch.setenv("LOOPFEAT_CACHE_DIR", str(folder))
    return folder


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, ("chromium", "google-chrome"))), None)
    if path is None:
        pytest.skip("neither chromium nor google-chrome is on PATH")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-gpu"])


@pytest.fixture(scope="module")
def tab(browser):
    clipboard = ["clipboard-read", "clipboard-write"]
    return browser.new_page(viewport={"width": 1300, "height": 800}, permissions=clipboard)


@pytest.fixture
def visit(tab):
    """Opens a report. Any error, dialog or request for something else fails the test."""
    problems, opened = [], set()
    listeners = {
        "console": lambda message: problems.append(message.text),
        "pageerror": lambda error: problems.append(error),
        "dialog": lambda dialog: (problems.append(dialog.message), dialog.dismiss()),
        "request": lambda request: request.url in opened or problems.append(request.url),
    }
    for event, listener in listeners.items():
        tab.on(event, listener)

    def open_report(path, anchor=""):
        opened.add(path.as_uri())
        tab.goto("about:blank")
        tab.goto(path.as_uri() + anchor)
        return settled(tab)

    yield open_report
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert problems == []
