---
namespace: ocp_upgrade
name: remediation
version: 0.4.0
readme: README.md
authors:
  - The ocp_upgrade.remediation maintainers
description: Find the known faults that block an OpenShift upgrade, apply their workarounds, verify and restore.
license:
  - GPL-3.0-or-later
tags:
  - infrastructure
  - openshift
  - kubernetes
  - upgrade
build_ignore:
  - ".*"
  - "*.tar.gz"
  - CONTRIBUTING.md
  - Makefile
  - changelogs/.plugin-cache.yaml
  - changelogs/fragments
  - context
  - demo
  - execution-environment.yml
  - molecule
  - playbooks/collections
  - pyproject.toml
  - tests
  - tools
  - upgrade-report
  - venv
