---
major_changes:
  - assess - reads Insights archives through ``remediation_must_gather``, packed or unpacked, obfuscated or not, and
    picks the newest from a copy of the operator's directory. What an archive has only in part never clears a rule.
