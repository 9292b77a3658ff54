"""Where the table can be reached, and links as QR codes."""

import io
import re
import socket
from ipaddress import ip_address

import ifaddr
import segno

from rollfor.errors import RollforError

LOOPBACK = "127.0.0.1"
LOCAL_NAMES = frozenset((LOOPBACK, "localhost"))
_VIRTUAL = re.compile(
    "docker|br-|bridge|veth|virbr|vmnet|vmware|virtual|hyper-v|vbox|tun|tap|wg|tailscale|zt"
)


def own_addresses() -> list[str]:
    """This computer's IPv4 addresses on its networks. The one that phones most likely share is first."""
    found = [
        (bool(_VIRTUAL.search(adapter.nice_name.lower())), not it.ip.startswith("192.168."), it.ip)
        for adapter in ifaddr.get_adapters()
        for it in adapter.ips
        if isinstance(it.ip, str) and not (ip_address(it.ip).is_loopback or ip_address(it.ip).is_link_local)
    ]
    return [address for *_, address in sorted(found)]


def lan_names(address: str | None) -> list[str]:
    """What a phone may call this computer. The first goes in the links."""
    if address is not None and not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9.-]{0,252}", address):
        raise RollforError("--address is a host name or an IPv4 address, such as 192.168.1.20, with no port.")
    names = [address.lower(), *own_addresses()] if address else own_addresses()
    if not names:
        raise RollforError("This computer is on no network. Join the players' Wi-Fi, or leave out --lan.")
    name = socket.gethostname().lower()
    return [*names, name, f"{name}.local"]


def qr_text(link: str) -> str:
    text = io.StringIO()
    segno.make_qr(link).terminal(text, compact=True, border=2)
    return text.getvalue()


def qr_svg(link: str) -> bytes:
    image = io.BytesIO()
    segno.make_qr(link).save(image, kind="svg", scale=4, light="white")
    return image.getvalue()
