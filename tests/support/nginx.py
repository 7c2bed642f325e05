"""A real nginx in front of `wikigen serve`, set up as in docs/hosting.md, with a sign-in by cookie."""

import shutil
import subprocess
from contextlib import contextmanager

from tests.support.needs import free_port, unavailable, wait_for_port

# Sign-ins turn a stranger away in several ways. The cookie `style` chooses one.
_CONFIGURATION = """
daemon off;
master_process off;
pid nginx.pid;
events {}
http {
    access_log off;
    client_body_temp_path body; proxy_temp_path proxy;
    fastcgi_temp_path fastcgi; uwsgi_temp_path uwsgi; scgi_temp_path scgi;
    server {
        listen 127.0.0.1:PORT;
        default_type text/html;
        location / {
            auth_request /sign-in-check;
            error_page 401 = @stranger;
            proxy_pass UPSTREAM;
            proxy_set_header Host $http_host;
            proxy_set_header X-Forwarded-For $remote_addr;
        }
        location = /sign-in-check {
            internal;
            if ($cookie_session = member) { return 204; }
            if ($cookie_session = guest) { return 403; }
            return 401;
        }
        location @stranger {
            if ($cookie_style = status) { return 401; }
            if ($cookie_style = page) { return 200 "<h1>Log in</h1>"; }
            if ($cookie_style = elsewhere) { return 302 http://localhost:PORT/login; }
            return 302 /login?$request_uri;
        }
        location = /login { return 200 '<link rel="icon" href="data:,"><a href="/enter?$args">Log in</a>'; }
        location = /enter {
            add_header Set-Cookie "session=member; Path=/";
            return 302 $args;
        }
    }
}
"""


@contextmanager
def behind_sign_in(upstream, folder):
    """The address of the proxy."""
    program = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
    if not program:
        unavailable("nginx is not installed.")
    port = free_port()
    configuration = _CONFIGURATION.replace("PORT", str(port)).replace("UPSTREAM", upstream.rstrip("/"))
    (folder / "nginx.conf").write_text(configuration)
    with subprocess.Popen([program, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as process:
        try:
            wait_for_port(port, process)
            yield f"http://127.0.0.1:{port}/"
        finally:
            process.terminate()
