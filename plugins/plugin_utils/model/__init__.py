"""The nouns: rule, snapshot, finding, change, plan, record, waiver and approval."""
