"""FlexVolume drivers on nodes."""
