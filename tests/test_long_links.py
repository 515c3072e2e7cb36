"""The longest links, sent in pieces as a real network sends them."""

import socket
from urllib.parse import urlencode, urlsplit

from numpy.random import RandomState

from descentlab import Experiment
from descentlab.compare.comparison import Comparison
from descentlab.sharing import comparison_links, links
from tests.cluster import NGINX, cluster
from tests.driver import needs


def status(url, query):
    place = urlsplit(url)
    request = f"GET {place.path}/compare?{query} HTTP/1.1\r\nHost: {place.netloc}\r\n\r\n".encode()
    with socket.create_connection((place.hostname, place.port), timeout=30) as connection:
        for start in range(0, len(request), 1400):
            connection.sendall(request[start : start + 1400])
        return int(connection.makefile("rb").readline().split()[1])


def test_the_longest_links_arrive_directly_and_through_nginx():
    needs(NGINX, "nginx")
    pins = tuple(
        Experiment(added=[(*point, 1) for point in RandomState(n).normal(size=(200, 2))])
        for n in range(8)
    )
    pinned = urlencode(comparison_links.to_query(Comparison(mode="pinned", pins=pins)))
    assert 64_000 < len(pinned) < links.MAX_LENGTH
    # No single read takes all of the second, however the pieces are merged on the way.
    longest = "utm_source=".ljust(links.MAX_LENGTH, "a")
    with cluster(processes=1) as (url, [server]):
        for address in (server.url, url):
            assert [status(address, query) for query in (pinned, longest)] == [200, 200]
