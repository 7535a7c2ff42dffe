"""Read a laboratory's results.

The three CSV tables in this folder are model-written. They hold the headings, result wordings and
analyte names that labs use in English, German, French, Spanish, Italian and Dutch.
"""
