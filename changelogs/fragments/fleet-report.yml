---
major_changes:
  - The playbook ``report`` makes one fleet report from any number of ``report.json`` files, or from the artifacts of
    earlier AWX jobs.
  - The stdout callback ``summary`` prints the progress, the summary and real errors. Turn it on with
    ``ANSIBLE_STDOUT_CALLBACK=ocp_upgrade.remediation.summary``.
minor_changes:
  - Plans and results survive AWX's job slicing, because each cluster has artifacts of its own.
  - The fleet's page gives the age of each cluster's data, and what is new and cured. A cluster that was ready more than
    a week ago is ``ready in old data``, and not ``can go now``.
  - A team's page gives a finding once, with the clusters that have it.
  - The Markdown reports read as plain text, with a backslash only where nothing else is safe.
