"""The manual's links lead somewhere, and every page can be reached."""

import re

import pytest
from manual_support import PAGES, name_of, prose_of
from support import ROOT


def links_of(page):
    """The file and the anchor of each link within the repository."""
    for target in re.findall(r"\]\(([^)\s]+)\)", prose_of(page)):
        if "://" not in target:
            path, _, anchor = target.partition("#")
            yield (page.parent / path if path else page).resolve(), anchor


def anchors_of(page):
    """As GitHub and GitLab make them."""
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_its_links_resolve(page):
    for path, anchor in links_of(page):
        assert path.exists()
        assert not anchor or anchor in anchors_of(path), f"{path.name}#{anchor}"


def test_every_page_is_linked_from_the_readme_or_the_table_of_rules():
    linked = {path for page in ("README.md", "docs/check.md") for path, _ in links_of(ROOT / page)}
    assert {page.resolve() for page in PAGES[1:]} <= linked
