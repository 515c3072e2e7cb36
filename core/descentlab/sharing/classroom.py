"""The address at which a class can reach this computer."""

import re
import socket
from ipaddress import IPv4Address

import psutil

# Names: `Wi-Fi` and `Ethernet` on Windows, `en0` on macOS, `wlp2s0` and `eno1` on Linux.
_PHYSICAL = re.compile(r"wi-?fi|wl|wireless|ethernet|en[\dopsx]|eth\d")
_VIRTUAL = re.compile(
    r"vpn|virtual|vmware|vmnet|vbox|hyper-v|tailscale|zerotier|wireguard|docker|bluetooth|\*"
    r"|^(veth|br-|bridge|virbr|vnic|u?tun|tap|ppp|ipsec|wg|zt|feth)"
)
# Windows calls many virtual adapters `Ethernet 2`, but their hardware addresses tell the maker:
# VirtualBox, VMware, Hyper-V, Parallels, OpenVPN, Cisco, Fortinet and GlobalProtect.
_VIRTUAL_MAKERS = (
    *("0a:00:27", "00:50:56:c0", "00:15:5d", "00:1c:42"),
    *("00:ff", "00:05:9a", "00:09:0f", "02:50:41"),
)


def local_addresses() -> list[str]:
    """This computer's own IPv4 addresses, Wi-Fi and Ethernet first. Nothing is sent anywhere."""
    links, found = psutil.net_if_stats(), []
    for name, addresses in psutil.net_if_addrs().items():
        if name not in links or not links[name].isup:
            continue
        hardware = next((a.address for a in addresses if a.family == psutil.AF_LINK), "")
        for ip in (IPv4Address(a.address) for a in addresses if a.family == socket.AF_INET):
            if not (ip.is_loopback or ip.is_link_local):
                found.append((_rank(name.lower(), hardware), not ip.is_private, name, str(ip)))
    return [text for *_, text in sorted(found)]


def _rank(name: str, hardware: str) -> tuple[bool, ...]:
    """The lower, the likelier that students' devices are on this adapter's network."""
    virtual = _VIRTUAL.search(name) or hardware.lower().replace("-", ":").startswith(
        _VIRTUAL_MAKERS
    )
    added_later = re.search(r" \d+$", name)
    return bool(virtual), not _PHYSICAL.match(name), bool(added_later)
