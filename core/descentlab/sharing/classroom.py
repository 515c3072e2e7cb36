"""The address at which a class can reach this computer."""

import socket
from ipaddress import IPv4Address

import psutil

_VIRTUAL = ("docker", "br-", "veth", "virbr", "vmnet", "vbox", "utun", "tun", "tailscale", "wg")


def local_addresses() -> list[str]:
    """This computer's own IPv4 addresses, the likeliest first. Nothing is sent anywhere."""
    links = psutil.net_if_stats()
    found = [
        (name.lower().startswith(_VIRTUAL), not ip.is_private, str(ip))
        for name, addresses in psutil.net_if_addrs().items()
        for address in addresses
        if address.family == socket.AF_INET and name in links and links[name].isup
        if not ((ip := IPv4Address(address.address)).is_loopback or ip.is_link_local)
    ]
    return [text for *_, text in sorted(found)]
