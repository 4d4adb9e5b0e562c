"""What ties the actions of one `ansible-playbook` run together."""
