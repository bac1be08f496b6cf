"""A small tree of a page as a browser has written it out."""

from html.parser import HTMLParser

VOID = {"meta", "input", "br", "img", "link"}


class Element:
    def __init__(self, tag, attributes):
        self.tag = tag
        self.attributes = attributes
        self.children = []

    @staticmethod
    def parse(text):
        builder = Builder()
        builder.feed(text)
        return builder.open[0]

    @property
    def text(self):
        return "".join(each if isinstance(each, str) else each.text for each in self.children)

    def all(self, tag=None, kind=None, **attributes):
        """The descendants with this tag, this class and these attributes."""
        found = []
        for each in self.children:
            if isinstance(each, Element):
                if (tag in (None, each.tag) and attributes.items() <= each.attributes.items()
                        and (not kind or kind in each.attributes.get("class", "").split())):
                    found.append(each)
                found += each.all(tag, kind, **attributes)
        return found

    def one(self, *arguments, **attributes):
        (found,) = self.all(*arguments, **attributes)
        return found

    @property
    def rows(self):
        return [[cell.text for cell in row.all("td")] for row in self.all("tr") if row.all("td")]


class Builder(HTMLParser):
    def __init__(self):
        super().__init__()
        self.open = [Element(None, {})]

    def handle_starttag(self, tag, attributes):
        element = Element(tag, dict(attributes))
        self.open[-1].children.append(element)
        if tag not in VOID:
            self.open.append(element)

    def handle_endtag(self, tag):
        self.open.pop()

    def handle_data(self, data):
        self.open[-1].children.append(data)
