from html.parser import HTMLParser
from urllib.parse import parse_qsl, urlsplit

import pytest

from descentlab.live.screens.share import qr_code
from descentlab.sharing.links import JOIN_VARIABLE
from tests.live.tab import Tab


def sharing(page="", base="https://school.example/lab/", pages=(), **query):
    tab = Tab(page, **query)
    tab.tell(kind="hello", addresses={"base": base, "pages": dict(pages)})
    tab.set("share", "true")
    return tab


def link(tab):
    return tab.nodes["share-link-text"]["value"]


def framed(tab):
    """The address in the snippet, as a browser reads it."""
    parser, tags = HTMLParser(), {}
    parser.handle_starttag = lambda tag, attributes: tags.update({tag: dict(attributes)})
    parser.feed(tab.nodes["share-snippet-text"]["value"])
    return tags["iframe"]["src"]


def opened(address):
    parts = urlsplit(address)
    return Tab(parts.path.rpartition("/")[2], **dict(parse_qsl(parts.query, True)))


def test_the_link_and_the_snippet_open_what_was_chosen():
    tab = sharing(dataset="xor", features="x1,x2,x1*x2", noise=0.3)
    tab.set("share-view", "network")
    tab.set("share noise", "true")
    tab.set("share points", "true")
    tab.set("share learning_rate", "false")
    assert tab.nodes["share-code"]["source"] == qr_code(link(tab))
    assert framed(tab).startswith("https://school.example/lab/embed?")
    for copy in (opened(link(tab)), embedded := opened(framed(tab))):
        assert copy.lab.state.experiment == tab.lab.state.experiment
        assert copy.batches[-1]["options"]["view"] == "network"
    assert embedded.lab.screen.controls == ("noise", "points")


def test_a_host_names_its_own_pages():
    pages = {"": "index.html", "embed": "embed.html", "compare": "index.html?page=compare"}
    assert "/lab/embed.html?dataset=" in framed(sharing(pages=pages))
    assert "/lab/index.html?page=compare&" in link(sharing("compare", pages=pages))


@pytest.mark.parametrize("base", ["http://127.0.0.1:8501/", "http://localhost:8501/"])
def test_a_classrooms_links_are_the_ones_that_students_can_open(base, monkeypatch):
    assert "share-local" in sharing(base=base).nodes
    monkeypatch.setenv(JOIN_VARIABLE, "http://192.0.2.7:8501")
    tab = sharing(base=base)
    assert {urlsplit(text).netloc for text in (link(tab), framed(tab))} == {"192.0.2.7:8501"}
    assert tab.nodes["join-address"]["text"] == "http://192.0.2.7:8501"
    assert "share-local" not in tab.nodes


def test_a_lesson_is_shared_without_the_teachers_answers():
    tab = sharing("lessons", lesson="scaling")
    assert link(tab) == "https://school.example/lab/lessons?lesson=scaling"


def test_a_link_too_long_to_scan_can_still_be_copied():
    tab = sharing(added=[[i / 7, 0.25, 1] for i in range(200)])
    assert "share-too-long" in tab.nodes
    assert len(opened(link(tab)).lab.state.experiment.added) == 200
