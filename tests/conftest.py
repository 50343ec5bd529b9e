import gc
import uuid

import pytest

from loopfeat import limits


def pytest_collection_finish():
    """As in the command. The analysis makes many objects and little garbage."""
    gc.freeze()
    gc.set_threshold(limits.OBJECTS_PER_COLLECTION)


@pytest.fixture(scope="session", autouse=True)
def _never_the_users_cache(tmp_path_factory):
    """For fixtures that outlive a test."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LOOPFEAT_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(autouse=True)
def cache_dir(tmp_path_factory, monkeypatch):
    """Each test has a cache of its own, which is made only if it is used."""
    folder = tmp_path_factory.getbasetemp() / "caches" / uuid.uuid4().hex
    monkeypatch.setenv("LOOPFEAT_CACHE_DIR", str(folder))
    return folder
