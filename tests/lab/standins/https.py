"""A small HTTPS server on loopback, for stand-ins that answer requests."""

import http.server
import ssl
import threading


class HttpsServer:
    def __init__(self, plane, respond):
        """respond(method, path, headers, body) returns (code, content type, body), and may add headers.

        With the code 101, the body is a function that takes over the connection's two streams.
        """

        class Handler(http.server.BaseHTTPRequestHandler):
            protocol_version = "HTTP/1.1"
            disable_nagle_algorithm = True

            def serve(self):
                code, kind, reply, *more = respond(self.command, self.path, self.headers, self.read_body())
                self.send_response_only(code)
                if code == 101:
                    self.switch_protocols(reply, *more)
                    return
                usual = {"Date": self.date_time_string(), "Content-Type": kind, "Content-Length": len(reply)}
                for name, value in (usual | dict(*more)).items():
                    self.send_header(name, str(value))
                self.end_headers()
                self.wfile.write(reply)

            def switch_protocols(self, converse, headers):
                for name, value in headers.items():
                    self.send_header(name, value)
                self.end_headers()
                self.close_connection = True
                converse(self.rfile, self.wfile)

            def read_body(self):
                if self.headers.get("Transfer-Encoding") != "chunked":
                    return self.rfile.read(int(self.headers.get("Content-Length", 0)))
                body = b""
                while size := int(self.rfile.readline(), 16):
                    body += self.rfile.read(size + 2)[:-2]
                self.rfile.readline()
                return body

            def log_message(self, *_):
                pass

        for method in ("GET", "POST", "PUT", "PATCH", "DELETE"):
            setattr(Handler, f"do_{method}", Handler.serve)
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(plane.server_pem)
        self._server = _Server(("127.0.0.1", 0), Handler)
        self._server.socket = tls.wrap_socket(self._server.socket, server_side=True, do_handshake_on_connect=False)
        self.port = self._server.server_address[1]
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()

    def stop(self):
        self._server.shutdown()
        self._server.server_close()


class _Server(http.server.ThreadingHTTPServer):
    request_queue_size = 64

    def finish_request(self, request, client_address):
        try:
            super().finish_request(request, client_address)
        except OSError:
            return  # Clients hang up without notice when they exit.
