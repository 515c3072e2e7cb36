from html.parser import HTMLParser

import pytest

from descentlab.lessons.catalogue import BUILT_IN, load_catalogue
from descentlab.lessons.markup import glossary, line_html, prose_html


def elements(html):
    found, parser = [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: found.append((tag, dict(attributes)))
    parser.feed(html)
    return found


def test_an_equation_becomes_mathml():
    assert "<mfrac><mi>a</mi><mi>η</mi></mfrac>" in line_html(r"$\frac a \eta$")


def test_every_equation_of_the_built_in_lessons_is_read():
    for lesson in load_catalogue(BUILT_IN).lessons.values():
        text = f"{lesson.text}\n\n{lesson.explanation}"
        html = prose_html(text)
        assert html.count("<math") == text.count("$") // 2 and "\\" not in html


@pytest.mark.parametrize(
    "text",
    [
        "<img src=x> <script>1</script>",
        "![picture](http://127.0.0.1/x.png)",
        "[link](javascript:alert(1))",
        r"$\text{<img src=x>}$ $\text{&lt;img src=x&gt;}$",
        r"$\href{javascript:alert(1)}{x}$ $\style{background:url(x)}{y}$",
        r"$\frac{<img src=x>$ $$ {{{ $$",
    ],
)
def test_an_authors_own_html_stays_text(text):
    for tag, attributes in elements(prose_html(text)):
        assert tag not in ("img", "script") and not {"src", "style"} & set(attributes)
        assert attributes.get("href", "http:").startswith("http:")


def test_a_term_carries_its_meaning_and_an_unknown_one_is_plain_text():
    html = line_html("[epochs](term:epoch), [this](term:no_such_term) and [a page](http://a/)")
    assert f'epochs<span role="tooltip">{glossary()["epoch"]}</span></span>, this and <a' in html


@pytest.mark.parametrize(
    "text", ["x1*x2 or x2*x1?", "2*(a+b)*3*-1", "x**2 + y**2", "η*g and w₁*x₁", "a * b * c"]
)
def test_a_product_keeps_its_stars(text):
    assert line_html(text) == text


def test_emphasis_still_works_around_a_product():
    assert line_html("*try x1*x2*, **now**") == "<em>try x1*x2</em>, <strong>now</strong>"
