---
argument_specs:
  main:
    short_description: Apply one rule's workaround, verify it and report
    description:
      - The other roles call this one. Use it directly for a rule that has no role of its own.
    options:
      workaround_rule:
        description: The rule's id.
        type: str
        required: true
