"""Keeps a URL from a page or a search result from reaching anything but the public internet."""

import errno
import socket
from collections.abc import Collection
from ipaddress import IPv6Address, ip_address, ip_network

from aiohttp import AddrInfoType, SocketFactoryType

_GLOBAL_UNICAST = ip_network("2000::/3")
# `is_global` is true of parts of these, which relay to or stand for addresses that need not be.
_RELAYS = tuple(map(ip_network, ("192.0.0.0/24", "192.88.99.0/24", "2001::/23", "2002::/16", "3fff::/20")))


def is_public(address: str) -> bool:
    ip = ip_address(address)
    if isinstance(ip, IPv6Address):
        if ip.ipv4_mapped:
            return is_public(str(ip.ipv4_mapped))
        if ip not in _GLOBAL_UNICAST:
            return False
    return ip.is_global and not ip.is_multicast and not any(ip in network for network in _RELAYS)


def guarded_sockets(trusted: Collection[tuple[str, int]]) -> SocketFactoryType:
    """Checks the very address that is dialled, so neither a redirect nor DNS can get around it."""

    def open_socket(address_info: AddrInfoType) -> socket.socket:
        family, kind, protocol, _, (address, port, *_) = address_info
        if (address, port) not in trusted and not is_public(address):
            raise OSError(errno.EACCES, "not a public address")
        return socket.socket(family, kind, protocol)

    return open_socket
