PYTHON ?= python3
VENV := .venv
BOOTSTRAP := $(VENV)/bootstrap/.installed
TOOLS := $(VENV)/.installed
COMPILED := $(VENV)/.compiled
# The oldest that the collection supports, and the newest, which needs a newer Python than the other tools do.
ANSIBLES := $(patsubst %,$(VENV)/%/.installed,ansible-oldest ansible-newest importer)
ansible-oldest := ansible-core~=2.16.0
ansible-newest := ansible-core~=2.22.0
# It holds ansible-lint and attrs back, so it cannot share the other tools' environment.
importer := galaxy-importer==0.4.44
# One pip fills every environment. Most of what it installs is never imported, and Python compiles the rest when it is.
install = $(VENV)/bootstrap/bin/pip --python $(1)/bin/python install --quiet --no-compile
export PATH := $(CURDIR)/$(VENV)/bin:$(PATH)
export PYTHONPATH := $(CURDIR)/tests
# ansible-playbook refuses to start in a locale that is not UTF-8.
export LC_ALL := C.UTF-8
# Each of the tests' many processes would compile the same files again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test integration lint unit bench generate changelog dist lab clean
.PHONY: soak soak-interruptions soak-rehearsal soak-simulation

demo: lab
	$(VENV)/bin/python -m demo

# Installing mostly uses one core, so two things run at a time. The unit tests have a process of their own, which
# saves each worker from collecting them. The slow linters get the moments when all tests wait.
test:
	$(MAKE) --jobs=2 --no-print-directory $(TOOLS) $(ANSIBLES) lab $(COMPILED)
	$(MAKE) --jobs=3 --no-print-directory lint unit integration WHEN_IDLE="nice -n 19"

# The tests wait for servers about half of the time, so each of two cores takes three workers.
integration: lab $(ANSIBLES) $(COMPILED)
	$(VENV)/bin/pytest --numprocesses 6 --dist loadgroup --no-loadscope-reorder tests/integration

lint: $(TOOLS)
	$(VENV)/bin/ruff check
	$(VENV)/bin/ruff format --check
	$(WHEN_IDLE) $(VENV)/bin/mypy
	$(VENV)/bin/lint-imports --no-cache --no-logo
	$(VENV)/bin/shellcheck .ci/run deploy/*.sh plugins/plugin_utils/access/node/scripts/*.sh tests/lab/drivers/*.sh
	$(VENV)/bin/antsibull-changelog lint
	$(VENV)/bin/antsibull-changelog lint-changelog-yaml --strict changelogs/changelog.yaml
	ANSIBLE_COLLECTIONS_PATH=$(CURDIR)/playbooks/collections \
	  $(WHEN_IDLE) $(VENV)/bin/python -m lab.warm_path $(VENV)/bin/ansible-lint --offline --profile production

unit: $(TOOLS)
	$(VENV)/bin/pytest tests/unit

soak: soak-interruptions soak-rehearsal soak-simulation

# The run after a kill waits for the Lease, so it takes many workers to keep two cores busy.
soak-interruptions: lab
	LAB_SOAK=1 $(VENV)/bin/pytest --numprocesses 8 --dist loadgroup --no-loadscope-reorder \
	  tests/integration/test_*interruptions.py tests/unit/checks/flexvolume/test_driver_interruptions.py

soak-rehearsal: lab
	LAB_SOAK=1 $(VENV)/bin/pytest --capture=no tests/integration/test_rehearsal.py -k no_blocker_is_false

soak-simulation: lab
	$(VENV)/bin/pytest --numprocesses 2 -m soak tests/unit/update/test_simulation.py
	$(VENV)/bin/python -m simulation 50000

bench: lab
	$(VENV)/bin/python -m benchmarks

generate: $(TOOLS)
	$(VENV)/bin/python -m tools.generate

# Folds the fragments into the release that galaxy.yml names, dates it today, and writes CHANGELOG.rst.
changelog: $(TOOLS)
	$(VENV)/bin/antsibull-changelog release --update-existing

dist: $(TOOLS)
	$(VENV)/bin/python -m tools.dist "$$REPOSITORY" "$(or $(DIST),.)"

lab: $(TOOLS)
	$(VENV)/bin/python -m lab fetch

# The machine's own Python only installs the pinned ones.
pinned = "$$($(VENV)/bootstrap/bin/python -c 'from lab import binaries; print(binaries.program("$(1)", "python"))')"

$(BOOTSTRAP): tests/requirements.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: set PYTHON.")'
	rm -rf $(VENV)
	$(PYTHON) -m venv $(VENV)/bootstrap
	$(VENV)/bootstrap/bin/pip install --quiet --no-compile --constraint $< pip py-rattler
	touch $@

$(TOOLS): $(BOOTSTRAP)
	$(call pinned,python) -m venv --without-pip $(VENV)
	$(call install,$(VENV)) --requirement tests/requirements.txt
	touch $@

$(ANSIBLES): $(VENV)/%/.installed: $(BOOTSTRAP)
	$(call pinned,$(if $(filter %-newest,$*),newest-python,python)) -m venv --without-pip --clear $(@D)
	$(call install,$(@D)) $($*)
	touch $@

# Otherwise each worker would compile the same files.
$(COMPILED): $(TOOLS)
	-$(VENV)/bin/pytest --collect-only >/dev/null
	touch $@

clean:
	rm -rf $(VENV) .ansible .hypothesis .mypy_cache .pytest_cache .ruff_cache upgrade-report
