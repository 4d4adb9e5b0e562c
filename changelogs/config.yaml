---
title: ocp_upgrade.remediation
changes_file: changelog.yaml
changes_format: combined
notesdir: fragments
keep_fragments: false
ignore_other_fragment_extensions: true
mention_ancestor: false
use_fqcn: true
prelude_section_name: release_summary
prelude_section_title: Release Summary
changelog_nice_yaml: true
changelog_sort: version
output:
  - file: CHANGELOG.rst
    format: rst
