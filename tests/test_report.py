from html.parser import HTMLParser

import pytest

import course_utils as cu

ADS = cu.load("advertising")


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.links, self.text = set(), [], ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.links += [value for name, value in attrs if name in ("src", "href")]

    def handle_data(self, data):
        self.text += data


def test_the_page_is_self_contained_and_a_users_text_stays_text(tmp_path):
    names = {"TV": "<script>1</script>", "Radio": r"$\nosuch$", "Sales": "</title><b>y"}
    table = ADS.rename(columns=names).assign(Newspaper=["<i>a", "<img src=x>"] * 100)
    fit = cu.regress("`</title><b>y` ~ .", table)
    page = Page(cu.export_report(fit, table, tmp_path / "a.html").read_text(encoding="utf-8"))
    assert not page.tags & {"script", "b", "i", "link"}
    assert [link[:22] for link in page.links] == ["data:image/png;base64,"] * 3
    assert all(text in page.text for text in [*names.values(), "<img src=x>"])


def test_only_an_earlier_report_is_replaced(tmp_path):
    report, mine = tmp_path / "report.html", tmp_path / "mine.html"
    mine.write_text("<!doctype html>my own page")
    for feature in ("TV", "Radio"):
        fit = cu.regress(f"Sales ~ {feature}", ADS)
        assert f"{feature} up by 10" in cu.export_report(fit, ADS, report).read_text("utf-8")
    for path, cause in [(mine, "not a report"), (tmp_path / "absent" / "a.html", "Can't write")]:
        with pytest.raises(ValueError, match=cause):
            cu.export_report(fit, ADS, path)
    assert mine.read_text() == "<!doctype html>my own page"
