---
# For ansible-test. The modules only document action plugins, so no code of theirs runs on a host.
modules:
  python_requires: controller
