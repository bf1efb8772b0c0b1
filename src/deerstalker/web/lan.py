"""How other devices on this network can reach the server. It reads the interfaces, and contacts nothing."""

from __future__ import annotations

from ipaddress import IPv4Address

import ifaddr
import segno

# Containers, virtual machines and tunnels, which a phone on the Wi-Fi cannot reach.
_VIRTUAL = ("docker", "br-", "bridge", "veth", "virbr", "vmnet", "vbox", "tun", "utun", "tap", "wg", "tail")


def addresses() -> list[str]:
    """This machine's IPv4 addresses, the likeliest to be on the Wi-Fi first."""
    found = []
    for adapter in ifaddr.get_adapters():
        name = adapter.nice_name.lower()
        virtual = name.startswith(_VIRTUAL) or "virtual" in name
        for address in (IPv4Address(each.ip) for each in adapter.ips if isinstance(each.ip, str)):
            if not (address.is_loopback or address.is_link_local):
                found.append((virtual, not address.is_private, address.packed[0] != 192, str(address)))
    return [address for *_, address in sorted(found)]


def qr_lines(url: str, *, ascii: bool = False) -> list[str]:
    """A QR code as text, to be shown black on white."""
    rows = [list(row) for row in segno.make_qr(url).matrix_iter(border=2)]
    if ascii:
        return ["".join("##" if dark else "  " for dark in row) for row in rows]
    halves = zip(rows[::2], [*rows[1::2], [0] * len(rows)], strict=False)
    return ["".join(" ▄▀█"[2 * top + low] for top, low in zip(*pair, strict=True)) for pair in halves]
