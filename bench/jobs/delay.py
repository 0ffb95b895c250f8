"""Relays one port of loopback to another, and holds back the start of each request for 30 ms."""

import contextlib
import os
import socket
import sys
import threading
import time


def relay(
    source: socket.socket, target: socket.socket, answered: threading.Event, asks: bool
) -> None:
    """The bytes stay in the kernel, since the relay shares its cores with what is measured."""
    out, into = os.pipe()
    with contextlib.suppress(OSError):
        while size := os.splice(source.fileno(), into, 1 << 16):
            if not asks:
                answered.set()
            elif answered.is_set():
                answered.clear()
                time.sleep(0.03)
            while size:
                size -= os.splice(out, target.fileno(), size)
        target.shutdown(socket.SHUT_WR)
    os.close(out)
    os.close(into)


listener = socket.create_server(("127.0.0.1", int(sys.argv[1])), backlog=1024)
while True:
    client, server = listener.accept()[0], socket.create_connection(("127.0.0.1", int(sys.argv[2])))
    answered = threading.Event()
    answered.set()
    for end in (client, server):
        end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    threading.Thread(target=relay, args=(client, server, answered, True)).start()
    threading.Thread(target=relay, args=(server, client, answered, False)).start()
