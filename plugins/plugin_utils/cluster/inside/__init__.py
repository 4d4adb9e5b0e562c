"""What is known of the inside of a node of OpenShift 4. `survey.py` asks the sources, and `facts.py` is the view."""
