"""The choices and answers that are remembered for files with the same headings."""
