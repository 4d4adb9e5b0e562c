"""One typed view of each kind that several rules read. No view holds an environment value."""
