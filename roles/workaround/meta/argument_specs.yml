---
argument_specs:
  main:
    short_description: Internal. Connect, read, take a role's steps, verify and report
    description:
      - The other roles call this one. Use them, and not this.
    options:
      workaround_rule:
        description: The rule's id, which is also the name of its role.
        type: str
        required: true
