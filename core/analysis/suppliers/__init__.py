"""What the team's own results say of each material and its supplier."""
