"""Which network addresses the server connects to at a user's word."""

from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_network

Address = IPv4Address | IPv6Address
Ranges = tuple[IPv4Network | IPv6Network, ...]

# Written out, because what `is_global` answers differs between patch releases of Python.
_NOT_PUBLIC = tuple(
    map(
        ip_network,
        (
            *("0.0.0.0/8", "127.0.0.0/8", "169.254.0.0/16"),  # this host, and its link
            *("10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "100.64.0.0/10"),  # private
            *("192.0.0.0/24", "192.88.99.0/24", "2001::/23"),  # protocols' own, Teredo among them
            *("192.0.2.0/24", "198.51.100.0/24", "203.0.113.0/24", "198.18.0.0/15"),  # for tests
            *("2001:db8::/32", "3fff::/20"),  # for documents
            "224.0.0.0/3",  # multicast, reserved and broadcast
            "168.63.129.16/32",  # Azure's address for a machine's own host
            "2002::/16",  # 6to4, which wraps any IPv4 address
            *("::/3", "4000::/2", "8000::/1"),  # all but global unicast
        ),
    )
)
_NAT64 = IPv6Network("64:ff9b::/96")
_ISATAP = (b"\x00\x00\x5e\xfe", b"\x02\x00\x5e\xfe")


def _destination(address: Address) -> Address:
    """Where the packets end up."""
    if isinstance(address, IPv6Address) and (address.ipv4_mapped or address in _NAT64):
        return IPv4Address(address.packed[-4:])
    return address


def _is_public(address: Address) -> bool:
    return address.packed[8:12] not in _ISATAP and not any(address in each for each in _NOT_PUBLIC)


def may_reach(address: Address, allowed: Ranges, *, encrypted: bool) -> bool:
    """News of a deal travels in the clear only inside a range that the operator has named."""
    destination = _destination(address)
    return any(destination in each for each in allowed) or (encrypted and _is_public(destination))
