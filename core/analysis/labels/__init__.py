"""The parts of a label's answer."""
