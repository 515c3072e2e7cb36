"""Addresses: where the pages of the app, or of a static site, can be opened."""

import os
from collections.abc import Mapping
from urllib.parse import urlencode, urljoin, urlsplit

from pydantic import BaseModel, ConfigDict, Field

from descentlab.sharing.links import JOIN_VARIABLE

_THIS_COMPUTER = ("localhost", "127.0.0.1", "::1", "0.0.0.0")


class Addresses(BaseModel):
    model_config = ConfigDict(frozen=True)

    # The folder that the visitor's browser sees the pages in, with its closing slash.
    base: str = Field("http://localhost/", pattern=r"^https?://[^/\s]+/", max_length=2000)
    # By page name, the addresses that are not that name, such as {"embed": "embed.html"}.
    pages: dict[str, str] = {}

    def for_others(self) -> Addresses:
        """In a classroom, the teacher's own address for the app would lead students nowhere."""
        if self.local and JOIN_VARIABLE in os.environ:
            return self.model_copy(update={"base": os.environ[JOIN_VARIABLE] + "/"})
        return self

    @property
    def local(self) -> bool:
        """Whether the links work on the visitor's computer only."""
        return urlsplit(self.base).hostname in _THIS_COMPUTER

    def link(self, page: str, query: Mapping[str, str]) -> str:
        address = urljoin(self.base, self.pages.get(page, page))
        joint = "&" if "?" in address else "?"
        return address + joint + urlencode(query, safe=",") if query else address
