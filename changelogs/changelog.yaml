---
ancestor: null
releases:
  0.1.0:
    release_date: "2026-12-25"
    changes:
      release_summary: >-
        The playbooks assess, remediate and restore, with the rules scc_priority, flexvolume_relabel,
        flexvolume_broken, samples_operator and cluster_role.
