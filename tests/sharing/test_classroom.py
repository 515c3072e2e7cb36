import socket
from types import SimpleNamespace

import psutil
import pytest

from descentlab.sharing.classroom import local_addresses

REAL = "3C-22-FB-01-02-03"


@pytest.mark.parametrize(
    ("wanted", "other", "its_hardware"),
    [
        ("Wi-Fi", "Ethernet 2", "0A-00-27-00-00-0B"),
        ("WLAN", "Ethernet 3", REAL),
        ("Ethernet 2", "Ethernet", "00-05-9A-3C-7A-00"),
        ("Wi-Fi", "vEthernet (WSL)", REAL),
        ("Ethernet", "VMware Network Adapter VMnet8", REAL),
        ("Wi-Fi", "Campus", ""),
        ("Сеть", "OpenVPN Wintun", ""),
        ("en0", "bridge100", REAL),
        ("en0", "ppp0", ""),
        ("en5", "utun4", ""),
        ("wlp2s0", "docker0", REAL),
    ],
)
def test_wifi_and_ethernet_come_before_a_vpn_or_a_virtual_machine(
    monkeypatch, wanted, other, its_hardware
):
    def adapter(ip, hardware):
        found = {socket.AF_INET: ip, psutil.AF_LINK: hardware}
        return [SimpleNamespace(family=family, address=a) for family, a in found.items() if a]

    adapters = {
        other: adapter("10.0.0.2", its_hardware),
        wanted: adapter("192.0.2.7", REAL),
        "lo": adapter("127.0.0.1", ""),
        "unplugged": adapter("10.0.0.1", REAL),
    }
    links = {name: SimpleNamespace(isup=name != "unplugged") for name in adapters}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: adapters)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: links)
    assert local_addresses() == ["192.0.2.7", "10.0.0.2"]
