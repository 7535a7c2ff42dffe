"""From a list of materials to a test plan and its reports."""
