"""Files and archives on the controller."""
