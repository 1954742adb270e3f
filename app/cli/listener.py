"""The socket that the server listens on."""

import errno
import os
import socket

from app.errors import OperatorError


def listen(host: str, port: int) -> socket.socket:
    """Take the port now. Connections wait in its backlog until an app is served on it."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        address = socket.getaddrinfo(host, port, family, socket.SOCK_STREAM)[0][4]
        return socket.create_server(address, family=family)
    except (socket.gaierror, UnicodeError) as error:
        raise OperatorError(f"Cannot listen on {host}: there is no such host.") from error
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise OperatorError(
                f"Port {port} on {host} is already in use; choose another with --port."
            ) from error
        reason = os.strerror(error.errno or errno.EINVAL)
        raise OperatorError(f"Cannot listen on {host} port {port}: {reason}.") from error


def base_url(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
