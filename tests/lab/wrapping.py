"""The handlers that wrap and unwrap a driver, called as the writer calls them."""

from types import SimpleNamespace

from plugins.plugin_utils.model.details import UnwrapDriver, WrapDriver
from plugins.plugin_utils.write.handlers.drivers import Unwrapping, Wrapping

INIT_SECONDS = 2


def wrap(driver, shell):
    details = WrapDriver(driver.directory, driver.file_name, INIT_SECONDS, False, driver.identity, driver.launch)
    Wrapping(details, SimpleNamespace(host_shell=shell), None).make()


def unwrap(driver, shell):
    details = UnwrapDriver(driver.directory, driver.file_name, INIT_SECONDS, False, **driver.record)
    Unwrapping(details, SimpleNamespace(host_shell=shell), None).make()
