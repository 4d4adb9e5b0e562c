---
# For `ansible-builder build`, from a checkout. See docs/fleets.md.
version: 3
images:
  base_image:
    name: fedora:43
dependencies:
  python_interpreter:
    package_system: python3
    python_path: /usr/bin/python3
  ansible_core:
    package_pip: ansible-core>=2.16
  ansible_runner:
    package_pip: ansible-runner
  galaxy:
    collections:
      - source: collection
        type: dir
  system:
    - gzip
    - openssh-clients
    - tar
additional_build_files:
  - {src: galaxy.yml, dest: collection}
  - {src: README.md, dest: collection}
  - {src: LICENSE, dest: collection}
  - {src: meta, dest: collection/meta}
  - {src: plugins, dest: collection/plugins}
  - {src: roles, dest: collection/roles}
  # Not the whole directory, which has a symlink back to the checkout.
  - {src: playbooks/*.yml, dest: collection/playbooks}
  - {src: playbooks/stages, dest: collection/playbooks/stages}
additional_build_steps:
  append_final:
    # Each job starts from the image, and would otherwise compile the collection anew.
    - RUN /usr/bin/python3 -m compileall -q /usr/share/ansible/collections/ansible_collections/ocp_upgrade
    # The mirror has a directory for each architecture.
    - ARG OC_URL
    - >-
      RUN curl --fail --silent --show-error --location
      "${OC_URL:-https://mirror.openshift.com/pub/openshift-v4/$(uname -m)/clients/ocp/stable/openshift-client-linux.tar.gz}"
      | tar -xz -C /usr/local/bin oc
