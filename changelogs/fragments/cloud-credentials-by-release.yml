---
breaking_changes:
  - >-
    cloud_credentials - an approval must name the release whose cloud permissions are in place. Replace
    ``cloud_credentials:cluster`` with, for example, ``cloud_credentials:4.20``, and add that entry beside a glob such as
    ``*``. A stored plan that holds the fix still makes it.
