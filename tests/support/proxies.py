"""Loopback proxies that put faults between a job and its servers."""

import contextlib
import http.client
import http.server
import socket
import socketserver
import threading


class _Running:
    def _serve(self, server):
        self._server = server
        server.daemon_threads = True
        self.port = server.server_address[1]
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self._server.shutdown()
        self._server.server_close()


class S3Proxy(_Running):
    """`fault(method, path)` gives None, a key of ERRORS, "lose reply" or "cut body"."""

    ERRORS = (("throttle", 503, "SlowDown"), ("error", 500, "InternalError"))

    def __init__(self, upstream_port):
        self.fault = lambda method, path: None
        self.requests = []
        proxy = self

        class Handler(http.server.BaseHTTPRequestHandler):
            protocol_version = "HTTP/1.1"
            disable_nagle_algorithm = True

            def relay(self):
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                proxy.requests.append((self.command, self.path, self.headers.get("Range")))
                fault = proxy.fault(self.command, self.path)
                for name, status, code in proxy.ERRORS:
                    if fault == name:
                        text = f"<Error><Code>{code}</Code><Message>{name}</Message></Error>"
                        return self.reply(status, [("Content-Length", len(text))], text.encode())
                upstream = http.client.HTTPConnection("127.0.0.1", upstream_port)
                with contextlib.closing(upstream):
                    headers = {k: v for k, v in self.headers.items() if k.lower() != "expect"}
                    upstream.request(self.command, self.path, body, headers)
                    answer = upstream.getresponse()
                    content = answer.read()
                self.close_connection = fault is not None
                if fault != "lose reply":
                    cut = len(content) // 2 if fault == "cut body" else len(content)
                    headers = {k: v for k, v in answer.getheaders() if k != "Transfer-Encoding"}
                    headers.setdefault("Content-Length", len(content))
                    self.reply(answer.status, headers.items(), content[:cut])

            def reply(self, status, headers, content):
                self.send_response_only(status)
                for name, value in headers:
                    self.send_header(name, str(value))
                self.end_headers()
                if self.command != "HEAD":
                    self.wfile.write(content)

            do_GET = do_PUT = do_POST = do_HEAD = do_DELETE = relay

        self._serve(http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler))


class DatabaseProxy(_Running):
    """Cuts the connection at the next COMMIT, as `at_commit` says, and then calls `on_cut`.

    "before": the server never sees it; "after": the server commits, and its answer is lost;
    "hang": like "before", but the server is not told that the client is gone.
    It spares connections that have not sent the bytes `only_after`.
    """

    def __init__(self, upstream_port):
        self.at_commit = None
        self.only_after = b""
        self.on_cut = lambda: None
        proxy = self

        class Handler(socketserver.BaseRequestHandler):
            muted = False

            def handle(self):
                with (
                    contextlib.suppress(OSError),
                    socket.create_connection(("127.0.0.1", upstream_port)) as server,
                ):
                    answers = threading.Thread(target=self.relay_answers, args=(server,))
                    answers.start()
                    self.relay_requests(server, answers)
                    server.shutdown(socket.SHUT_RDWR)

            def relay_requests(self, server, answers):
                is_meant = False
                while data := self.request.recv(1 << 16):
                    is_meant |= proxy.only_after in data
                    if proxy.at_commit and is_meant and data[5:11] == b"COMMIT":
                        return self.cut(data, server, answers)
                    server.sendall(data)

            def cut(self, data, server, answers):
                mode, proxy.at_commit, self.muted = proxy.at_commit, None, True
                if mode == "after":
                    server.sendall(data)
                    answers.join()
                proxy.on_cut()
                self.request.shutdown(socket.SHUT_RDWR)
                if mode == "hang":
                    answers.join()

            def relay_answers(self, server):
                with contextlib.suppress(OSError):
                    while (data := server.recv(1 << 16)) and not self.muted:
                        self.request.sendall(data)
                    if not self.muted:
                        self.request.shutdown(socket.SHUT_RDWR)

        self._serve(socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler))
