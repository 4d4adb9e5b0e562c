"""A real Firefox, headless, which can reach nothing but files and loopback."""

import contextlib
import os
from unittest import mock

from selenium import webdriver

from . import binaries
from .processes import reserved_port


@contextlib.contextmanager
def firefox(home):
    driver = binaries.program("browser", "geckodriver")
    prefix = driver.parents[1]
    options = webdriver.FirefoxOptions()
    options.binary_location = str(prefix / "bin" / "FirefoxApp" / "firefox")
    options.add_argument("-headless")
    # Its own background requests go to a port on which nothing listens.
    proxy = {"type": 1, "socks": "127.0.0.1", "socks_port": reserved_port(), "socks_remote_dns": True}
    proxy |= {"failover_direct": False, "allow_bypass": False}
    for name, value in proxy.items():
        options.set_preference(f"network.proxy.{name}", value)
    options.set_preference("network.dns.disabled", True)
    environment = {"PATH": os.environ["PATH"], "HOME": str(home), "LD_LIBRARY_PATH": str(prefix / "lib")}
    environment["FONTCONFIG_FILE"] = str(prefix / "etc" / "fonts" / "fonts.conf")
    service = webdriver.FirefoxService(str(driver), port=reserved_port(), env=environment)
    with mock.patch.dict(os.environ, no_proxy="*"), webdriver.Firefox(options, service) as browser:
        yield browser
