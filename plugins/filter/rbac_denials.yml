---
DOCUMENTATION:
  name: rbac_denials
  short_description: Find the RBAC denials in log text
  description:
    - Reads the wordings of Kubernetes from 1.6 and of OpenShift 3, escalation messages and audit events,
      at any depth of JSON or Python escaping.
    - Leaves out refusals that no grant would cure, such as those of SCCs, quotas, webhooks, OAuth scopes
      and the node authorizer. Also leaves out messages that name no user.
    - It only reads. A line may be stale or forged, so do not grant what it returns unseen.
  author: The ocp_upgrade.remediation maintainers (!UNKNOWN)
  options:
    _input:
      description: The log, as text or as a list of lines.
      type: raw
      required: true

EXAMPLES: |
  denials: "{{ lookup('ansible.builtin.file', 'operator.log') | ocp_upgrade.remediation.rbac_denials }}"

RETURN:
  _value:
    description:
      - Each denial once, with C(user), C(verb), C(group), C(resource), C(name), C(namespace) and C(path).
      - C(resource) includes the subresource, and the core C(group) is the empty string. What does not apply is null.
    type: list
    elements: dict
